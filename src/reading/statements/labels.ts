import { dropEmphasis, type Passage, type ProseLine, readPassage, readPassagesUnder, readProseLines } from './lines.ts';

/** What a text says after `Cause:`, `Ruled out:` and `Left unfixed:`. */
export type Labelled = Record<'cause' | 'ruledOut' | 'leftUnfixed', Passage[]>;

const NAMES = 'cause|ruled[ -]out|left[ -]unfixed';
const MARKS = '(?:[*_`]|</?(?:b|strong|em|i)>){0,4}';
const ANY_LABEL = new RegExp(`\\b_*(?:${NAMES})`, 'i');
/** "**Cause:** x", "✅ Cause — x", "| Cause | x |", and "Cause (likely): x" */
const AT_LINE_START = new RegExp(
  `^[^\\p{L}\\p{N}"'“(]{0,8}?${MARKS}(${NAMES})s?${MARKS}(?: \\([^()]{1,30}\\))?${MARKS}(?: ?[:：]| [—–|-] )`,
  'iu',
);
/** "Fixed. Cause: x" */
const AFTER_A_SENTENCE = new RegExp(`(?<=[.!;)] |[。！；])${MARKS}(Cause|Ruled out|Left unfixed)${MARKS}[:：]`, 'g');
/** "### Cause" */
const ALONE = new RegExp(`^[^\\p{L}\\p{N}]{0,8}(${NAMES})s?[*_\`]{0,3}$`, 'iu');
/** "None." says nothing, but "None was returned" is about Python. */
const SAYS_NOTHING =
  /^[(*_`]*(?:(?:none|nothing|no|n\/a|not applicable|unknown|unclear|tbd|not (?:yet )?(?:found|known|determined|identified)|无|没有|なし|特になし)(?: (?:else|yet|so far|found|known|needed|identified|new|of note|here|(?:in|from|for|related to) this\b.*))?[*_`]*(?:$|\s*[.,;:()。，；—–]| - )|[-—–.…]+$|<[^<>]*>\W*$)/i;

function toKey(name: string): keyof Labelled {
  if (/^c/i.test(name)) return 'cause';
  return /^r/i.test(name) ? 'ruledOut' : 'leftUnfixed';
}

/** The marks that a label opened and did not close before its colon, such as `**` in "**Cause:** x". */
function dropLabelMarks(label: string, value: string): string {
  const [opened = ''] = /[*_`]+(?=\p{L})/u.exec(label) ?? [];
  const closing = [...opened].reverse().join('');
  const rest = value.replace(/^<\/\w+>/, '').trim();
  if (!opened || /\p{L}[*_`]/u.test(label)) return rest;
  if (rest.startsWith(closing) && !/^\s/.test(value)) return rest.slice(closing.length);
  return rest.endsWith(closing) ? rest.slice(0, -closing.length) : rest;
}

function findLabels({ text, isHeading }: ProseLine): { name: string; label: string; start: number }[] {
  const first = AT_LINE_START.exec(text) ?? (isHeading || text.startsWith('**') ? ALONE.exec(text) : null);
  return [...(first ? [first] : []), ...text.matchAll(AFTER_A_SENTENCE)]
    .filter((match) => match === first || match.index >= (first?.[0].length ?? 0))
    .map(({ 0: label, 1: name = '', index: start }) => ({ name, label, start }));
}

/** Reads the three labels, with any Markdown around them and any language after them. Fenced code is not read. */
export function readLabels(source: string, given?: readonly ProseLine[]): Labelled {
  const labelled: Labelled = { cause: [], ruledOut: [], leftUnfixed: [] };
  const lines = given ?? (ANY_LABEL.test(source) ? readProseLines(source) : []);
  for (const [at, line] of lines.entries()) {
    const labels = findLabels(line);
    for (const [position, { name, label, start }] of labels.entries()) {
      const end = labels[position + 1]?.start;
      const value = dropLabelMarks(label, line.text.slice(start + label.length, end).replace(/ \|$/, '')).trim();
      const isLast = end === undefined;
      const own = isLast ? readPassage(source, lines, at, value) : { text: value, quote: line.text.slice(start, end) };
      const next = lines[at + 1];
      const isLeadIn = isLast && (!value || (/[:：]$/.test(value) && next?.isItem));
      const under = isLeadIn && next && findLabels(next).length === 0 ? readPassagesUnder(source, lines, at) : [];
      const key = toKey(name);
      const keepsOwn = value && (under.length === 0 || key === 'cause');
      for (const { text, quote } of [...(keepsOwn ? [own] : []), ...under]) {
        if (!SAYS_NOTHING.test(text)) labelled[key].push({ text: dropEmphasis(text), quote: quote.trim() });
      }
    }
  }
  return labelled;
}
