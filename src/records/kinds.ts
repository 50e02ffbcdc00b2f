export const KINDS = {
  bug: { letter: 'B', folder: 'bugs' },
  feature: { letter: 'F', folder: 'features' },
  question: { letter: 'Q', folder: 'questions' },
  observation: { letter: 'O', folder: 'observations' },
  learning: { letter: 'L', folder: 'learnings' },
  pattern: { letter: 'P', folder: 'patterns' },
  hypothesis: { letter: 'H', folder: 'hypotheses' },
} as const;

export type RecordType = keyof typeof KINDS;

export const RECORD_TYPES = Object.keys(KINDS) as RecordType[];
export const RECORD_FOLDERS: string[] = RECORD_TYPES.map((type) => KINDS[type].folder);
export const ENTRY_TYPES = ['bug', 'feature', 'question', 'observation'] as const;
export const STATUSES = ['open', 'in_progress', 'blocked', 'resolved'] as const;
export const PRIORITIES = ['P0', 'P1', 'P2', 'P3'] as const;
export const DISCIPLINES = ['tdd', 'review', 'validate'] as const;
/** `resolved` here means validated and waiting for a person to close the entry. */
export const NEEDS = [...DISCIPLINES, 'resolved'] as const;
/** Why a resolved entry was closed, when it was not fixed. */
export const RESOLUTIONS = ['not_planned', 'duplicate'] as const;
export const CONFIDENCES = ['low', 'medium', 'high'] as const;
export const LEARNING_SUBTYPES = ['pattern', 'finding', 'principle'] as const;
export const LEARNING_OUTCOMES = ['contested', 'supported', 'untested', 'weakened'] as const;
export const PATTERN_STATUSES = ['active', 'merged', 'retired'] as const;
export const HYPOTHESIS_STATUSES = ['proposed', 'confirmed', 'weakened', 'rejected', 'split', 'merged'] as const;
export const FIX_RESULTS = ['held', 'failed', 'partial', 'inconclusive'] as const;
export const DISPOSITIONS = ['unchanged', 'confirmed', 'weakened', 'rejected', 'split'] as const;
/** Fields by which one entry names others, and so ties itself to them in the graph. */
export const LINK_FIELDS = [
  'recurrence_of',
  'blocked_by',
  'superseded_by',
  'merged_into',
  'contradicts',
  'related',
] as const;

export type EntryType = (typeof ENTRY_TYPES)[number];
export type Discipline = (typeof DISCIPLINES)[number];
export type Needs = (typeof NEEDS)[number];
export type Confidence = (typeof CONFIDENCES)[number];
export type LearningOutcome = (typeof LEARNING_OUTCOMES)[number];
export type HypothesisStatus = (typeof HYPOTHESIS_STATUSES)[number];
export type FixResult = (typeof FIX_RESULTS)[number];
export type Disposition = (typeof DISPOSITIONS)[number];

export function isOneOf<Value extends string>(values: readonly Value[], value: unknown): value is Value {
  return values.includes(value as Value);
}

/** Bugs and features carry a priority and pass through the worker disciplines. */
export function isWork(type: string): boolean {
  return type === 'bug' || type === 'feature';
}

/** A bug or an observation reports something that happened. A feature or a question does not. */
export function isBreakage({ type }: { type: string }): boolean {
  return type === 'bug' || type === 'observation';
}

export function isFeature({ type }: { type: string }): boolean {
  return type === 'feature';
}

/** 0 for P0, and last place for no priority. */
export function priorityRank(priority: string | undefined): number {
  return isOneOf(PRIORITIES, priority) ? PRIORITIES.indexOf(priority) : PRIORITIES.length;
}

/** Stands under "Done when" until someone writes a real criterion. */
export const PLACEHOLDER_CRITERION = 'Define and verify the completion criterion.';
