import type { PlanResult } from '../../tools/operation.ts';
import type { ToolResult } from '../../tools/table.ts';
import type { Adoption } from '../../trouble/adopt.ts';
import type { TroubleSpot } from '../../trouble/spots.ts';
import { details, paragraphs, table } from '../terminal.ts';

export type TroubleList = Extract<ToolResult<'board_patterns'>, { groups: unknown }>;

export function renderSpots(spots: readonly TroubleSpot[]): string {
  if (spots.length === 0) return 'No recurring trouble was found in git history.';
  const shown = spots.map(({ id, title, why, fixes, commits, commits_omitted, unfixed }) =>
    details(
      `  ${id}  ${title} (${fixes} fixes)`,
      why,
      ...commits.map((commit) => `${commit.id} ${commit.date} ${commit.title}`),
      commits_omitted !== undefined && `and ${commits_omitted} earlier`,
      unfixed && `Still has a line that they corrected: ${unfixed.join(', ')}`,
    ),
  );
  return `Recurring trouble in git history\n${shown.join('\n')}`;
}

export function renderTrouble({ groups, total }: TroubleList): string {
  if (groups.length === 0) return renderSpots(groups);
  return paragraphs(
    renderSpots(groups),
    total > groups.length && `"engineering-board trouble" lists all ${total} groups.`,
    `To adopt a group as a pattern: engineering-board trouble ${groups[0]?.id}`,
  );
}

export function renderAdoption(adoption: PlanResult<Adoption>): string {
  if (!('entries' in adoption)) return `${adoption.group} is on the board already.`;
  const { group, pattern_id, label, entries, applied } = adoption;
  const rows = entries.map(({ id, commit, title }) => [id, commit, title]);
  return paragraphs(
    `${applied ? 'Adopted' : 'Would adopt'} ${group} as the pattern ${pattern_id}, ${label}:\n${table(rows, '  ')}`,
    applied && '"engineering-board insights" shows its cluster, ready for a hypothesis.',
  );
}
