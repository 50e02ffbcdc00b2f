import { fingerprint } from '../../common/digest.ts';
import { BoardError } from '../../common/errors.ts';
import { curatedLearning, planLearning } from '../../knowledge/learnings/plans.ts';
import { assessPattern, CURATION_RECURRENCE } from '../../knowledge/learnings/standing.ts';
import { entriesByIdentity, getLabel } from '../../knowledge/patterns/identity.ts';
import { type Entry, isResolved } from '../../records/record.ts';
import { Draft } from '../../store/writing/draft.ts';
import type { Agenda } from './agenda.ts';

/** Offers each learning that a pattern has earned, or that has fallen behind. `groupOfLabel` has this plan's groups. */
export async function offerLearningsDue(
  agenda: Agenda,
  groupOfLabel: ReadonlyMap<string, string>,
  isWanted: (entry: Entry) => boolean,
): Promise<void> {
  const board = agenda.draft.boardWithChanges;
  for (const [pattern_id, entries] of entriesByIdentity(board)) {
    const label = getLabel(board, pattern_id);
    const group = groupOfLabel.get(label);
    const ofGroup = agenda.decisions.given.find(({ scratch_id }) => scratch_id === group)?.takeaway;
    const { sources, outcome_status, rationale } = assessPattern(board, pattern_id);
    if (ofGroup && sources.length === 0)
      throw new BoardError(`${group} has no fixed member, so it takes no takeaway yet.`);
    const existing = curatedLearning(board, pattern_id);
    const isEarned = ofGroup || existing || sources.length >= CURATION_RECURRENCE || outcome_status !== 'untested';
    if (!isEarned || sources.length === 0 || !entries.some(isWanted) || (existing && isResolved(existing))) continue;
    if (existing && !ofGroup && 'settled' in (await planLearning(new Draft(board), { pattern_id }))) continue;
    await agenda.offer({
      // Named after its group, so that the id survives a new label.
      id: `learning-${group ?? label}`,
      dropKeys: [existing ? `learning ${existing.id} ${fingerprint(rationale)}` : `learning ${label}`],
      kind: 'learning',
      why: `${label} has ${rationale}`,
      choices: ['takeaway'],
      carryOut: async (draft, { takeaway = ofGroup }) => {
        const plan = await planLearning(draft, { pattern_id, takeaway });
        if ('settled' in plan || !('new' in plan.preview)) return { does: `leave ${existing?.id} as it is` };
        const { learning_id, operation, new: trust } = plan.preview;
        const does = `${operation.action} learning ${learning_id} (${trust.outcome_status}, ${trust.confidence} confidence)`;
        return { does, label, takeaway: operation.record.body };
      },
    });
  }
}
