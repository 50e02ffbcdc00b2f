import { getMessage } from '../common/errors.ts';
import { clip } from '../common/text.ts';
import { BRIEF_LIMIT } from '../recall/unasked/brief.ts';
import type { Listener } from '../recall/unasked/incident-offers.ts';
import { briefUnseen, hasBriefsLeft, type Offer } from '../recall/unasked/offers.ts';
import type { SessionEvent } from '../sessions/journal/events.ts';
import { recordEvents, sessionState } from '../sessions/journal/journal.ts';
import { type SessionState, wasShown } from '../sessions/journal/session-state.ts';
import { keepsText } from '../sessions/journal/text.ts';
import type { Modes } from '../sessions/modes.ts';
import type { BoardRef } from '../store/boards.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { HookOutput } from './hosts/host.ts';
import type { HookEvent } from './payload.ts';

/** What every handler starts with. There is at least one board. */
export interface Hook {
  event: HookEvent;
  workspace: Workspace;
  refs: BoardRef[];
  modes: Modes;
  state: SessionState;
  /** The names of what this event's brief holds. */
  recalled?: string[];
}

export type Handler = (hook: Hook) => Promise<HookOutput>;

/** Adds text to the model's context. */
export function tell(hook: Hook, ...parts: (string | undefined)[]): HookOutput {
  const context = parts.filter(Boolean).join('\n');
  return context ? { context, ...notifyUser(hook.recalled && `recalled ${hook.recalled.join(', ')}`) } : {};
}

export function notifyUser(news: string | undefined): HookOutput {
  return news ? { notice: `Engineering Board ${news}.` } : {};
}

/** Hosts keep stderr in their debug log, and show none of it. */
export function log(error: unknown): void {
  console.error(`engineering-board hook: ${clip(getMessage(error), 300)}`);
}

/** Logs a failed write instead of throwing, so that briefs still work on a read-only disk. */
export function tryWrite(write: () => void): void {
  try {
    write();
  } catch (error) {
    log(error);
  }
}

/** Journals even while paused, so that a finished turn or session does not look interrupted. Pass no text then. */
export function journalAlways(hook: Hook, ...events: SessionEvent[]): void {
  tryWrite(() => recordEvents(hook.workspace.checkout, hook.event.session, ...events));
  hook.state = sessionState(hook.workspace.checkout, hook.event.session);
}

/** Journals unless the checkout is paused. */
export function journal(hook: Hook, ...events: SessionEvent[]): void {
  if (!hook.modes.isPaused && events.length > 0) journalAlways(hook, ...events);
}

/** Journals what an agent is told, so that it is not told twice and its user can read it later. */
export function journalTold(hook: Hook, text: string, told: { ids: string[]; agent?: string; isBrief?: true }): void {
  journal(hook, { type: 'shown', ...told, on: hook.event.name, text: keepsText() ? text : undefined });
}

export function canBrief({ event, modes, state }: Hook): boolean {
  return !modes.isPaused && hasBriefsLeft(state.briefs, event.agent !== undefined);
}

/** Briefs the agent on the offers that it has not seen. */
export function brief(
  hook: Hook,
  lead: string,
  offers: readonly Offer[],
  { limit = BRIEF_LIMIT, repeat = false } = {},
): string {
  const { agent } = hook.event;
  const { text, keys, names } = briefUnseen(lead, offers, (key) => !repeat && wasShown(hook.state, agent, key), limit);
  if (!text) return '';
  journalTold(hook, text, { ids: keys, agent, isBrief: true });
  hook.recalled = names;
  return text;
}

export function describeListener({ state, event }: Hook): Listener {
  return { startedAt: Date.parse(state.firstAt), hasSeen: (key) => wasShown(state, event.agent, key) };
}
