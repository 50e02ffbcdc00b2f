import { messageOf } from '../../records/board-error.ts';
import { clip } from '../../records/text.ts';
import type { SessionEvent } from '../../sessions/events.ts';
import { record, sessionState } from '../../sessions/journal.ts';
import type { Modes } from '../../sessions/modes.ts';
import type { SessionState } from '../../sessions/session-state.ts';
import type { BoardRef } from '../../store/boards.ts';
import type { Result } from '../../store/plans.ts';
import type { Call } from '../call.ts';
import type { HookEvent } from './payload.ts';

/** What every handler starts with. There is at least one board. */
export interface Hook {
  event: HookEvent;
  call: Call;
  refs: BoardRef[];
  modes: Modes;
  state: SessionState;
}

/** Gives the host's output, which is empty when there is nothing to say. */
export type Handler = (hook: Hook) => Promise<Result>;

/** The one output that both hosts pass on to the model. */
export function tell({ event }: Hook, ...parts: (string | undefined)[]): Result {
  const additionalContext = parts.filter(Boolean).join('\n');
  return additionalContext ? { hookSpecificOutput: { hookEventName: event.name, additionalContext } } : {};
}

/** Hosts keep stderr in their debug log, and show none of it. */
export function log(error: unknown): void {
  console.error(`engineering-board hook: ${clip(messageOf(error), 300)}`);
}

/** For a write that a hook can do without. Memory is still shown where nothing can be written. */
export function logged(write: () => void): void {
  try {
    write();
  } catch (error) {
    log(error);
  }
}

/** For an event with no text that a pause must not hide, or a turn or session would look interrupted. */
export function journalAlways(hook: Hook, ...events: SessionEvent[]): void {
  logged(() => record(hook.call.checkout, hook.event.session, ...events));
  hook.state = sessionState(hook.call.checkout, hook.event.session);
}

/** Journals unless the checkout is paused. */
export function journal(hook: Hook, ...events: SessionEvent[]): void {
  if (!hook.modes.isPaused && events.length > 0) journalAlways(hook, ...events);
}
