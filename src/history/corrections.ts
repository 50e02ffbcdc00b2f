import { unique } from '../common/collections.ts';
import { isStatement } from '../reading/code.ts';
import { stripLayout } from '../reading/line-marks.ts';

/** A small correction. Apart from `line`, it holds names and operators, and never a string or a number. */
export interface Correction {
  /** Equal for the same correction in another file. */
  key: string;
  /** The old and the new shape, for people. */
  before: string;
  after: string;
  /** Set when a call with a telling name gave way to this function, and little else changed. */
  newCall?: string;
  /** The line that was corrected, where a copy of it probably has the same fault. */
  line?: string;
}

const MOST_LINES = 6;
const LONGEST_LINE = 240;
const MOST_CHANGED_TOKENS = 6;

const TOKEN =
  /\/\/.*|#\s.*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`|\d[\w.]*|[A-Za-z_$][\w$]*(?:(?:\.|::|->)[A-Za-z_$][\w$]*)*|[=!]==?|[<>:]=|=>|&&|\|\||\?[?.]|[^\s;]/g;
const LITERAL = '…';
const KEYWORD =
  /^(?:if|elif|else|for|while|switch|catch|return|func|function|def|fn|const|let|var|new|typeof|await|async|not|and|or|is|in|null|nil|None|undefined|true|false|True|False)$/;
const NOTHING = /^(?:null|nil|None|undefined)$/;
const COMPARISON = /^(?:[=!]==?|is|not|!)$/;
const OPERATOR = /^(?:[=!]==?|[<>]=?|&&|\|\||\?[?.]|[!.]|await|not|and|or|is)$/;
/** A test that is turned round was wrong for its place, and may be right in any other. */
const INVERSION = /^(?: > !| > not|===? > !==?|!==? > ===?)$/;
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
  const newCall = isSwapOnly && isDistinct(before) ? shorten(after) : undefined;
  return { key, before: `${before}()`, after: `${after}()`, newCall };
}

/** Only operators changed, or a test for nothing came or went. */
function findSwappedOperator(old: readonly string[], fresh: readonly string[]): Correction | undefined {
  const [lost, gained] = [subtractTokens(old, fresh), subtractTokens(fresh, old)].map((tokens) =>
    tokens.filter((token) => !/^[(){},]$/.test(token)),
  ) as [string[], string[]];
  const changed = [...lost, ...gained];
  if (gained.length === 0 || changed.length > MOST_CHANGED_TOKENS) return undefined;
  if (!changed.every((token) => OPERATOR.test(token) || NOTHING.test(token))) return undefined;
  // One more argument or result is no test.
  if (lost.length === 0 && gained.every((token) => NOTHING.test(token))) return undefined;
  const [before, after] = [unique(lost).join(' '), unique(gained).join(' ')];
  const isTest = changed.every((token) => COMPARISON.test(token) || NOTHING.test(token));
  if (isTest && gained.some((token) => NOTHING.test(token)) && lost.every((token) => /^(?:!|not)$/.test(token))) {
    return { key: 'truthiness > test for nothing', before: 'a truthiness test', after };
  }
  return { key: `${before} > ${after}`, before: before || `no ${after}`, after };
}

/** The one line that changed, unless its names are so plain that a copy may mean something else. */
function findCorrectedLine(removed: readonly string[], added: readonly string[]): string | undefined {
  const kept = new Set(added.map(stripLayout));
  const [line, other] = removed.filter((text) => isStatement(text) && !kept.has(stripLayout(text)));
  return line && !other && splitCode([line]).some(isDistinct) ? line.trim() : undefined;
}

/** The correction that one hunk makes. Its lines come without git's `+` and `-`. */
export function findCorrection(removed: readonly string[], added: readonly string[]): Correction | undefined {
  const [old, fresh] = [removed, added].map((lines) => {
    const code = lines.filter(isStatement);
    return code.length > MOST_LINES || code.some((line) => line.length > LONGEST_LINE) ? [] : splitCode(code);
  }) as [string[], string[]];
  if (old.length === 0 || fresh.length === 0) return undefined;
  const ofOperator = findSwappedOperator(old, fresh);
  const correction = ofOperator ?? findSwappedCall(old, fresh);
  const isGeneral = ofOperator ? !INVERSION.test(ofOperator.key) : correction?.newCall;
  return correction && { ...correction, line: isGeneral ? findCorrectedLine(removed, added) : undefined };
}
