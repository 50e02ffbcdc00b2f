/** A sentence of the answer, as written. */
export interface Sentence {
  text: string;
  start: number;
}

/** One line of prose, or several that were wrapped. */
export interface Passage {
  kind: 'heading' | 'item' | 'paragraph';
  /** A heading's level or a list item's indent. */
  depth: number;
  start: number;
  end: number;
}

const FENCE = /^\s*(?:[-*+] |\d+\. )?(`{3,}(?!.*`)|~{3,})/;
const NOT_OWN_PROSE = /^\s*(?:$|>|\||[-*_=]{3,}\s*$)/;
const HEADING_MARKER = /^(#{1,6}) +/;
const BOLD_LINE = /^\*\*[^*]{1,80}\*\*[:：]?\s*$/;
const BOLD_LINE_LEVEL = 7;
const ITEM_MARKER = /^(\s*)(?:[-*+•] +(?:\[ \] +)?|・|\d{1,3}(?:[.)] +|[、）]))/;
const CODE_INDENT = /^(?: {4}|\t)/;
const CODE_OR_SENTENCE_END = /`[^`\n]{1,200}`|(?<!\b(?:e\.g|i\.e|vs|etc))([.!?][*")]{0,3}(?=\s)|[。！？]\*{0,2})/g;
const CODE_OR_CLAUSE_BREAK = /`[^`]{1,200}`|([:;,] |[：；，、]| ?[—–]+ ?| - | \(|（| (?=but |so i |and i ))/gi;
export const ENDS_WITH_COLON = /[:：] ?$/;

/** The author's own prose: code blocks, block quotes and tables are left out. */
export function splitPassages(answer: string): Passage[] {
  const passages: Passage[] = [];
  let openFence: string | undefined;
  let end = -1;
  for (const line of answer.split('\n')) {
    const start = end + 1;
    end = start + line.length;
    const fence = FENCE.exec(line)?.[1];
    if (openFence) {
      if (fence?.startsWith(openFence)) openFence = undefined;
    } else if (fence) {
      openFence = fence;
    } else if (!NOT_OWN_PROSE.test(line)) {
      addLine(passages, line, start);
    }
  }
  return passages;
}

function addLine(passages: Passage[], line: string, start: number): void {
  const end = start + line.length;
  const previous = passages.at(-1);
  const heading = HEADING_MARKER.exec(line);
  const item = ITEM_MARKER.exec(line);
  if (heading)
    passages.push({ kind: 'heading', depth: heading[1]?.length ?? 1, start: start + heading[0].length, end });
  else if (BOLD_LINE.test(line)) passages.push({ kind: 'heading', depth: BOLD_LINE_LEVEL, start, end });
  else if (item) passages.push({ kind: 'item', depth: item[1]?.length ?? 0, start: start + item[0].length, end });
  else if (previous?.end === start - 1 && previous.kind !== 'heading') previous.end = end;
  else if (!CODE_INDENT.test(line)) passages.push({ kind: 'paragraph', depth: 0, start, end });
}

export function splitSentences(answer: string, passage: Passage): Sentence[] {
  return splitOutsideCode(answer.slice(passage.start, passage.end), CODE_OR_SENTENCE_END)
    .map(({ text, start }) => ({ text: text.trim(), start: passage.start + start + text.search(/\S/) }))
    .filter((sentence) => sentence.text);
}

export function splitClauses(sentence: string): string[] {
  return splitOutsideCode(sentence, CODE_OR_CLAUSE_BREAK).map((clause) => clause.text);
}

/** Splits after each match of the pattern's first group. Its other alternative steps over code spans. */
function splitOutsideCode(text: string, codeOrBreak: RegExp): Sentence[] {
  const breaks = [...text.matchAll(codeOrBreak)].filter((match) => match[1]);
  const starts = [0, ...breaks.map((match) => match.index + match[0].length)];
  return starts.map((start, index) => ({ text: text.slice(start, starts[index + 1]), start }));
}
