import type { ComponentChildren, VNode } from 'preact';
import { indexBy } from '../../common/collections.ts';

export interface Happening {
  date: string;
  look: 'found' | 'returned' | 'fixed';
  title: string;
}

const [WIDTH, MARGIN, SLOT, TALLEST] = [372, 6, 10, 30];

/** Marks that fall in one slot are stacked, and a tall stack closes up into a bar. */
function stackMarks(happenings: Happening[], toX: (date: string) => number) {
  const stacks = [...indexBy(happenings, ({ date }) => [toX(date)])];
  const levels = Math.max(1, ...stacks.map(([, stack]) => stack.length)) - 1;
  const gap = Math.min(SLOT, TALLEST / levels);
  const marks = stacks.flatMap(([x, stack]) => stack.map((mark, level) => ({ ...mark, x, rise: level * gap })));
  return { marks, height: marks.length > 0 ? levels * gap + 14 : 2 };
}

/** Incidents above the line and fixes below it. The children are its key. */
export function Timeline({
  happenings,
  children,
}: {
  happenings: Happening[];
  children: ComponentChildren;
}): VNode | null {
  const dates = happenings.map(({ date }) => date).sort();
  const [first, last] = [dates[0], dates.at(-1)];
  if (!first || !last) return null;
  const toX = (date: string): number => {
    const share = first === last ? 0 : (Date.parse(date) - Date.parse(first)) / (Date.parse(last) - Date.parse(first));
    return MARGIN + Math.round((share * (WIDTH - 2 * MARGIN)) / SLOT) * SLOT;
  };
  const incidents = stackMarks(
    happenings.filter(({ look }) => look !== 'fixed'),
    toX,
  );
  const fixes = stackMarks(
    happenings.filter(({ look }) => look === 'fixed'),
    toX,
  );
  const line = incidents.height;
  const firstFix = Math.min(...fixes.marks.map(({ x }) => x));
  return (
    <figure class="timeline">
      <svg
        viewBox={`0 0 ${WIDTH} ${line + fixes.height + 1}`}
        role="img"
        aria-label={`Timeline from ${first} to ${last}`}
      >
        <path class="axis" d={`M0 ${line}H${WIDTH}`} />
        {fixes.marks.length > 0 && <path class="axis since-fix" d={`M${firstFix} ${line}H${WIDTH}`} />}
        {incidents.marks.map(({ title, look, x, rise }) => (
          <circle key={title} class={look} cx={x} cy={line - 8 - rise} r="4">
            <title>{title}</title>
          </circle>
        ))}
        {fixes.marks.map(({ title, x, rise }) => (
          <path key={title} class="fixed" d={`M${x} ${line + 4 + rise}l4.5 8h-9z`}>
            <title>{title}</title>
          </path>
        ))}
      </svg>
      <figcaption>
        <time>{first}</time>
        <time>{last !== first && last}</time>
        <span class="key">{children}</span>
      </figcaption>
    </figure>
  );
}
