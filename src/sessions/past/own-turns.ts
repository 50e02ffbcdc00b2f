import type { PastTurn } from './transcript.ts';

/** A prompt that runs one of the board's commands or skills. */
export const BOARD_COMMAND = /^\s*(?:[/$]engineering-board:|\/(?:board-|pm-start|worker-start|resume-session))/;
/** The board's agents that only handle what is already known. */
export const BOARD_CLERK = /^engineering-board:(?:finding-extractor|consolidator|tidier|learnings-curator)$/;

/** Whether the board started a turn, and whether that was in PM mode. */
export function findOwnPurpose({ prompt = '', loop }: PastTurn): 'pm' | 'other' | undefined {
  if (!loop && !BOARD_COMMAND.test(prompt)) return undefined;
  return loop === 'pm' || /^\S*pm-start\b/.test(prompt) ? 'pm' : 'other';
}
