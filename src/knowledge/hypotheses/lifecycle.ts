import { unique } from '../../common/collections.ts';
import { today } from '../../common/dates.ts';
import { fingerprint } from '../../common/digest.ts';
import { BoardError } from '../../common/errors.ts';
import { changedFields, type Fields, setFields } from '../../records/frontmatter/write.ts';
import { HYPOTHESIS_SECTIONS } from '../../records/hypothesis-body.ts';
import { isCommitHash, listIds, normalizeId, sortedIds, typeOfId } from '../../records/ids.ts';
import { HYPOTHESIS_STATUSES, type HypothesisStatus, isOneOf } from '../../records/kinds.ts';
import { bullets } from '../../records/markdown/compose.ts';
import { appendToSection } from '../../records/markdown/edit-body.ts';
import { AN_ENTRY_OR_LEARNING, type Hypothesis } from '../../records/record.ts';
import { type Board, sourceFingerprint } from '../../store/board.ts';
import { findCommit } from '../../store/git/run.ts';
import type { Draft } from '../../store/writing/draft.ts';
import { type Cluster, listDomains } from '../clusters/clusters.ts';
import { clustersOfHypothesis } from '../clusters/of-hypothesis.ts';
import { getLabel, isRegistered } from '../patterns/identity.ts';
import { entriesNamed, evidenceMark, getRevision } from './hypotheses.ts';

/** Where each status may go, by an evaluation or an outcome alike. Only `reopen` takes `rejected` to `proposed`. */
const NEXT_STATUSES: Record<HypothesisStatus, readonly HypothesisStatus[]> = {
  proposed: ['proposed', 'weakened', 'confirmed', 'rejected', 'split', 'merged'],
  weakened: ['proposed', 'weakened', 'confirmed', 'rejected', 'split', 'merged'],
  confirmed: ['confirmed', 'weakened', 'rejected'],
  rejected: ['rejected', 'split', 'merged'],
  split: [],
  merged: [],
};

/** With no `next`, checks only that the hypothesis can still change. A mistyped status counts as `proposed`. */
export function checkTransition({ id, status }: Hypothesis, next: HypothesisStatus | undefined): void {
  const allowed = NEXT_STATUSES[isOneOf(HYPOTHESIS_STATUSES, status) ? status : 'proposed'];
  if (allowed.length === 0) throw new BoardError(`${id} is ${status}, which is final.`);
  if (!next || allowed.includes(next)) return;
  const way = status === 'rejected' ? 'Reopen it with new evidence first.' : `It can become ${allowed.join(', ')}.`;
  throw new BoardError(`${id} is ${status} and cannot become ${next}. ${way}`);
}

export interface CitedEvidence {
  records: string[];
  commits: string[];
  all: string[];
}

/** Checks that each id names an entry, a learning or a commit of this repository. */
export async function resolveEvidence(board: Board, typed: readonly string[]): Promise<CitedEvidence> {
  const records: string[] = [];
  const commits: string[] = [];
  for (const id of typed) {
    if (!isCommitHash(id) || (typeOfId(id) && board.find(normalizeId(id)))) {
      records.push(board.require(id, AN_ENTRY_OR_LEARNING).id);
    } else if (await findCommit(board.ref.checkout, id)) commits.push(id.toLowerCase());
    else throw new BoardError(`${id} is neither a record of this board nor a commit of this repository.`);
  }
  return { records: sortedIds(records), commits: unique(commits), all: [...sortedIds(records), ...unique(commits)] };
}

export function fingerprintCause(causeKey: string, patternIds: readonly string[]): string {
  return `h-${fingerprint({ claim_key: causeKey, pattern_ids: unique(patternIds).sort() })}`;
}

/** The fields that attach a cause to a cluster. */
export function bindingTo(board: Board, causeKey: string, cluster: Cluster): Fields {
  const pattern_ids = cluster.identities.filter(isRegistered);
  return {
    claim_fingerprint: fingerprintCause(causeKey, pattern_ids),
    cluster_fingerprint: cluster.fingerprint,
    graph_source_fingerprint: sourceFingerprint(board),
    pattern: cluster.identities
      .filter((identity) => !isRegistered(identity))
      .map((identity) => getLabel(board, identity)),
    pattern_ids,
  };
}

/** The fields that record which entries were cited and which were only seen. `staleReason` compares against them. */
export function recordReview(board: Board, cited: readonly string[], clusters: readonly Cluster[]): Fields {
  const derived_from = sortedIds(cited.filter((id) => board.find(id)));
  const members = clusters.flatMap((cluster) => cluster.members);
  const isCited = new Set(derived_from);
  return {
    derived_from,
    reviewed: sortedIds(listIds(members).filter((id) => !isCited.has(id))),
    evidence_digests: derived_from.flatMap((id) => board.all(id)).map(evidenceMark),
    affected_domains: listDomains(entriesNamed(board, derived_from)),
  };
}

/** `recordReview` for an existing hypothesis: what it cited before stays cited. */
export function addEvidence(
  board: Board,
  hypothesis: Hypothesis,
  { records, commits }: Omit<CitedEvidence, 'all'>,
  clusters = clustersOfHypothesis(board, hypothesis),
): Fields {
  const review = recordReview(board, [...hypothesis.derived_from, ...records], clusters);
  return { ...review, commits: unique([...hypothesis.commits, ...commits]) };
}

/** What must stay the same between a plan's preview and its apply: the cluster and the cited evidence. */
export function listPlanBasis(board: Board, fields: Fields, evidence: CitedEvidence): unknown {
  const cited = evidence.records.flatMap((id) => board.all(id)).map(evidenceMark);
  return [fields.cluster_fingerprint, fields.evidence_digests, fields.reviewed, cited];
}

/** Sets the fields, raises the revision and adds a line of history. Every change to a hypothesis goes through here. */
export function revise(draft: Draft, hypothesis: Hypothesis, fields: Fields, historyLine: string): void {
  const revision = changedFields(hypothesis, {
    ...fields,
    last_evaluated: today(),
    revision: getRevision(hypothesis) + 1,
  });
  draft.edit(hypothesis, (text) =>
    appendToSection(setFields(text, revision), HYPOTHESIS_SECTIONS.history, bullets([historyLine])),
  );
}
