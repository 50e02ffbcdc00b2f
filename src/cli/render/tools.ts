import { plural } from '../../common/text.ts';
import type { FixMark } from '../../entries/list-entries.ts';
import type { ToolName, ToolResult } from '../../tools/table.ts';
import type { BoardStatus } from '../../upkeep/status.ts';
import { details, paragraphs, table } from '../terminal.ts';
import { renderHypotheses, renderPlanResult } from './plans.ts';
import { renderPromotion } from './promotion.ts';
import { renderCommit, renderContext, renderInsights } from './recall.ts';
import { renderTrouble } from './trouble.ts';

const HOW_TO_SETTLE = 'Resolve it, or set its status to open if it is not fixed.';

function describeFixMark({ fixed_by, probably_fixed_by }: FixMark): string | undefined {
  if (fixed_by) return `commit ${fixed_by} says that it fixes this`;
  return probably_fixed_by && `probably fixed by commit ${probably_fixed_by}`;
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
    ...(board.unmerged_work ?? []).map(({ entry, kind, place }) => [
      'Not merged',
      `${entry} is ${kind === 'step' ? 'a step further' : kind} ${place}`,
    ]),
    ...(board.fixed_by_commits ?? []).map(({ entry, commit }) => [
      'Fixed',
      `${entry}, says commit ${commit}. ${HOW_TO_SETTLE}`,
    ]),
    ...(board.needs_review ?? []).map(({ id, reason }) => ['Review', `${id}: ${reason}`]),
    ...board.dangling_blockers.map(({ entry, missing }) => [
      'Dangling',
      `${entry} waits for ${missing.join(', ')}, which does not exist`,
    ]),
  ];
  return `${board.project}\n${table(rows, '  ')}`;
}

/** Readable forms of the results that people ask for most. Any other result is shown as an outline. */
export const RENDERERS: { [Name in ToolName]?: (result: ToolResult<Name>) => string | undefined } = {
  board_context: (result) => ('results' in result ? renderContext(result) : undefined),
  board_insights: renderInsights,
  board_patterns: (result) => ('groups' in result ? renderTrouble(result) : renderPlanResult(result)),
  board_hypotheses: (result) =>
    'hypotheses' in result ? renderHypotheses(result.hypotheses) : renderPlanResult(result),
  board_outcomes: renderPlanResult,
  board_status: ({ boards, unpromoted_fixes }) =>
    paragraphs(
      ...boards.map(renderStatus),
      unpromoted_fixes !== undefined &&
        `${plural(unpromoted_fixes, 'fix is', 'fixes are')} kept in this clone only. "engineering-board promote" shares fixes with the team.`,
    ) || 'There is no board here. Run "engineering-board setup".',
  board_list_entries: ({ entries, unreviewed = [], unreviewed_omitted, fixed_by_commits = [] }) => {
    const hasProjects = new Set(entries.map(({ project }) => project)).size > 1;
    const rows = entries.map(({ project, id, priority = '', status = 'open', title = '', ...marks }) => [
      hasProjects ? `${project} ${id}` : id,
      priority,
      status,
      describeFixMark(marks) ? `${title} (${describeFixMark(marks)})` : title,
    ]);
    const notes = unreviewed.map((note) =>
      details(
        `${note.id}  unreviewed ${note.kind}: ${note.title}`,
        'cause' in note && note.cause && `Cause: ${note.cause}`,
      ),
    );
    const more = Boolean(unreviewed_omitted) && `${unreviewed_omitted} more unreviewed notes match.`;
    const leftOut = fixed_by_commits.map(
      ({ entry, commit }) => `${entry} is not ready: commit ${commit} says that it fixes it.`,
    );
    return paragraphs(paragraphs(table(rows), notes.join('\n'), more) || 'No entries match.', leftOut.join('\n'));
  },
  board_get_entry: (result) => {
    if ('diff' in result) return renderCommit(result);
    return 'markdown' in result
      ? paragraphs(
          ...[result, ...(result.same_id ?? [])].map(({ file, markdown }) => `${file}\n\n${markdown.trimEnd()}`),
          describeFixMark(result) && `Note: ${describeFixMark(result)}. ${HOW_TO_SETTLE}`,
        )
      : undefined;
  },
  board_create_entry: ({ id, file }) => `Created ${id}: ${file}`,
  board_forget: ({ id, kind }) => (kind === 'learning' ? `Retired ${id}.` : `Forgot the ${kind} ${id}.`),
  board_remember: ({ id, file, replaced, resembles }) =>
    paragraphs(
      `Remembered as ${id}: ${file}`,
      replaced && `${replaced} is retired.`,
      resembles &&
        `It resembles ${resembles.id}: ${resembles.title}\nTo retire that one, repeat this with --replaces ${resembles.id}.`,
    ),
  board_update_entry: ({ id, changes }) => `${id}: ${changes.join('; ') || 'already as asked'}`,
  board_capture_finding: ({ scratch_file }) =>
    `Captured in ${scratch_file}. "engineering-board promote" reviews the inbox.`,
  board_promote_findings: renderPromotion,
  board_graph: ({ output, total }) => `Wrote ${output}: ${plural(total, 'entry', 'entries')}.`,
};
