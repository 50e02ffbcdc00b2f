import type { Intent } from '../../reading/bug-intent.ts';
import type { FileEdit } from './fix.ts';

/** What a prompt means for fixes. It holds no words when the user keeps text out of journals. */
export interface PromptReading extends Intent {
  symptom?: string;
  saysStillBroken?: boolean;
  /** It only tells the agent to carry on, as in "yes, fix it". */
  isGoAhead?: boolean;
  /** The key of an error that is pasted in it. */
  errorKey?: string;
}

export interface FailedCommand {
  command?: string;
  text?: string;
  /** The same when the command runs again. */
  checkKey?: string;
  /** Set when the error is its own, unlike a slip in unfinished work. */
  errorKey?: string;
}

/** What a session did that a fix is made from. Hooks journal these, and an import reads them from a transcript. */
export type WorkEvent = { agent?: string } & (
  | { type: 'prompt'; reading?: PromptReading; head?: string; time?: number }
  /** A command ran that may have changed files. */
  | { type: 'shell' }
  | ({ type: 'edit' } & FileEdit)
  | ({ type: 'failure' } & FailedCommand)
  | { type: 'pass'; checkKey: string }
  | { type: 'fix'; id: string }
);

type Action = Exclude<WorkEvent, { type: 'prompt' | 'fix' | 'shell' }> & { turn: number };

/** A session's recent work. */
export interface WorkLog {
  /** Counts prompts. */
  turn: number;
  startedAt?: string;
  /** The commit at which the turn began, and the millisecond. */
  head?: string;
  time?: number;
  hasUsedShell?: boolean;
  prompt?: PromptReading;
  /** The last prompt that described a bug. */
  lastBug?: { prompt: PromptReading; turn: number };
  actions: Action[];
  /** The fixes that it made or added to, and the last turn of each. Latest first. */
  fixes: { id: string; turn: number }[];
}

const MOST_ACTIONS = 400;
const MOST_FIXES = 8;

export const startWorkLog = (): WorkLog => ({ turn: 0, actions: [], fixes: [] });

export function logWork(log: WorkLog, event: WorkEvent, at: string): void {
  if (event.type === 'prompt') {
    const { reading: prompt, head, time } = event;
    Object.assign(log, { turn: log.turn + 1, startedAt: at, head, time, prompt, hasUsedShell: false });
    if (prompt?.isBug && !prompt.saysStillBroken) log.lastBug = { prompt, turn: log.turn };
  } else if (event.type === 'shell') log.hasUsedShell = true;
  else if (event.type === 'fix') {
    const others = log.fixes.filter(({ id }) => id !== event.id);
    log.fixes = [{ id: event.id, turn: log.turn }, ...others].slice(0, MOST_FIXES);
  } else if (log.actions.push({ ...event, turn: log.turn }) > MOST_ACTIONS) log.actions.shift();
}

/** What a subagent did, or for the main agent all that was done in this turn. */
export function listActions({ actions, turn }: WorkLog, agent: string | undefined): Action[] {
  return actions.filter((action) => (agent ? action.agent === agent : action.turn === turn));
}

/** Whether the command failed when it last ran. */
export function isFailing({ actions }: WorkLog, checkKey: string): boolean {
  return actions.findLast((action) => action.type !== 'edit' && action.checkKey === checkKey)?.type === 'failure';
}
