import { extname } from 'node:path';
import { unique } from '../common/collections.ts';
import { isSourceFile } from '../common/file-kinds.ts';
import { isStatement } from '../reading/code.ts';
import type { Checkout } from '../store/checkout.ts';
import { gitIfAble } from '../store/git/run.ts';

/** The shape of a small correction. It holds names and operators, and never a string or a number. */
export interface Correction {
  /** Equal for the same correction in another file. */
  key: string;
  /** The old and the new shape, for people. */
  before: string;
  after: string;
  /** The tokens by which other code shows the old shape. Empty when they would match unrelated code. */
  sought: string[];
}

export interface Place {
  path: string;
  line: number;
}

const MOST_LINES = 6;
const LONGEST_LINE = 240;
const MOST_CHANGED_TOKENS = 6;
const MOST_PLACES = 5;
/** A shape that is used more often than this is the normal way to write it. */
const MOST_USES = 8;

const TOKEN =
  /\/\/.*|#\s.*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`|\d[\w.]*|[A-Za-z_$][\w$]*(?:(?:\.|::|->)[A-Za-z_$][\w$]*)*|[=!]==?|[<>:]=|=>|&&|\|\||\?[?.]|[^\s;]/g;
const LITERAL = '…';
const KEYWORD =
  /^(?:if|elif|else|for|while|switch|catch|return|func|function|def|fn|const|let|var|new|typeof|await|async|not|and|or|is|in|null|nil|None|undefined|true|false|True|False)$/;
const NOTHING = /^(?:null|nil|None|undefined)$/;
const COMPARISON = /^(?:[=!]==?|is|not|!)$/;
const OPERATOR = /^(?:[=!]==?|[<>]=?|&&|\|\||\?[?.]|[!.]|await|not|and|or|is)$/;
const DEFINING = /^(?:func|function|def|fn|class)$/;

const isName = (token = ''): boolean => /^[A-Za-z_$]/.test(token) && !KEYWORD.test(token);
const splitName = (name: string): string[] => name.split(/\.|::|->/);
/** A name of one plain word, such as `value`, means something else in each function. */
const isDistinct = (name: string): boolean => /[a-z][A-Z]|[A-Za-z][_.:>][A-Za-z:]/.test(name);

function splitCode(lines: readonly string[]): string[] {
  return lines
    .filter(isStatement)
    .flatMap((line) => line.match(TOKEN) ?? [])
    .filter((token) => !/^(?:\/\/|#\s)/.test(token))
    .map((token) => (/^(?:\d|["'`].)/.test(token) ? LITERAL : token));
}

/** What `tokens` has more of than `others`. */
function subtractTokens(tokens: readonly string[], others: readonly string[]): string[] {
  const rest = [...others];
  return tokens.filter((token) => !rest.includes(token) || !rest.splice(rest.indexOf(token), 1));
}

function listCalls(tokens: readonly string[]): string[] {
  return unique(tokens.filter((token, at) => isName(token) && tokens[at + 1] === '('));
}

/** One call gave way to another. What they are called on differs from file to file, so the key leaves it out. */
function findSwappedCall(old: readonly string[], fresh: readonly string[]): Correction | undefined {
  if ([...old, ...fresh].some((token) => DEFINING.test(token))) return undefined;
  const shorten = (name: string): string => splitName(name).at(-1) ?? name;
  const findLost = (from: readonly string[], to: readonly string[]): string[] =>
    listCalls(from).filter((name) => !listCalls(to).map(shorten).includes(shorten(name)));
  const [[before, ...otherLost], [after, ...otherGained]] = [findLost(old, fresh), findLost(fresh, old)];
  if (!before || !after || otherLost.length + otherGained.length > 0) return undefined;
  // With another first argument, the new call does another job.
  if (old[old.indexOf(before) + 2] !== fresh[fresh.indexOf(after) + 2]) return undefined;
  const isSwapOnly = subtractTokens(old, fresh).length + subtractTokens(fresh, old).length <= MOST_CHANGED_TOKENS;
  const key = `${shorten(before)}() > ${shorten(after)}()`;
  return {
    key,
    before: `${before}()`,
    after: `${after}()`,
    sought: isSwapOnly && isDistinct(before) ? [before, '('] : [],
  };
}

/** The old tokens from one before the name that the change is about to one after the change. */
function findSubject(old: readonly string[], fresh: readonly string[]): string[] {
  const start = old.findIndex((token, at) => token !== fresh[at]);
  const first = start < 0 ? old.length : start;
  const subject = [first - 1, first, first + 1].find((at) => isName(old[at])) ?? -1;
  if (!isDistinct(old[subject] ?? '') || subject < 1) return [];
  return old.slice(subject - 1, subject + 2);
}

/** Only operators changed, or a test for nothing came or went. */
function findSwappedOperator(old: readonly string[], fresh: readonly string[]): Correction | undefined {
  const [lost, gained] = [subtractTokens(old, fresh), subtractTokens(fresh, old)].map((tokens) =>
    tokens.filter((token) => !/^[(){},]$/.test(token)),
  ) as [string[], string[]];
  const changed = [...lost, ...gained];
  if (gained.length === 0 || changed.length > MOST_CHANGED_TOKENS) return undefined;
  if (!changed.every((token) => OPERATOR.test(token) || NOTHING.test(token))) return undefined;
  const sought = findSubject(old, fresh);
  const [before, after] = [unique(lost).join(' '), unique(gained).join(' ')];
  const isTest = changed.every((token) => COMPARISON.test(token) || NOTHING.test(token));
  if (isTest && gained.some((token) => NOTHING.test(token)) && lost.every((token) => /^(?:!|not)$/.test(token))) {
    return { key: 'truthiness > test for nothing', before: 'a truthiness test', after, sought };
  }
  return { key: `${before} > ${after}`, before: before || `no ${after}`, after, sought };
}

/** The correction that one hunk makes. Its lines come without git's `+` and `-`. */
export function findCorrection(removed: readonly string[], added: readonly string[]): Correction | undefined {
  const [old, fresh] = [removed, added].map((lines) => {
    const code = lines.filter(isStatement);
    return code.length > MOST_LINES || code.some((line) => line.length > LONGEST_LINE) ? [] : splitCode(code);
  }) as [string[], string[]];
  if (old.length === 0 || fresh.length === 0) return undefined;
  return findSwappedOperator(old, fresh) ?? findSwappedCall(old, fresh);
}

/** A few places in today's source that still have the old shape. `beside` keeps them to one file's language. */
export async function findUncorrected(checkout: Checkout, { sought }: Correction, beside?: string): Promise<Place[]> {
  const name = sought.find(isName);
  if (!name) return [];
  const grep = ['grep', '-z', '-n', '-I', '-F', '-w', '--no-color', '--no-column', '--no-full-name', '-e', name];
  const output = await gitIfAble(checkout, [...grep, '--', beside ? `*${extname(beside)}` : '.']);
  const places = (output ?? '').split('\n').flatMap((row): Place[] => {
    const [path = '', line, text = ''] = row.split('\0');
    const tokens = isSourceFile(path) && text.length <= LONGEST_LINE ? splitCode([text]) : [];
    const hasShape = tokens.some((_, at) => sought.every((token, offset) => tokens[at + offset] === token));
    return hasShape && !tokens.some((token) => DEFINING.test(token)) ? [{ path, line: Number(line) }] : [];
  });
  return places.length > MOST_USES ? [] : places.slice(0, MOST_PLACES);
}
