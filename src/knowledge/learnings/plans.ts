import { unique } from '../../common/collections.ts';
import { today } from '../../common/dates.ts';
import { oneLine } from '../../common/text.ts';
import { changedFields, type Fields, newRecord, setFields } from '../../records/frontmatter/write.ts';
import { listIds, sortedIds } from '../../records/ids.ts';
import { paragraph, section, textBullets } from '../../records/markdown/compose.ts';
import { appendToSection, replaceSection } from '../../records/markdown/edit-body.ts';
import { discoveredTime, type Entry, isResolved, type Learning, listPaths } from '../../records/record.ts';
import type { Board } from '../../store/board.ts';
import type { Draft } from '../../store/writing/draft.ts';
import type { Plan, Planned } from '../../store/writing/plans.ts';
import { findRejection } from '../hypotheses/hypotheses.ts';
import {
  activePattern,
  entriesByIdentity,
  getLabel,
  type Identity,
  isRegistered,
  requireActivePattern,
  resolveLearningIdentities,
} from '../patterns/identity.ts';
import { describeChange, type RecordChange } from '../previewed-record.ts';
import { assessPattern, CURATION_RECURRENCE, isFixedIncident, type Standing } from './standing.ts';
import { hasGeneratedTakeaway, takeawayDigest } from './takeaway.ts';

type Trust = Pick<Standing, 'outcome_status' | 'confidence'> & { recurrence: number };

export type LearningChange = { pattern_id: Identity } & (
  | {
      learning_id: string;
      operation: RecordChange;
      old: object | null;
      new: Trust;
      cited_sources: string[];
      rationale: string;
    }
  | { action: 'create' | 'update'; id: string; changed: string }
  | { learning_id?: string; disposition: 'already_up_to_date' | 'retired' }
  | { error: 'learning_feedback_unavailable'; detail: string }
);

interface Curation {
  min_recurrence: number;
  learnings: LearningChange[];
  disposition?: 'already_up_to_date';
}

const MOST_PATHS = 20;

function writeTakeaway(board: Board, identity: Identity, { hypotheses }: Standing): string {
  const confirmed = hypotheses.filter(({ status }) => status === 'confirmed');
  const fix = hypotheses.flatMap(({ content }) => content.outcomes).findLast(({ fix_result }) => fix_result === 'held');
  const ruledOut = hypotheses.filter(findRejection);
  const parts = [
    ...confirmed.map(({ id, content }) => `Confirmed cause (${id}): ${content.cause}`),
    ...(fix ? [`The fix that held (${fix.entry_id}): ${fix.fix_summary}`] : []),
    ...ruledOut.map(({ id, title }) => `Ruled out (${id}): ${title}.`),
  ];
  const definition = activePattern(board, identity)?.content.definition ?? '';
  const proposed = hypotheses
    .filter(({ status }) => status === 'proposed')
    .map(({ id, content }) => `Proposed cause (${id}): ${content.cause}`);
  const unexplained = `${getLabel(board, identity)} recurs and has no confirmed cause. ${definition} Read how the sources were fixed before another local fix.`;
  return oneLine([...(confirmed.length > 0 ? [] : [unexplained, ...proposed]), ...parts].join(' '));
}

function sourceLines(sources: readonly Entry[]): string {
  return textBullets(
    sources.map(({ id, title, discovered }) => `${id}: ${title}${discovered ? ` (${discovered})` : ''}`),
  );
}

/** The learning that curation maintains for a pattern. One made by `remember` is never rewritten, so it is skipped. */
export function curatedLearning(board: Board, identity: Identity): Learning | undefined {
  const curated = board.learnings.filter(
    (learning) => learning.source !== 'remember' && resolveLearningIdentities(board, learning).includes(identity),
  );
  return curated.find((learning) => !isResolved(learning)) ?? curated[0];
}

/** What curation writes into a pattern's learning. */
interface Curated {
  fields: Fields;
  takeaway: string;
  /** Someone's own words, which take the place of the generated ones and then stay. */
  reworded?: string;
  sources: Entry[];
}

async function createLearning(
  draft: Draft,
  identity: Identity,
  { fields, takeaway, reworded, sources }: Curated,
): Promise<string> {
  const label = getLabel(draft.board, identity);
  const id = await draft.newId('learning');
  const dates = sources.filter(discoveredTime).map((source) => source.discovered);
  const text = newRecord(
    {
      id,
      type: 'learning',
      subtype: 'pattern',
      title: `Recurring pattern: ${label}`,
      discovered: dates.sort()[0] ?? today(),
      status: 'open',
      ...fields,
      applies_to: unique(sources.flatMap((source) => listPaths(source).slice(0, 1))).slice(-MOST_PATHS),
      pattern_tag: label,
      takeaway_digest: takeawayDigest(takeaway),
    },
    [
      section('Takeaway', paragraph(reworded ?? takeaway)),
      section('Sources', sourceLines(sources)),
      section('When this applies', 'When a change touches these paths, or a new finding has this pattern.'),
    ],
  );
  return draft.create('learning', id, label, text);
}

/** Brings the fields and sources up to date. The takeaway follows too, unless a person has reworded it. */
function updateLearning(draft: Draft, learning: Learning, { fields, takeaway, reworded, sources }: Curated): string {
  const isGenerated = hasGeneratedTakeaway(learning);
  const added = sources.filter(({ id }) => !learning.derived_from.includes(id));
  draft.edit(learning, (text) => {
    const digest = isGenerated ? { takeaway_digest: takeawayDigest(takeaway) } : {};
    let edited = setFields(text, changedFields(learning, { ...fields, ...digest }));
    if (added.length > 0) edited = appendToSection(edited, 'Sources', sourceLines(added));
    return isGenerated || reworded ? replaceSection(edited, 'Takeaway', paragraph(reworded ?? takeaway)) : edited;
  });
  return learning.file;
}

/** One pattern's learning, created or updated from its resolved entries and outcomes. */
export async function planLearning(
  draft: Draft,
  request: { pattern_id: Identity; takeaway?: string },
): Promise<Planned<LearningChange>> {
  const { board } = draft;
  const pattern_id = isRegistered(request.pattern_id)
    ? requireActivePattern(board, request.pattern_id).id
    : request.pattern_id;
  const standing = assessPattern(board, pattern_id);
  const { sources, hypotheses, outcome_status, confidence, rationale } = standing;
  if (sources.length === 0) {
    return {
      settled: {
        pattern_id,
        error: 'learning_feedback_unavailable',
        detail: 'The pattern has no fixed bug or observation yet.',
      },
      isDone: false,
    };
  }
  const existing = curatedLearning(board, pattern_id);
  // Someone retired it, so it is neither updated nor written again.
  if (existing && isResolved(existing))
    return { settled: { pattern_id, learning_id: existing.id, disposition: 'retired' }, isDone: true };
  const next = { outcome_status, confidence, recurrence: sources.length };
  const fields: Fields = {
    ...next,
    confidence_basis: rationale,
    derived_from: sortedIds([...(existing?.derived_from ?? []), ...listIds(sources)]),
    pattern_ids: unique([...(existing?.pattern_ids ?? []), ...[pattern_id].filter(isRegistered)]),
    outcome_refs: listIds(hypotheses.filter(({ content }) => content.outcomes.length > 0)),
  };
  const curated = { fields, takeaway: writeTakeaway(board, pattern_id, standing), reworded: request.takeaway, sources };
  const file = existing ? updateLearning(draft, existing, curated) : await createLearning(draft, pattern_id, curated);
  if (!draft.records.has(file))
    return { settled: { pattern_id, learning_id: existing?.id, disposition: 'already_up_to_date' }, isDone: true };
  const action = existing ? 'update' : 'create';
  const operation = describeChange(draft, action, file);
  const old = existing && {
    outcome_status: existing.outcome_status ?? 'untested',
    confidence: existing.confidence,
    recurrence: Number(existing.recurrence),
  };
  return {
    basis: [action, fields, curated.takeaway],
    preview: {
      pattern_id,
      learning_id: operation.id,
      operation,
      old: old ?? null,
      new: next,
      cited_sources: listIds(sources),
      rationale,
    },
    applied: { action, id: operation.id, pattern_id, changed: file },
  };
}

/** Every pattern that has recurred enough to earn a learning, and every learning that has fallen behind. */
export async function planCuration(draft: Draft): Promise<Planned<Curation>> {
  const { board } = draft;
  const plans: Plan<LearningChange>[] = [];
  const handled = new Set<Learning>();
  for (const [pattern_id, entries] of entriesByIdentity(board)) {
    const existing = curatedLearning(board, pattern_id);
    if (existing ? handled.has(existing) : entries.filter(isFixedIncident).length < CURATION_RECURRENCE) continue;
    if (existing) handled.add(existing);
    const plan = await planLearning(draft, { pattern_id });
    if (!('settled' in plan)) plans.push(plan);
  }
  const min_recurrence = CURATION_RECURRENCE;
  if (plans.length === 0)
    return { settled: { min_recurrence, learnings: [], disposition: 'already_up_to_date' }, isDone: true };
  const row = ({ preview, applied }: Plan<LearningChange>) => ({ ...applied, ...('new' in preview && preview.new) });
  const summary = { min_recurrence, learnings: plans.map(row) };
  return { basis: plans.map(({ basis }) => basis), preview: summary, applied: summary };
}
