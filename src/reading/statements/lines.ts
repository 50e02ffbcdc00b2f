/** A line of prose in an answer or a commit message. */
export interface ProseLine {
  /** As written, without its line ending. */
  raw: string;
  /** Without the marks that open a heading, a list item or a quote. */
  text: string;
  start: number;
  indent: number;
  isHeading: boolean;
  isItem: boolean;
  isQuote: boolean;
  /** What lies between it and the line of prose before it. */
  gap: 'none' | 'blank' | 'code';
}

const FENCE = /^[\s>]{0,12}(`{3,}|~{3,})(.*)$/;
const OPENING = /^([ \t]*)((?:> ?){0,4})[ \t]*(?:(#{1,6})[ \t]+|([-*+•]|\d{1,3}[.)])[ \t]+(?:\[[ x]\] )?)?/;
const RULE = /^[-*_=|: ]{3,}$/;
const SENTENCE_END = /(?<=[.!?]["')*]{0,3})(?<!\b(?:e\.g|i\.e|vs|etc)\.)\s+(?![a-z])|(?<=[。！？])/;

/** The lines outside fenced code that hold any text. */
export function readProseLines(text: string): ProseLine[] {
  const lines: ProseLine[] = [];
  let openFence: string | undefined;
  let gap: ProseLine['gap'] = 'blank';
  for (const { 1: raw = '', index: start } of text.matchAll(/([^\r\n]*)(?:\r\n|\r|\n|$)/g)) {
    const [, fence, afterFence = ''] = FENCE.exec(raw) ?? [];
    if (openFence) {
      if (fence?.startsWith(openFence) && !afterFence.trim()) openFence = undefined;
    } else if (fence && !afterFence.includes('`')) {
      openFence = fence;
      gap = 'code';
    } else {
      const [opening = '', indent = '', quote, heading, bullet] = OPENING.exec(raw) ?? [];
      const rest = raw.slice(opening.length).trim();
      if (!rest || RULE.test(rest)) {
        if (gap === 'none') gap = 'blank';
        continue;
      }
      const kind = { isHeading: Boolean(heading), isItem: Boolean(bullet), isQuote: Boolean(quote) };
      lines.push({ raw, text: rest, start, indent: indent.length, ...kind, gap });
      gap = 'none';
    }
  }
  return lines;
}

export function splitSentences(text: string): string[] {
  return text.split(SENTENCE_END).filter((sentence) => sentence.trim());
}

export function dropEmphasis(text: string): string {
  return text.replaceAll('**', '').trim();
}

const LEAST_WRAPPED_LENGTH = 50;
const OPENS_WITH_A_LABEL = /^[*_]{0,2}\p{Lu}[\p{L} -]{1,24}[*_]{0,2}[:：]/u;

/** Whether `next` goes on with the sentence of `line`, as in a commit message that was wrapped. */
function continues(line: ProseLine, next: ProseLine): boolean {
  if (next.gap !== 'none' || next.isItem || next.isHeading || OPENS_WITH_A_LABEL.test(next.text)) return false;
  if (next.indent > line.indent) return true;
  return !/[.!?。！？|]$/.test(line.text) && (line.raw.length >= LEAST_WRAPPED_LENGTH || /^\p{Ll}/u.test(next.text));
}

/** One statement, with the part of the source that it came from. */
export interface Passage {
  text: string;
  quote: string;
}

/** `opening`, which is the end of line `at`, with the lines that continue it. `next` is the first line after them. */
export function readPassage(
  source: string,
  lines: readonly ProseLine[],
  at: number,
  opening = lines[at]?.text ?? '',
): Passage & { next: number } {
  const parts = [opening];
  let [last, next] = [lines[at] as ProseLine, at + 1];
  for (let line = lines[next]; line && continues(last, line); line = lines[++next]) {
    parts.push(line.text);
    last = line;
  }
  const quote = source.slice(lines[at]?.start, last.start + last.raw.length).trim();
  return { text: parts.join(' '), quote, next };
}

/** What follows a heading or a lead-in on line `at`: each item of a list, or else one paragraph. */
export function readPassagesUnder(source: string, lines: readonly ProseLine[], at: number): Passage[] {
  const [lead, first] = [lines[at] as ProseLine, lines[at + 1]];
  if (!first || first.isHeading) return [];
  if (!first.isItem) return [readPassage(source, lines, at + 1)];
  if (lead.isItem && first.indent <= lead.indent) return [];
  const items: Passage[] = [];
  for (let next = at + 1, line = lines[next]; line; line = lines[++next]) {
    if (line.indent > first.indent) continue;
    if (!line.isItem || line.indent < first.indent) break;
    const { next: after, ...item } = readPassage(source, lines, next);
    items.push(item);
    next = after - 1;
  }
  return items;
}
