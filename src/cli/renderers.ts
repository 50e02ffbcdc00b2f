import type { Context } from '../board/context.ts';
import type { Insights } from '../board/insights.ts';
import type { BoardStatus } from '../board/status.ts';
import type { TroubleSpot } from '../board/trouble.ts';
import { SCORE_PARTS } from '../memory/rank-clusters.ts';
import { plural, someOf } from '../records/text.ts';
import { renderHypotheses, renderPlanResult } from './plan-renderers.ts';
import { paragraphs, table } from './terminal.ts';

type Row = Record<string, string | undefined>;
type Labelled = { id?: string; label?: string; title?: string };
type FindingRow = Row & { possible_duplicates?: Labelled[]; suggested_patterns?: Labelled[]; recurrence_of?: string[] };

export type TroubleList = { groups: (TroubleSpot & { fixes: number })[]; total: number; warnings?: string[] };
export type Adoption = {
  group: string;
  pattern_id?: string;
  label?: string;
  entries?: Row[];
  applied?: boolean;
  warnings?: string[];
};

const details = (...lines: (string | false | undefined)[]): string => lines.filter(Boolean).join('\n    ');

export function renderContext({ results, incidents }: Pick<Context, 'results' | 'incidents'>): string {
  const memories = results.map((item) =>
    details(
      `  ${item.id}  ${item.kind === 'negative_memory' ? 'ruled out' : `${item.kind}, ${item.status}`}${item.stale ? ', stale' : ''}: ${item.title}`,
      item.summary !== item.title && item.summary,
      item.rejected_because && `Ruled out because: ${item.rejected_because}`,
      item.needs_review && `Needs review: ${item.needs_review}`,
      item.code_note,
      ...item.earlier.map(({ id, title, status }) => `${id} (${status}) ${title}`),
      `Score ${item.score}: ${item.why}`,
    ),
  );
  const leads = incidents.map((item) =>
    details(
      `  ${item.id.slice(0, item.kind === 'commit' ? 12 : 14)}  ${[item.status, item.date, item.branch && `on ${item.branch}`].filter(Boolean).join(', ')}: ${item.title}`,
      item.excerpt,
      item.reverted_by && `Reverted in ${item.reverted_by}: ${item.reverted_because ?? 'no reason was given'}`,
      item.code_note,
      `A ${item.strength} match: ${item.why}${item.cited_by.length > 0 ? `. Cited by ${item.cited_by.join(', ')}` : ''}`,
    ),
  );
  return (
    paragraphs(
      memories.length > 0 && `Memory\n${memories.join('\n')}`,
      leads.length > 0 && `Earlier incidents\n${leads.join('\n')}`,
    ) || 'Nothing on the board resembles this.'
  );
}

export function renderInsights({ ranked_clusters, negative_memory }: Insights): string {
  const clusters = ranked_clusters.map((cluster) =>
    details(
      `${String(cluster.score).padStart(3)} ${cluster.title}  (${cluster.cluster_fingerprint})`,
      `${someOf(cluster.members, 12)}${cluster.affected_domains.length > 0 ? ` in ${someOf(cluster.affected_domains, 6)}` : ''}`,
      Object.entries(cluster.components)
        .map(([part, points]) => `${part.replace('_', ' ')} ${points}/${SCORE_PARTS[part as keyof typeof SCORE_PARTS]}`)
        .join(', '),
      ...Object.entries((cluster as { member_titles?: Row }).member_titles ?? {}).map(
        ([id, title]) => `${id} ${title}`,
      ),
      ...cluster.hypothesis_refs.map(
        ({ id, status, title, stale }) => `${id} (${status}${stale ? ', stale' : ''}) ${title}`,
      ),
    ),
  );
  const ruledOut = negative_memory.map(({ id, title, rejected_because }) =>
    details(`  ${id} ${title}`, `Because: ${rejected_because}`),
  );
  return paragraphs(
    clusters.join('\n') ||
      'Nothing recurs yet. Entries cluster when they share a pattern, link to each other, or share a rare file and wording.',
    ruledOut.length > 0 && `Ruled out\n${ruledOut.join('\n')}`,
  );
}

export function renderTrouble({ groups, total }: TroubleList): string {
  if (groups.length === 0) return 'No recurring trouble was found in git history.';
  const shown = groups.map(({ id, title, fixes, commits }) =>
    details(
      `  ${id}  ${title} (${fixes} fixes)`,
      ...commits.map((commit) => `${commit.id} ${commit.date} ${commit.title}`),
    ),
  );
  return paragraphs(
    `Recurring trouble in git history\n${shown.join('\n')}`,
    total > groups.length && `"engineering-board trouble" lists all ${total} groups.`,
    `To adopt a group as a pattern: engineering-board trouble ${groups[0]?.id}`,
  );
}

export function renderAdoption({ group, pattern_id, label, entries, applied }: Adoption): string {
  if (!entries) return `${group} is on the board already.`;
  const rows = entries.map(({ id = '', commit = '', title = '' }) => [id, commit, title]);
  return paragraphs(
    `${applied ? 'Adopted' : 'Would adopt'} ${group} as the pattern ${pattern_id}, ${label}:\n${table(rows, '  ')}`,
    applied && '"engineering-board insights" shows its cluster, ready for a hypothesis.',
  );
}

function renderStatus(board: BoardStatus): string {
  const list = (ids: string[], total: number): string =>
    (ids.join(', ') || 'none') + (total > ids.length ? ` and ${total - ids.length} more` : '');
  const open = Object.entries(board.open_counts).flatMap(([type, count]) => (count > 0 ? [plural(count, type)] : []));
  const rows = [
    ['Open', open.join(', ') || 'nothing'],
    ['In progress', list(board.in_progress, board.totals.in_progress)],
    ['Blocked', list(board.blocked, board.totals.blocked)],
    ['Ready', list(board.ready, board.totals.ready)],
    ['Inbox', plural(board.unpromoted_scratch, 'finding')],
    ...(board.claims ?? []).map(({ entry, holder, expires_at }) => [
      'Claimed',
      `${entry} by ${holder} until ${expires_at}`,
    ]),
    ...(board.needs_review ?? []).map(({ id, reason }) => ['Review', `${id}: ${reason}`]),
    ...board.dangling_blockers.map(({ entry, missing }) => [
      'Dangling',
      `${entry} waits for ${missing.join(', ')}, which does not exist`,
    ]),
  ];
  return `${board.project}\n${table(rows, '  ')}`;
}

function renderFinding(row: FindingRow): string {
  return details(
    `${row.disposition} ${row.entry_id ?? '-'}  ${row.type}: ${row.title}${row.affects ? ` (${row.affects})` : ''}  [${row.scratch_id}]`,
    row.reason,
    row.recurrence_of && `It repeats ${row.recurrence_of.join(', ')}, which is resolved.`,
    ...(row.possible_duplicates ?? []).map(({ id, title }) => `May be the same as ${id}: ${title}`),
    ...(row.suggested_patterns ?? []).map(({ label }) => `May have the pattern ${label}`),
  );
}

/** Readable forms of the results that people ask for most. Any other result is shown as an outline. */
export const RENDERERS: Record<string, (result: never) => string | undefined> = {
  board_context: (result: Context) => result.results && renderContext(result),
  board_insights: renderInsights,
  board_patterns: (result: TroubleList) => (result.groups ? renderTrouble(result) : renderPlanResult(result)),
  board_hypotheses: (result: { hypotheses?: Row[] }) =>
    result.hypotheses ? renderHypotheses(result.hypotheses) : renderPlanResult(result),
  board_outcomes: renderPlanResult,
  board_status: ({ boards }: { boards: BoardStatus[] }) =>
    paragraphs(...boards.map(renderStatus)) || 'There is no board here. Run "engineering-board setup".',
  board_list_entries: ({ entries }: { entries: Row[] }) => {
    const hasProjects = new Set(entries.map(({ project }) => project)).size > 1;
    const cells = ({ project, id, priority, status = 'open', title }: Row): string[] => [
      `${hasProjects ? `${project} ` : ''}${id}`,
      priority ?? '',
      status,
      title ?? '',
    ];
    return table(entries.map(cells)) || 'No entries match.';
  },
  board_get_entry: (result: Row & { same_id?: Row[] }) =>
    paragraphs(...[result, ...(result.same_id ?? [])].map(({ file, markdown }) => `${file}\n\n${markdown?.trimEnd()}`)),
  board_create_entry: ({ id, file }: Row) => `Created ${id}: ${file}`,
  board_remember: ({ id, file }: Row) => `Remembered as ${id}: ${file}`,
  board_update_entry: ({ id, changes }: { id: string; changes: string[] }) =>
    `${id}: ${changes.join('; ') || 'already as asked'}`,
  board_capture_finding: ({ scratch_file }: Row) =>
    `Captured in ${scratch_file}. "engineering-board promote" reviews the inbox.`,
  board_promote_findings: ({
    findings,
    results,
    remaining,
  }: {
    findings?: FindingRow[];
    results?: FindingRow[];
    remaining?: number;
  }) =>
    paragraphs(
      (findings ?? results ?? []).map(renderFinding).join('\n') || 'The inbox is empty.',
      Boolean(remaining) && `${remaining} more wait. Promote again for those.`,
    ),
  board_graph: ({ output, total }: Row) => `Wrote ${output}: ${plural(Number(total), 'entry', 'entries')}.`,
};
