import type { VNode } from 'preact';
import { indexBy } from '../../common/collections.ts';
import { plural } from '../../common/text.ts';
import { isBreakage } from '../../records/kinds.ts';
import type { PageRecord } from '../model.ts';

const [WIDTH, MARGIN, SLOT, TALLEST] = [372, 6, 10, 30];

/** The incidents that were found after one of the cluster's fixes, or that name an entry that they repeat. */
export function returnsAmong(members: PageRecord[]): Set<PageRecord> {
  const incidents = members.filter(isBreakage);
  const [firstFix] = incidents.flatMap(({ fixedOn }) => fixedOn ?? []).sort();
  return new Set(
    incidents.filter(({ isRecurrence, discovered = '' }) => isRecurrence || (firstFix && discovered > firstFix)),
  );
}

/** Marks that fall in one slot are stacked, and a tall stack closes up into a bar. */
function stackMarks(members: PageRecord[], toX: (member: PageRecord) => number) {
  const stacks = [...indexBy(members, (member) => [toX(member)])];
  const levels = Math.max(1, ...stacks.map(([, stack]) => stack.length)) - 1;
  const gap = Math.min(SLOT, TALLEST / levels);
  const marks = stacks.flatMap(([x, stack]) => stack.map((member, level) => ({ member, x, rise: level * gap })));
  return { marks, height: levels * gap };
}

/** Incidents above the line and fixes below it. */
export function Timeline({ members }: { members: PageRecord[] }): VNode | null {
  const dates = members.flatMap(({ discovered, fixedOn }) => [discovered ?? [], fixedOn ?? []].flat()).sort();
  const [first, last] = [dates[0], dates.at(-1)];
  if (!first || !last) return null;
  const toX = (date = ''): number => {
    const share = first === last ? 0 : (Date.parse(date) - Date.parse(first)) / (Date.parse(last) - Date.parse(first));
    return MARGIN + Math.round((share * (WIDTH - 2 * MARGIN)) / SLOT) * SLOT;
  };
  const returns = returnsAmong(members);
  const incidents = stackMarks(
    members.filter(({ discovered }) => discovered),
    ({ discovered }) => toX(discovered),
  );
  const fixes = stackMarks(
    members.filter(({ fixedOn }) => fixedOn),
    ({ fixedOn }) => toX(fixedOn),
  );
  const fixed = members.filter(({ isFixed }) => isFixed).length;
  const undated = fixed - fixes.marks.length;
  const line = incidents.height + 14;
  const height = line + (fixes.marks.length > 0 ? fixes.height + 15 : 3);
  const firstFix = Math.min(...fixes.marks.map(({ x }) => x));
  return (
    <figure class="timeline">
      <svg viewBox={`0 0 ${WIDTH} ${height}`} role="img" aria-label={`Incidents and fixes from ${first} to ${last}`}>
        <path class="axis" d={`M0 ${line}H${WIDTH}`} />
        {fixes.marks.length > 0 && <path class="axis since-fix" d={`M${firstFix} ${line}H${WIDTH}`} />}
        {incidents.marks.map(({ member, x, rise }) => (
          <circle key={member.key} class={returns.has(member) ? 'returned' : 'found'} cx={x} cy={line - 8 - rise} r="4">
            <title>{`${member.id} found ${member.discovered}: ${member.title}`}</title>
          </circle>
        ))}
        {fixes.marks.map(({ member, x, rise }) => (
          <path key={member.key} class="fixed" d={`M${x} ${line + 4 + rise}l4.5 8h-9z`}>
            <title>{`${member.id} fixed ${member.fixedOn}`}</title>
          </path>
        ))}
      </svg>
      <figcaption>
        <time>{first}</time>
        <time>{last !== first && last}</time>
        <span class="key">
          <span class="found">{plural(members.length, 'incident')}</span>
          {fixed > 0 && (
            <span class="fixed">
              {fixed} fixed{undated > 0 && ` (${undated} undated)`}
            </span>
          )}
          {returns.size > 0 && <span class="returned">{returns.size} came after a fix</span>}
        </span>
      </figcaption>
    </figure>
  );
}
