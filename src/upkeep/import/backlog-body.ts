import { splitLines } from '../../common/text.ts';
import { codeLines, parseFragment } from '../../records/markdown/blocks.ts';
import { formatComments, type Task } from './task.ts';

const MARKER = /^<!-- (SECTION:\w+|AC|DOD|COMMENTS):(BEGIN|END) -->\s*$/;
const COMMENT_HEAD = /^(?:author: *(.*)\n)?created: *(.*)\n---\n/m;

interface Run {
  /** The name in the markers around these lines. */
  marker?: string;
  lines: string[];
}

function splitRuns(body: string): Run[] {
  let run: Run = { lines: [] };
  const runs = [run];
  for (const line of splitLines(body)) {
    const [, marker, edge] = MARKER.exec(line) ?? [];
    const isEdge = run.marker ? marker === run.marker : edge === 'BEGIN';
    if (isEdge) {
      run = { marker: edge === 'BEGIN' ? marker : undefined, lines: [] };
      runs.push(run);
    } else if (!marker || run.marker) run.lines.push(line);
  }
  return runs;
}

function readComments(block: string): string {
  const [lead = '', ...parts] = block.split(COMMENT_HEAD);
  const comments = [];
  for (let at = 0; at < parts.length; at += 3) {
    comments.push({
      author: parts[at],
      time: parts[at + 1],
      body: parts[at + 2]?.trimEnd().replace(/(?:^|\n)---$/, ''),
    });
  }
  return lead + formatComments(comments);
}

/** A task file's sections. A heading between markers or in code belongs to the text around it. */
export function backlogSections(body: string): Task['sections'] {
  let current: string[] = [];
  const sections = new Map([
    ['Done when', []],
    ['Description', current],
  ]);
  for (const { marker, lines } of splitRuns(body)) {
    const text = lines.join('\n');
    if (marker) {
      current.push(marker === 'COMMENTS' ? readComments(text) : text);
      continue;
    }
    const code = /```|~~~/.test(text) ? codeLines(parseFragment(text)) : undefined;
    for (const [index, line] of lines.entries()) {
      const heading = code?.has(index + 1) ? undefined : /^##\s+(\S.*)/.exec(line)?.[1]?.trim();
      if (!heading) {
        current.push(line);
        continue;
      }
      const title = /^acceptance\scriteria\b/i.test(heading) ? 'Done when' : heading;
      current = sections.get(title) ?? [];
      sections.set(title, current);
    }
  }
  return [...sections].map(([title, lines]) => [title, lines.join('\n')]);
}
