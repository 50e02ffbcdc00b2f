import { LIMITS } from '../../common/limits.ts';
import { plural } from '../../common/text.ts';
import type { DueRow } from '../../inbox/due/agenda.ts';
import type { Promotion, PromotionRow } from '../../inbox/promotion.ts';
import type { FixRow } from '../../inbox/sharing/share-fixes.ts';
import { shortHash } from '../../records/ids.ts';
import { details, paragraphs } from '../terminal.ts';

function renderFinding(row: PromotionRow): string {
  return details(
    `${row.disposition} ${row.entry_id ?? '-'}  ${row.type}: ${row.title}${row.affects ? ` (${row.affects})` : ''}  [${row.scratch_id}]`,
    row.reason,
    row.priority_before !== undefined &&
      `It raises ${row.entry_id} from ${row.priority_before ?? 'no priority'} to ${row.priority}.`,
    row.may_be_fixed_by && `May be fixed already, by ${row.may_be_fixed_by}. If so, discard it.`,
    row.recurrence_of && `It repeats ${row.recurrence_of.join(', ')}, which is resolved.`,
    ...(row.possible_duplicates ?? []).map(({ id, title }) => `May be the same as ${id}: ${title}`),
    ...(row.suggested_patterns ?? []).map(({ label }) => `May have the pattern ${label}`),
  );
}

function renderFix(row: FixRow): string {
  const { disposition, entry_id, status, files = [], commits = [] } = row;
  return details(
    `${disposition} ${entry_id ?? '-'}  ${status ? `${status}: ` : ''}${row.title}  [${row.id}]`,
    row.reason,
    row.symptom !== row.title && row.symptom && `Your words: ${row.symptom}`,
    row.error && `Error: ${row.error}`,
    Boolean(row.cause) && `Cause: ${row.cause}`,
    ...(row.ruled_out ?? []).map((deadEnd) => `Ruled out: ${deadEnd}`),
    row.check && `Check: ${row.check}`,
    files.length > 0 && `Files: ${files.join(', ')}`,
    commits.length > 0 && `Commits: ${commits.map(shortHash).join(', ')}`,
    ...(row.possible_duplicates ?? []).map(({ id, title }) => `May be the same as ${id}: ${title}`),
    ...(row.suggested_patterns ?? []).map(({ label }) => `May have the pattern ${label}`),
  );
}

function nameDue({ does, disposition, kind, id }: DueRow): string {
  return `${does ?? `${disposition} ${kind}`}  [${id}]`;
}

function renderDue(row: DueRow): string {
  return details(
    nameDue(row),
    row.why,
    row.reason,
    ...(row.members ?? []).map(({ id, title }) => `${id}: ${title}`),
    row.cause && `Proposed cause: ${row.cause}`,
    row.takeaway && `Takeaway: ${row.takeaway}`,
    ...(row.cautions ?? []),
  );
}

export const NOTHING_TO_PROMOTE = 'The inbox is empty.';

export function renderPromotion(result: Promotion): string {
  const { fixes, due = [], remaining, fixes_remaining, due_remaining, elsewhere = [] } = result;
  const isPreview = 'findings' in result;
  const list = (title: string, lines: string[]): string | false => lines.length > 0 && [title, ...lines].join('\n');
  const left = [
    remaining && plural(remaining, 'more finding'),
    fixes_remaining && plural(fixes_remaining, 'more fix', 'more fixes'),
    due_remaining && plural(due_remaining, 'more due item'),
  ].filter(Boolean);
  const text = paragraphs(
    (isPreview ? result.findings : result.results).map(renderFinding).join('\n'),
    list(
      isPreview
        ? 'Fixes. This text is private now, and a title is often your own words. Applying puts it on the board, which git tracks unless it is private:'
        : 'Fixes:',
      fixes.map(renderFix),
    ),
    list(isPreview ? 'Also due:' : 'Also:', due.map(isPreview ? renderDue : nameDue)),
    left.length > 0 &&
      `Still waiting: ${left.join(', ')}. Promote again for those${isPreview ? `, or add --limit ${LIMITS.page}` : ''}.`,
    list(
      'Findings also wait in other worktrees. Promote there:',
      elsewhere.map(({ root, findings }) => `  ${root}  ${plural(findings, 'finding')}`),
    ),
    isPreview &&
      fixes.length + due.length > 0 &&
      `To leave one out, add --decisions '{"scratch_id":"<id>","later":true}'. With "discard" it goes for good.`,
  );
  return text || NOTHING_TO_PROMOTE;
}
