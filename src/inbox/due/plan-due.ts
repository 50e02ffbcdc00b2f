import { listIds } from '../../records/ids.ts';
import type { Entry } from '../../records/record.ts';
import type { Draft } from '../../store/writing/draft.ts';
import type { Decisions } from '../decisions.ts';
import { loadBranchHistory } from '../sharing/fix-standing.ts';
import { Agenda, type DueRow } from './agenda.ts';
import { type CauseGroup, findCauseGroups } from './cause-groups.ts';
import { offerLearningsDue } from './due-learnings.ts';
import { offerReopenings, offerResolutions } from './entry-statuses.ts';
import { offerOutcomes } from './fix-outcomes.ts';
import { offerSharedCause } from './shared-cause.ts';
import { findStatedCause } from './stated-causes.ts';

/** What a preview offered. */
export interface ShownDue {
  ids: string[];
  groups: CauseGroup[];
}

interface DuePlan {
  rows: DueRow[];
  remaining: number;
  basis: unknown;
  shown: ShownDue;
}

/** Adds all that is due to a draft that holds the promoted entries. With `session`, only what follows from those. */
export async function planDue(
  draft: Draft,
  decisions: Decisions,
  { day, session, shown }: { day: string; session?: string; shown?: ShownDue },
): Promise<DuePlan> {
  const agenda = new Agenda(draft, decisions, shown?.ids);
  const isWanted = (entry: Entry | undefined): boolean => !session || draft.records.has(entry?.file ?? '');
  const history = await loadBranchHistory(draft.board.ref.checkout);
  if (!session) {
    await offerResolutions(agenda, history);
    await offerReopenings(agenda, history);
  }
  const groups =
    shown?.groups ??
    findCauseGroups(agenda, history).filter(
      ({ id, members }) =>
        decisions.has(id) || members.some((key) => isWanted(findStatedCause(draft, history, key)?.entry)),
    );
  const groupOfLabel = new Map<string, string>();
  for (const group of groups) {
    const label = await offerSharedCause(agenda, group, history);
    if (label) groupOfLabel.set(label, group.id);
  }
  await offerOutcomes(agenda, history, day, isWanted);
  await offerLearningsDue(agenda, groupOfLabel, isWanted);
  const { rows, remaining, basis } = agenda;
  return { rows, remaining, basis, shown: { ids: listIds(rows), groups } };
}
