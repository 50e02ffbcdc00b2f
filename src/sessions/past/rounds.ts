import { relativeInside } from '../../store/files/files.ts';
import type { Pause } from '../pauses.ts';
import { findOwnPurpose } from './own-turns.ts';
import type { Places } from './places.ts';
import type { Moment, PastTurn } from './transcript.ts';

/** A turn that ran in this clone, and not during a pause. */
export interface PlacedTurn extends PastTurn {
  root: string;
  /** Set when the board started it, or the turn that it is a subagent of. */
  own?: 'pm' | 'other';
}

/** One prompt, and all that the agent and its subagents did until the next. */
export interface Round {
  at: number;
  /** Absent when it may not be read. */
  prompt?: string;
  turns: PlacedTurn[];
}

export function wasPaused(pauses: readonly Pause[], root: string, start: number, end = start): boolean {
  return pauses.some((pause) => pause.root === root && pause.from <= end && start <= (pause.to ?? start));
}

/** A resumed session, or a subagent that was given its parent's context, repeats earlier turns. */
function dropRepeats(turns: readonly PastTurn[]): PastTurn[] {
  const firstFiles = new Map<string, string>();
  return turns.filter(({ file, start, prompt, answer }) => {
    const key = JSON.stringify([prompt, answer?.text ?? start.at]);
    if (!firstFiles.has(key)) firstFiles.set(key, file);
    return firstFiles.get(key) === file;
  });
}

/** Puts a session's turns in order. Leaves out those in other projects, and counts those made during a pause. */
export async function listRounds(
  turns: readonly PastTurn[],
  places: Places,
  pauses: readonly Pause[],
): Promise<{ rounds: Round[]; paused: number }> {
  const mainFirst = turns.toSorted((a, b) => Number(Boolean(a.agent)) - Number(Boolean(b.agent)));
  const rounds: Round[] = [];
  let paused = 0;
  let own: PlacedTurn['own'];
  for (const turn of dropRepeats(mainFirst).sort((a, b) => a.start.at - b.start.at)) {
    const { start, agent, prompt } = turn;
    const end: Moment = turn.answer ?? start;
    const isPrompt = !agent && prompt !== undefined;
    if (!agent) own = findOwnPurpose(turn) ?? (isPrompt ? undefined : own);
    const [startRoot, root] = [await places.findWorktree(start), await places.findWorktree(end)];
    // A session may start in a folder of projects, and go into this one.
    const isHere = root && (startRoot || relativeInside(start.cwd, end.cwd) !== undefined);
    const isPaused = isHere && [root, startRoot].some((one) => one && wasPaused(pauses, one, start.at, end.at));
    if (isPaused && turn.answer) paused++;
    const isRead = isHere && !isPaused;
    if (isPrompt || rounds.length === 0)
      rounds.push({ at: start.at, prompt: isPrompt && isRead && !own ? prompt : undefined, turns: [] });
    if (isRead) rounds.at(-1)?.turns.push({ ...turn, root, own });
  }
  return { rounds, paused };
}
