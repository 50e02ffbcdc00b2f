import type { Context } from '../board/context.ts';
import type { BoardStatus } from '../board/status.ts';
import { plural } from '../records/text.ts';
import { renderHypotheses, renderPlanResult } from './plan-renderers.ts';
import { renderContext, renderInsights } from './recall-renderers.ts';
import { details, paragraphs, table } from './terminal.ts';
import { renderTrouble, type TroubleList } from './trouble-renderers.ts';

type Row = Record<string, string | undefined>;
type Labelled = { id?: string; label?: string; title?: string };
type FindingRow = Row & { possible_duplicates?: Labelled[]; suggested_patterns?: Labelled[]; recurrence_of?: string[] };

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
    ...(board.unmerged_work ?? []).map(({ entry, kind, place }) => [
      'Not merged',
      `${entry} is ${kind === 'step' ? 'a step further' : kind} ${place}`,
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
    row.priority_before !== undefined &&
      `It raises ${row.entry_id} from ${row.priority_before ?? 'no priority'} to ${row.priority}.`,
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
