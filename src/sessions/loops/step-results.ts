import type { Discipline, Needs } from '../../records/kinds.ts';

export const STEP_RESULTS = ['done', 'failed', 'weak_tests', 'not_applicable', 'cannot_proceed'] as const;
export type StepResult = (typeof STEP_RESULTS)[number];

/** What an entry needs after each result that a discipline can report. */
export const NEXT_NEED: Record<Discipline, Partial<Record<StepResult, Needs>>> = {
  tdd: { done: 'review', not_applicable: 'review', failed: 'tdd', cannot_proceed: 'tdd' },
  review: { done: 'validate', not_applicable: 'validate', failed: 'tdd', weak_tests: 'tdd', cannot_proceed: 'review' },
  validate: {
    done: 'resolved',
    not_applicable: 'resolved',
    failed: 'tdd',
    weak_tests: 'review',
    cannot_proceed: 'validate',
  },
};
