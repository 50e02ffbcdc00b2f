import { FILE_EDIT } from '../../inbox/fixes/fix.ts';
import type { WorkEvent } from '../../inbox/fixes/work-log.ts';
import type { Discipline } from '../../records/kinds.ts';
import { arrayOf, isNumber, isText, objectWith, optional, type Shape } from '../../store/files/state-files.ts';

export type HostName = 'claude' | 'codex' | 'copilot' | 'gemini';

export type Mode = { mode: 'passive' | 'pm'; discipline?: undefined } | { mode: 'worker'; discipline: Discipline };

export const PM_STAGES = ['extract', 'consolidate', 'tidy', 'curate'] as const;
export type PmStage = (typeof PM_STAGES)[number];

export interface EntryRef {
  project: string;
  entry: string;
}

export interface Step extends EntryRef {
  discipline: Discipline;
}

/** What a journal records. Text is masked and bounded, and absent when the user has turned it off. */
export type SessionEvent =
  | { type: 'start'; session: string; root: string; host?: HostName; source?: string }
  | (Extract<WorkEvent, { type: 'prompt' }> & { text?: string; isCommand?: boolean })
  | Exclude<WorkEvent, { type: 'prompt' }>
  /** The main agent was asked for its labels, or showed that it remembers them. */
  | { type: 'note'; isReminder?: boolean }
  | { type: 'answer'; text?: string; unread?: boolean }
  | { type: 'captured'; quotes: string[] }
  | { type: 'read'; turns: number[] }
  | { type: 'file'; path: string; edited?: boolean }
  /** History was ranked again with this file. */
  | { type: 'opened'; path: string; gaveLeads?: boolean }
  /** `on` is the host's event that was answered with `text`. Without it, the agent had these ids from its own work. */
  | { type: 'shown'; ids: string[]; agent?: string; isBrief?: boolean; on?: string; text?: string }
  | ({ type: 'mode'; root: string } & Mode)
  | ({ type: 'claim' | 'release' | 'run' } & EntryRef)
  | ({ type: 'step' } & Step)
  | ({ type: 'report'; result: string; next: string; text?: string } & Step)
  | { type: 'stage'; stage: PmStage; ids?: string[] }
  | { type: 'loop_start' }
  | { type: 'loop_end'; reason: string }
  | { type: 'resumed'; from: string; run: string; task?: string; result?: string }
  | { type: 'handed_over'; to: string }
  | { type: 'cancelled' }
  | { type: 'end'; reason: string }
  /** Follows a line that a crash cut short. */
  | { type: 'torn' };

export type Recorded = SessionEvent & { at: string };

const TEXTS = arrayOf(isText);
const ENTRY_REF = { project: isText, entry: isText };
/** The fields that are checked when an event is read back, because the code would fail without them. */
const NEEDED_FIELDS: Partial<Record<SessionEvent['type'], Shape>> = {
  start: objectWith({ session: isText, root: isText }),
  captured: objectWith({ quotes: TEXTS }),
  read: objectWith({ turns: arrayOf(isNumber) }),
  file: objectWith({ path: isText }),
  edit: FILE_EDIT,
  fix: objectWith({ id: isText }),
  shown: objectWith({ ids: TEXTS }),
  mode: objectWith({ root: isText, mode: isText }),
  run: objectWith(ENTRY_REF),
  step: objectWith({ ...ENTRY_REF, discipline: isText }),
  stage: objectWith({ stage: isText, ids: optional(TEXTS) }),
};
const ANY_EVENT = objectWith({ type: isText, at: isText, text: optional(isText) });

export function isRecorded(value: unknown): value is Recorded {
  return ANY_EVENT(value) && (NEEDED_FIELDS[(value as Recorded).type]?.(value) ?? true);
}
