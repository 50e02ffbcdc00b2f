import { judgeValue, type ValueKind } from './judge-value.ts';
import { findLabels, type LabelKind, type SecretLabel } from './labels.ts';
import type { Range } from './range.ts';

/**
 * How closely a value is tied to its label.
 * - `literal`: the syntax shows a stored value: `password = "x"`, `PASSWORD=x`, `user:x@host`.
 * - `direct`: it comes next: `token: x`, `--token x`, "the password is x".
 * - `stated`: a few words come between: "the password for staging is x".
 * - `nearby`: it is in the same sentence.
 */
type Tie = 'literal' | 'direct' | 'stated' | 'nearby';

/* The one rule: a value is a secret when its label, its tie to that label and its own look add up to enough. */
const LABEL_POINTS: Record<LabelKind, number> = { password: 2, credential: 1, hint: -1 };
const TIE_POINTS: Record<Tie, number> = { literal: 2, direct: 1, stated: 0, nearby: -1 };
const VALUE_POINTS: Record<ValueKind, number> = { random: 4, mixed: 2, words: 0, harmless: -Infinity };
const ENOUGH_POINTS = 4;

interface Candidate {
  range: Range;
  tie: Tie;
  isQuoted: boolean;
}

const LONGEST_JUDGED = 200;
const NEARBY_WORDS = 8;
const NEARBY_CHARACTERS = 160;

const CLOSERS = String.raw`[\\"'\x60*_\])”’」]{0,6}`;
const TYPE = String.raw`(?:\[\d*\]|:? [&*]?(?:'static )?[Ss]tr(?:ing)?\??(?= ?=))?`;
const OPERATOR = String.raw`(?::=|=>|->|<-|[=!]==?|[?+]=|:(?!:)|[=：＝>]|\| |[,(](?= ?\\*["']))`;
const VALUE_KEY = String.raw`(?:,?\s{1,20}["']?value["']? ?[:=])`;
/** All that can stand between a name and the value that it is given, in code, settings, markup or Markdown. */
const ASSIGNMENT = new RegExp(String.raw`${CLOSERS}(?:${VALUE_KEY}|${TYPE}[ \t]{0,40}${OPERATOR})(?:\*\*|__)?`, 'y');
const COPULA =
  /^(?:is|was|are|be|set|as|to|ist|lautet|est|es|é|è|это|(?:.{0,6}[是为為はがを]「?|[은는이가])|.{0,20}[:：=]|\*\*)$/i;
const SETS_A_VALUE = /\b(?:(?:re)?set|chang|updat|rotat|default|hard-?cod)/i;
const QUOTED = /(\\{0,7}["'`])((?:\\.|[^\n\\])*?)\1|[“‘「](.*?)[”’」]/y;
/** Quotes and scripts without spaces end a bare value, and so does the next pair of `a=1&b=2` or `a=1;b=2`. */
const BARE = /(?:(?![&;,] ?[A-Za-z][a-z][\w .-]{0,30}=[^=])[^\s"'`“”‘’|\0\u2e80-\ud7af\uff00-\uffef])+/y;
const WORD = /[^\s"'`“”‘’|\u2e80-\ud7af\uff00-\uffef]+|[\u2e80-\ud7af\uff00-\uffef]+/g;
const SENTENCE_END = /[.?](?=\s)|[。\0]|(?<![:*\s])\s*\n\s*\n/;

function matchAt(shape: RegExp, text: string, at: number): RegExpExecArray | null {
  shape.lastIndex = 0;
  return shape.exec(text.slice(at, at + LONGEST_JUDGED));
}

/** A word without the punctuation and markup around it. */
function trimRange(text: string, start: number, end: number): Range {
  const word = text.slice(start, end);
  const lead = /^(?:\*\*|\((?=\w))?/.exec(word)?.[0].length ?? 0;
  return [start + lead, start + word.replace(/(?:<\/\w.*|(?:\*\*|[.,;:?)\]}>\\]){1,8})$/, '').length];
}

function readValue(text: string, from: number): Omit<Candidate, 'tie'> | undefined {
  // Some languages put a letter before a string's quote.
  const at = from + (matchAt(/\s{0,40}(?:[bfru@](?=["']))?/y, text, from)?.[0].length ?? 0);
  const [quoted, quote = ' ', inner = ''] = matchAt(QUOTED, text, at) ?? [];
  if (quoted)
    return {
      range: [at + quote.length, at + (inner ? quote.length + inner.length : quoted.length - 1)],
      isQuoted: quote !== '`',
    };
  const start = at + (matchAt(/(?:\\{0,7}["'`])?/y, text, at)?.[0].length ?? 0);
  const bare = matchAt(BARE, text, start);
  return bare ? { range: trimRange(text, start, start + bare[0].length), isQuoted: false } : undefined;
}

/** The value of `-pVALUE`, `-p VALUE`, `-u user:VALUE` or `scheme://user:VALUE@host`. */
function findPositionalValue(text: string, { start, end }: SecretLabel): Candidate | undefined {
  if (text[start] !== '-') {
    // In `localhost:3000/?to=a@b.example` the colon leads to a port.
    const password = matchAt(/:(?!\d{1,5}[/?#])([^\s"'`]*?)@(?=[^\s@/]*(?:[\s/"'`]|$))/y, text, end)?.[1];
    return password ? { range: [end + 1, end + 1 + password.length], tie: 'literal', isQuoted: true } : undefined;
  }
  const value = readValue(text, /[:%=]/.test(text.charAt(end)) ? end + 1 : end);
  return value && { ...value, tie: /\s/.test(text.charAt(end)) && !value.isQuoted ? 'direct' : 'literal' };
}

function findAssignedValue(text: string, { start, end }: SecretLabel): Candidate | undefined {
  const operator = matchAt(ASSIGNMENT, text, end)?.[0];
  const value = operator && readValue(text, end + operator.length);
  if (!operator || !value) return undefined;
  const [valueStart, valueEnd] = value.range;
  const after = text.slice(valueEnd, valueEnd + 40);
  const isAdjacent = valueStart === end + operator.length;
  // `PASSWORD=x` and `<password>x</password>`, but not `connect(password=x, port=1)`.
  const isSetting = isAdjacent && /^"?[=>]$/.test(operator) && !/^[,)]/.test(after);
  // `password: x` alone on its line, but not "Reset password: x".
  const isOwnLine =
    /(?:^|\n)[\s>*+-]*$/.test(text.slice(Math.max(0, start - 40), start)) &&
    /^[^=]*:/.test(operator) &&
    !text.slice(end, valueStart).includes('\n') &&
    /^`?[ \t]*(?:#|[\r\n]|$)/.test(after);
  const isString = value.isQuoted && !operator.endsWith(',') && !/^["'][\w+]|^['"] \+ /.test(after);
  return { ...value, tie: isString || isSetting || isOwnLine ? 'literal' : 'direct' };
}

/** The words of the sentence that goes on at `from`. `isAtLabel` is false when a value has come between. */
function findValuesAfter(text: string, from: number, isAtLabel: boolean): Candidate[] {
  const [sentence = ''] = text.slice(from, from + NEARBY_CHARACTERS).split(SENTENCE_END, 1);
  const candidates: Candidate[] = [];
  let isNext = isAtLabel;
  let previous = { word: '', end: 0 };
  for (const { 0: word, index } of [...sentence.matchAll(WORD)].slice(0, NEARBY_WORDS)) {
    const gap = sentence.slice(previous.end, index);
    const followsCopula = COPULA.test(previous.word);
    const isQuoted = /["'“‘「]$/.test(gap || previous.word);
    isNext &&= !gap.includes('\n') && !/^[(,]/.test(word);
    let tie: Tie = followsCopula ? 'stated' : 'nearby';
    if (isNext) tie = followsCopula && isQuoted ? 'literal' : 'direct';
    // What touches the label, as in `token.go`, is part of its name.
    const range = index > 0 || /[^ -~]/.test(text.charAt(from - 1)) ? readValue(text, from + index)?.range : undefined;
    if (range) candidates.push({ range, tie, isQuoted });
    // "Set the token to x" gives its value, but "pass the token to x" does not.
    isNext &&=
      COPULA.test(word) && (word !== 'to' || SETS_A_VALUE.test(text.slice(Math.max(0, from - 60), from + index)));
    previous = { word, end: index + word.length };
  }
  return candidates;
}

/** For "x is the password". */
function findValuesBefore(text: string, { start }: SecretLabel): Candidate[] {
  const before = text.slice(Math.max(0, start - NEARBY_CHARACTERS), start);
  const sentence = before.split(/[.?]\s|[。\n\0]/).at(-1) ?? '';
  return [...sentence.matchAll(WORD)].slice(-NEARBY_WORDS / 2).map(({ 0: word, index }) => {
    const at = start - sentence.length + index;
    return { range: trimRange(text, at, at + word.length), tie: 'nearby', isQuoted: false };
  });
}

function findCandidates(text: string, label: SecretLabel): Candidate[] {
  const given = label.isPositional ? findPositionalValue(text, label) : findAssignedValue(text, label);
  if (label.isPositional || (given && label.kind === 'hint')) return given ? [given] : [];
  const after = findValuesAfter(text, given?.range[1] ?? label.end, !given);
  return given ? [given, ...after] : [...after, ...findValuesBefore(text, label)];
}

/** A value is judged by its start, and masked to its end. */
function extendToEnd(text: string, [start, end]: Range): Range {
  if (end - start < LONGEST_JUDGED - 10) return [start, end];
  BARE.lastIndex = end;
  return [start, end + (BARE.exec(text)?.[0].length ?? 0)];
}

/** The values that a label marks as secret, in prose, code, settings and commands. */
export function findLabelledValues(text: string): Range[] {
  const found: Range[] = [];
  for (const label of findLabels(text)) {
    const [lastStart = 0, lastEnd = 0] = found.at(-1) ?? [];
    if (label.end > lastStart && label.end <= lastEnd) continue;
    for (const { range, tie, isQuoted } of findCandidates(text, label)) {
      const points = LABEL_POINTS[label.kind] + TIE_POINTS[tie];
      if (points + VALUE_POINTS.random < ENOUGH_POINTS) continue;
      const kind = judgeValue(text.slice(...range), isQuoted);
      if (points + VALUE_POINTS[kind] >= ENOUGH_POINTS) found.push(extendToEnd(text, range));
    }
  }
  return found;
}
