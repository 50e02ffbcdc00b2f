import type { Nodes, Root, RootContent } from 'mdast';

type Parse = (text: string) => Root;

/** The parser's time is quadratic in lines, so it gets at most this many non-blank lines at once. */
const WINDOW_LINES = 200;
const MOST_OPENER_CHARACTERS = 200;
/** The parser recurses into nested lists and quotes, so a line nested past 32 marks and spaces is made plain text. */
const DEEP_NESTING = /(?<=^|[\r\n])((?:[ \t>]|[-+*][ \t]|\d{1,9}[.)][ \t]){32}[ \t]*)\S/g;

const getFirstLine = (node: Nodes): number => (node.position?.start.line ?? 1) - 1;

/** Some lines of a document. `opener` is the first line of a long block that they continue. */
interface Window {
  opener?: number;
  from: number;
  to: number;
}

/** A document's lines, with their endings, and the offset of each. */
interface Lines {
  texts: string[];
  offsets: number[];
}

function indexLines(text: string): Lines {
  const matches = [...text.matchAll(/[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+/g)];
  return { texts: matches.map(([line]) => line), offsets: matches.map(({ index }) => index) };
}

function windowEnd({ texts }: Lines, from: number): number {
  let end = from;
  for (let left = WINDOW_LINES; left > 0 && end < texts.length; end++) if (/[^ \t\r\n]/.test(texts[end] ?? '')) left--;
  return end;
}

/** The window's blocks, with the positions that they have in the document. */
function parseWindow({ texts, offsets }: Lines, { opener, from, to }: Window, parse: Parse): RootContent[] {
  const lead =
    opener === undefined ? '' : `${texts[opener]?.slice(0, MOST_OPENER_CHARACTERS).replace(/[\r\n]/g, '')}\n`;
  const moved = ({ line, column, offset = 0 }: NonNullable<Nodes['position']>['start']) =>
    opener !== undefined && line === 1
      ? { line: opener + 1, column, offset: (offsets[opener] ?? 0) + offset }
      : { line: from + line - (lead ? 1 : 0), column, offset: (offsets[from] ?? 0) + offset - lead.length };
  const move = (node: Nodes): void => {
    if (node.position) node.position = { start: moved(node.position.start), end: moved(node.position.end) };
    if ('children' in node) node.children.forEach(move);
  };
  // The parser drops a leading BOM, which would shift every offset.
  const { children } = parse((lead + texts.slice(from, to).join('')).replace(/^\uFEFF/, 'x'));
  children.forEach(move);
  return children;
}

/**
 * Parses a window of lines at a time, so that the time is linear. A window's last block or list item may be cut off, so
 * the next window parses it again. A block longer than a window is continued by repeating its first line, which keeps
 * its extent but loses the nodes nested in its middle.
 */
export function parseInWindows(text: string, parse: Parse): RootContent[] {
  const lines = indexLines(text.replace(DEEP_NESTING, '$1x'));
  const blocks: RootContent[] = [];
  // The parser is slow even on blank lines, such as those that stand for a record's frontmatter.
  const first = Math.max(
    0,
    lines.texts.findIndex((line) => /[^ \r\n]/.test(line)),
  );
  let window: Window = { from: first, to: windowEnd(lines, first) };
  let isInList = false;
  for (;;) {
    for (const [index, block] of parseWindow(lines, window, parse).entries()) {
      const previous = blocks.at(-1);
      if (index === 0 && isInList && previous?.type === 'list' && block.type === 'list') {
        previous.children.push(...block.children);
        if (previous.position && block.position) previous.position.end = block.position.end;
      } else blocks.push(block);
    }
    const last = blocks.at(-1);
    if (!last || window.to === lines.texts.length) return blocks;
    isInList = last.type === 'list' && last.children.length > 1;
    const start = getFirstLine((isInList && last.type === 'list' ? last.children : blocks).pop() ?? last);
    const fillsWindow = windowEnd(lines, start) <= window.to;
    const from = fillsWindow ? window.to - 1 : start;
    window = { opener: fillsWindow ? start : undefined, from, to: windowEnd(lines, from) };
  }
}
