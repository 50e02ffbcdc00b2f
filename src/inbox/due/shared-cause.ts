import { timestamp } from '../../common/dates.ts';
import { fingerprint } from '../../common/digest.ts';
import { BoardError } from '../../common/errors.ts';
import { clip, oneLine } from '../../common/text.ts';
import { addEntry, pathFields } from '../../entries/add-entry.ts';
import type { Commit } from '../../history/history-index.ts';
import { patternClusters } from '../../knowledge/clusters/clusters.ts';
import { planProposal } from '../../knowledge/hypotheses/plans.ts';
import { getLabel, identityOfLabel, isRegistered } from '../../knowledge/patterns/identity.ts';
import { addPattern, planAssignment } from '../../knowledge/patterns/plans.ts';
import { readDiagnosis } from '../../reading/statements/statements.ts';
import { shortHash } from '../../records/ids.ts';
import { section } from '../../records/markdown/compose.ts';
import type { Draft } from '../../store/writing/draft.ts';
import type { Decision } from '../decisions.ts';
import { measureOverlap } from '../fixes/resemblance.ts';
import { composeDiagnosis, composeDone } from '../sharing/fix-sections.ts';
import type { BranchHistory } from '../sharing/fix-standing.ts';
import type { Agenda, DueDetail } from './agenda.ts';
import { type CauseGroup, listHypothesesOf, listIdentities, nameDroppedMember } from './cause-groups.ts';
import { findStatedCause, type StatedCause } from './stated-causes.ts';

export const PROMOTION_ACTOR = 'promotion';
const MOST_FILES = 20;

/** A cluster is made of entries, so a commit becomes one first. */
async function recordCommit(draft: Draft, { hash, title, body, time, files }: Commit): Promise<string> {
  const day = timestamp(time).slice(0, 10);
  const fields = {
    discovered: day,
    status: 'resolved',
    resolved: day,
    ...pathFields(files.slice(0, MOST_FILES)),
    commits: [hash],
  };
  const blocks = [...composeDone([hash]), ...composeDiagnosis(readDiagnosis(body))].map(([name, block]) =>
    section(name, block),
  );
  return (await addEntry(draft, { type: 'bug', title, fields, blocks })).id;
}

/** Code cannot word what causes have in common, so it quotes the one that is closest to the others. */
function draftCause(members: readonly StatedCause[]): string {
  const score = ({ cause }: StatedCause): number =>
    members.reduce((sum, other) => sum + measureOverlap(cause, other.cause), 0);
  const [typical] = members.filter(({ cause }) => cause).sort((a, b) => score(b) - score(a));
  if (!typical?.cause) throw new BoardError('No member states a cause, so the decision needs one.');
  return `The same kind of mistake each time. In one case: ${clip(oneLine(typical.cause), 600)}`;
}

async function propose(
  draft: Draft,
  patternId: string,
  members: ReadonlyMap<string, StatedCause>,
  decision: Partial<Decision>,
): Promise<DueDetail> {
  const label = getLabel(draft.board, patternId);
  const cause = decision.cause ?? draftCause([...members.values()]);
  const basis = decision.cause
    ? `Proposed as the one cause of ${members.size} bugs.`
    : `Drafted from what ${members.size} bugs say of their own causes.`;
  const plan = await planProposal(draft, {
    actor: PROMOTION_ACTOR,
    cluster_fingerprint: patternClusters(draft.board).get(patternId)?.fingerprint ?? '',
    claim_key: /^[a-z0-9-]{1,80}$/.test(label) ? label : `cause-${fingerprint(label, 8)}`,
    title: clip(decision.title ?? `One cause behind ${label}`, 160),
    root_cause: cause,
    supporting_evidence: [...members].map(([id, member]) => ({
      id,
      reason: clip(oneLine(member.cause ?? member.title), 400),
    })),
    alternatives: ['The bugs are separate mistakes that were described in similar words.'],
    confidence: 'low',
    confidence_basis: `${basis} Nothing has tested that they share one.`,
    falsifier: 'One of these bugs still occurs once this cause is removed, or turns out to have another.',
  });
  if ('settled' in plan)
    throw new BoardError('message' in plan.settled ? plan.settled.message : 'It is proposed already.');
  const { warnings } = plan.preview as { warnings?: string[] };
  return { does: `propose ${[...draft.parsed.values()][0]?.id}`, cause, cautions: warnings };
}

async function recordGroup(
  draft: Draft,
  group: CauseGroup,
  members: readonly StatedCause[],
  decision: Partial<Decision>,
): Promise<DueDetail> {
  const typed = decision.label ?? group.label;
  const known = identityOfLabel(draft.board, typed);
  const isKnown = known !== undefined && isRegistered(known);
  const pattern_id = isKnown ? known : (await addPattern(draft, { label: typed, inclusion_evidence: group.why })).id;
  const byEntry = new Map<string, StatedCause>();
  for (const member of members)
    byEntry.set(member.commit ? await recordCommit(draft, member.commit) : (member.entry?.id ?? ''), member);
  await draft.layer(async (layer) => {
    for (const entry_id of byEntry.keys()) await planAssignment(layer, { entry_id, pattern_id, reason: group.why });
  });
  const isNewClaim = decision.cause || listHypothesesOf(draft.board, pattern_id).length === 0;
  const proposal = isNewClaim ? await draft.layer((layer) => propose(layer, pattern_id, byEntry, decision)) : {};
  const label = getLabel(draft.boardWithChanges, pattern_id);
  const fromCommits = [...byEntry].flatMap(([id, { commit }]) => (commit ? id : []));
  const steps = [
    fromCommits.length > 0 && `create ${fromCommits.join(', ')} from commits`,
    `${isKnown ? 'use' : 'create'} pattern ${pattern_id} ${label} for ${[...byEntry.keys()].join(', ')}`,
    proposal.does,
  ];
  return { ...proposal, does: steps.filter(Boolean).join('; '), label };
}

/** Offers a pattern and a proposed hypothesis for a group. Gives the pattern's label when the plan includes it. */
export async function offerSharedCause(
  agenda: Agenda,
  group: CauseGroup,
  history: BranchHistory,
): Promise<string | undefined> {
  const { draft } = agenda;
  const board = draft.boardWithChanges;
  const members = group.members.flatMap((key) => findStatedCause(draft, history, key) ?? []);
  const identity = identityOfLabel(board, group.label) ?? '';
  const newcomers = members.filter((member) => !listIdentities(board, member).includes(identity));
  const isIncluded = await agenda.offer({
    id: group.id,
    kind: 'shared_cause',
    why: group.why,
    members: members.map(({ key, entry, title }) => ({ id: entry?.id ?? shortHash(key), title: clip(title, 120) })),
    choices: ['label', 'title', 'cause', 'members', 'takeaway'],
    dropKeys: (newcomers.length > 0 ? newcomers : members).map(({ key }) => nameDroppedMember(key)),
    carryOut: (layer, decision) => recordGroup(layer, group, members, decision),
  });
  if (!isIncluded) return undefined;
  agenda.drop(group.leftOut.map(nameDroppedMember));
  return agenda.rows.at(-1)?.label;
}
