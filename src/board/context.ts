import { type ContextReceipt, contextFingerprint, contextToken } from '../memory/context-token.ts';
import { commitSource } from '../memory/history/commit-source.ts';
import { aftermathOf, historyOf } from '../memory/history/history.ts';
import { findIncidents, type Incident, type IncidentSource } from '../memory/incidents.ts';
import { describeMatch, matchMemories, type RecalledMemory } from '../memory/recall.ts';
import { recordSource, type Searchable } from '../memory/record-index.ts';
import { UsageError } from '../records/board-error.ts';
import { fingerprint } from '../records/digest.ts';
import { idsOf } from '../records/ids.ts';
import { AN_ENTRY, pathsOf } from '../records/record.ts';
import { type Board, sourceFingerprint } from '../store/board.ts';
import { unmergedSource } from './unmerged.ts';

export interface ContextRequest {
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
  ask?: string;
  warnings: string[];
  context_token: string;
  context_fingerprint: string;
  source_fingerprint: string;
  ranking_rule_version: string;
  context_contract_version: string;
};

export interface SourceOptions {
  /** Records that the caller already has in hand. */
  known?: readonly Searchable[];
  /** A hook cannot wait for an index to be built. */
  wait: boolean;
}

const DEFAULT_LIMIT = 3;
export const SAME_CAUSE_QUESTION =
  'Before you fix anything, say whether this has the same cause as the earlier incidents named here, and why.';

/** Every place that incidents come from, and why any is absent. */
export async function incidentSources(
  board: Board,
  options: SourceOptions,
): Promise<{ sources: IncidentSource[]; warnings: string[] }> {
  const unmerged = await unmergedSource(board);
  const { index, warnings } = await historyOf(board.ref.checkout, options);
  const commits = index && commitSource(board, index, options.known);
  const own = recordSource(board, (record) => !options.known?.includes(record));
  return { sources: [own, unmerged, commits].filter((source) => source !== undefined), warnings };
}

/** What an agent should know before it picks a fix. */
export async function contextOf(board: Board, request: ContextRequest): Promise<Context> {
  const { task = '', files = [], entry_ids = [], cwd, limit = DEFAULT_LIMIT } = request;
  if (!task && files.length === 0 && entry_ids.length === 0 && cwd === undefined) {
    throw new UsageError('Pass at least one of task, files, entry_ids and cwd.');
  }
  const entries = entry_ids.map((id) => board.require(id, AN_ENTRY));
  const { sources, warnings } = await incidentSources(board, { known: entries, wait: true });
  const matches = matchMemories(board, { task, paths: cwd ? [...files, cwd] : files, entries });
  const results = matches.slice(0, limit).map((match) => describeMatch(board, match));

  const text = [task, ...entries.map(({ title }) => title)].filter(Boolean).join('\n');
  const aftermath = aftermathOf(board.ref.checkout);
  const renamed = (task.match(/[\w@./-]*\w/g) ?? []).filter((word) => aftermath.wasRenamedTo(word));
  const paths = aftermath.withOtherNames([...files, ...renamed, ...entries.flatMap(pathsOf)]);
  const incidents = findIncidents(sources, { text, files: paths }, limit);
  if (results.length === 0 && task && files.length === 0 && entries.length === 0 && !cwd) {
    warnings.push(
      'Words alone match no cluster, hypothesis or learning. Add files, entry_ids or cwd, or name a pattern.',
    );
  }
  const receipt: ContextReceipt = {
    request: fingerprint([board.project, task, files.toSorted(), idsOf(entries).sort(), cwd, limit], 8),
    source: sourceFingerprint(board).slice(0, 16),
    resultIds: idsOf(results),
  };
  const hasLead =
    results.some(({ earlier }) => earlier.length > 0) || incidents.some(({ strength }) => strength === 'strong');
  return {
    project: board.project,
    results,
    results_omitted: matches.length - results.length || undefined,
    incidents,
    ask: hasLead ? SAME_CAUSE_QUESTION : undefined,
    warnings,
    context_token: contextToken(receipt),
    context_fingerprint: contextFingerprint(receipt),
    source_fingerprint: sourceFingerprint(board),
    ranking_rule_version: '3',
    context_contract_version: '4',
  };
}
