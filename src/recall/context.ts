import { ifAny } from '../common/collections.ts';
import { fingerprint } from '../common/digest.ts';
import { UsageError } from '../common/errors.ts';
import { findPossiblePaths } from '../common/paths-in-text.ts';
import { type Indexing, loadAftermath } from '../history/history.ts';
import { findCommitsSince } from '../history/since-tag.ts';
import { type ContextReceipt, contextFingerprint, contextToken } from '../knowledge/outcomes/context-token.ts';
import { listIds, typeOfId } from '../records/ids.ts';
import { AN_ENTRY, listPaths } from '../records/record.ts';
import { type Board, sourceFingerprint } from '../store/board.ts';
import { type Incident, searchIncidents } from './incidents/incidents.ts';
import { isRecurrence, SAME_CAUSE_QUESTION } from './incidents/recurrence.ts';
import { incidentSources } from './incidents/sources.ts';
import { type LikelyFile, listLikelyFiles } from './likely-files.ts';
import { describeMatch, matchMemories, type RecalledMemory } from './memories/match.ts';

interface ContextRequest {
  task?: string;
  files?: string[];
  entry_ids?: string[];
  cwd?: string;
  limit?: number;
}

export type Context = {
  project: string;
  results: RecalledMemory[];
  /** How many more matched than `limit` let through. */
  results_omitted?: number;
  incidents: Incident[];
  /** Features that match, and state a cause or a dead end. Nothing broke in them, so they are no incidents. */
  features?: Incident[];
  likely_files: LikelyFile[];
  /** Present while diffs are still being read. Asking again later gives better incidents. */
  indexing?: Indexing;
  ask?: string;
  warnings: string[];
  context_token: string;
  context_fingerprint: string;
  source_fingerprint: string;
  ranking_rule_version: string;
  context_contract_version: string;
};

const DEFAULT_LIMIT = 3;

/** What an agent should know before it picks a fix. */
export async function recallContext(board: Board, request: ContextRequest): Promise<Context> {
  const { task = '', files = [], entry_ids = [], cwd, limit = DEFAULT_LIMIT } = request;
  if (!task && files.length === 0 && entry_ids.length === 0 && cwd === undefined) {
    throw new UsageError('Pass at least one of task, files, entry_ids and cwd.');
  }
  const entries = entry_ids.map((id) => board.require(id, AN_ENTRY));
  // First, because the index can change whenever this function waits.
  const since = await findCommitsSince(board.ref.checkout, task);
  const { sources, warnings, indexing } = await incidentSources([board], { known: entries, wait: true });
  const matches = matchMemories(board, { task, paths: cwd ? [...files, cwd] : files, entries });
  const results = matches.slice(0, limit).map((match) => describeMatch(board, match));

  const text = [task, ...entries.map(({ title }) => title)].filter(Boolean).join('\n');
  const aftermath = loadAftermath(board.ref.checkout);
  const renamed = findPossiblePaths(task).filter((word) => aftermath.wasRenamedTo(word));
  const paths = aftermath.withOtherNames([...files, ...renamed, ...entries.flatMap(listPaths)]);
  const { incidents: leads, listFiles } = searchIncidents(sources, { text, files: paths, since }, limit);
  const features = leads.filter(({ id }) => typeOfId(id) === 'feature');
  const incidents = leads.filter((lead) => !features.includes(lead));
  const isWorthARetry = incidents.length === 0 || board.hypotheses.length + board.learnings.length > 0;
  if (isWorthARetry && results.length === 0 && task && files.length === 0 && entries.length === 0 && !cwd) {
    warnings.push(
      'Words alone match no cluster, hypothesis or learning. Add files, entry_ids or cwd, or name a pattern.',
    );
  }
  const receipt: ContextReceipt = {
    request: fingerprint([board.project, task, files.toSorted(), listIds(entries).sort(), cwd, limit], 8),
    source: sourceFingerprint(board).slice(0, 16),
    resultIds: listIds(results),
  };
  const hasLead = results.some(({ earlier }) => earlier.length > 0) || incidents.some(isRecurrence);
  return {
    project: board.project,
    results,
    results_omitted: matches.length - results.length || undefined,
    incidents,
    features: ifAny(features),
    likely_files: listLikelyFiles(board.ref.checkout.root, listFiles(), limit),
    indexing,
    ask: hasLead ? SAME_CAUSE_QUESTION : undefined,
    warnings,
    context_token: contextToken(receipt),
    context_fingerprint: contextFingerprint(receipt),
    source_fingerprint: sourceFingerprint(board),
    ranking_rule_version: '3',
    context_contract_version: '4',
  };
}
