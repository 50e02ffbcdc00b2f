import type { VNode } from 'preact';
import { plural } from '../../../common/text.ts';
import type { PageHunk } from '../../model.ts';

const LOOKS: Record<string, string> = { '+': 'added', '-': 'removed' };

/** Without the indent that all of the lines have. */
function outdent(lines: readonly string[]): string[] {
  const indents = lines.map((line) => line.slice(1).search(/\S/)).filter((indent) => indent >= 0);
  const shared = indents.length > 0 ? Math.min(...indents) : 0;
  return lines.map((line) => `${line[0]} ${line.slice(1 + shared)}`);
}

export function HunkFigure({ hunk, most }: { hunk: PageHunk; most?: number }): VNode {
  const lines = outdent(hunk.lines.slice(0, most));
  const left = hunk.linesLeft + hunk.lines.length - lines.length;
  return (
    <figure class="hunk">
      <figcaption>
        {hunk.path} <span class="aside">{hunk.within}</span>
      </figcaption>
      <pre>
        {lines.map((line, index) => (
          <span key={index} class={LOOKS[line.charAt(0)]}>
            {line}
          </span>
        ))}
        {left > 0 && <span class="aside">… {plural(left, 'more line')}</span>}
      </pre>
    </figure>
  );
}
