import { stripVTControlCharacters } from 'node:util';
import { unique } from '../common/collections.ts';
import { fingerprint } from '../common/digest.ts';
import { clip, oneLine } from '../common/text.ts';
import { classifyOutputLine, isShellSlip, type LineKind, type OutputLine } from './output-lines.ts';
import { isReadingCommand, listCommands, nameProgram } from './shell-command.ts';

export interface Failure {
  /** Up to four short lines that are this failure's own. Empty when the output has only boilerplate. */
  signature: string[];
  /** False for compile, lint and format errors and for bare boilerplate, with which memory cannot help. */
  isSpecific: boolean;
  /** Equal when the same failure returns on another day or in another worktree. */
  key: string;
}

export interface CommandResult {
  command: string;
  output: string;
  /** The host reported a non-zero exit. Codex never does, and a pipe hides one. */
  hasFailed: boolean;
}

const MOST_READ = 60_000;
const LONGEST_LINE = 400;
const LONGEST_SHOWN = 200;
const MOST_LINES = 4;
const HINT =
  /fail|error|exception|panic|fatal|ERR[!_]|not ok|traceback|segmentation|data race|\*\*\*|\d issues:|:\d{1,6}:\d{1,4}:? |_test\.go:\d|[✕✘✖×●━]|错误|异常|エラー/i;
/** What these report is the state of a checkout or a service, unless a hook of theirs ran the tests. */
const HOUSEKEEPER = /^(?:git|gh|rm|mv|cp|mkdir|touch|chmod|ln|kill|sed|find|xargs)$/;
const SEARCHER = /grep$|^(?:rg|findstr|select-string)$/;
const TYPED_SCRIPT = /^File "<(?:string|stdin)>"|\[(?:eval|stdin)\]/;
/** A word that runs the project's code, as opposed to a tool that the agent steers. */
const RUNS_PROJECT = /^(?:run|test|start|dev|serve|exec|make)$|^\.[\\/]|\.(?:[cm]?[jt]s|py|rb|php|sh|ps1|jar)$/;
/** Task runners put the task's name before each line. */
const TASK_LABEL = /^(?:\[[a-z][\w:-]{0,40}\]|[@\w/-]{1,60}:[a-z]{1,20}:(?= ))\s?/;
const DURATION = /[([]?\b\d+(?:\.\d+)? ?(?:ms|s|µs)\b[)\]]?$/;
const ABSOLUTE_FOLDER = /(?<![\w./\\:-])(?:file:\/\/)?(?:[A-Z]:|~|\{\w+\})?[\\/](?:[^\s\\/:'"()]+[\\/])+/g;
const TEMPORARY_PATH = /(?:\/tmp|\/var\/folders|\\Temp)[\\/][^\s:'")]*/g;
const VARYING =
  /\b0x[\da-f]+|\b(?=[a-f-]{0,12}\d)[\da-f-]{7,}\b|\d{4}[-/]\d\d[-/]\d\d\S*|(?::|\bline |\bport |\bpid )\d+|\(\d+(?:,\d+)?\)|\b\d+(?:\.\d+)? ?(?:ms|s|µs)\b|\d{5,}|\b\d\d(?=:\d\d)/gi;

/** A cheap test that ordinary output does not pass. Ask it only when the host reported no failure. */
export function mayHaveFailed(output: string): boolean {
  return HINT.test(output);
}

function readLines(output: string): OutputLine[] {
  const ends =
    output.length > MOST_READ ? `${output.slice(0, MOST_READ / 2)}\n${output.slice(-MOST_READ / 2)}` : output;
  return ends
    .split(/[\r\n]/)
    .map((line) => stripVTControlCharacters(line.slice(0, LONGEST_LINE)).trim().replace(TASK_LABEL, '').trim())
    .filter(Boolean)
    .map(classifyOutputLine);
}

function pick(lines: OutputLine[], ...kinds: LineKind[]): string[] {
  return unique(lines.filter(({ kind }) => kinds.includes(kind)).map(({ text }) => text));
}

/** Verbose Go prints a test's lines before its verdict, among those of tests that pass. */
function dropPassingTests(lines: OutputLine[]): OutputLine[] {
  const passed = new Set(lines.map(({ text }) => /^--- (?:PASS|SKIP): (\S+)/.exec(text)?.[1]).filter(Boolean));
  let speaker: string | undefined;
  return lines.filter(({ kind, text }) => {
    speaker = /^=== (?:RUN|CONT|NAME) +(\S+)/.exec(text)?.[1] ?? speaker;
    if (kind === 'test' || /^(?:---|panic:) /.test(text) || kind === 'verdict' || kind === 'pass') speaker = undefined;
    return !passed.has(speaker);
  });
}

function findMessages(lines: OutputLine[]): string[] {
  // What comes before the first failing test is often the log of one that passed.
  const first = lines.findIndex(({ kind }) => kind === 'test' || kind === 'listed');
  const ranks: LineKind[][] = [['thrown', 'assertion'], ['complaint'], ['error'], ['log']];
  for (const part of [lines.slice(Math.max(first, 0)), lines]) {
    for (const kinds of ranks) {
      const found = pick(part, ...kinds);
      if (found.length > 0) return kinds.includes('log') ? found.slice(-1) : found;
    }
  }
  return [];
}

function makeFailure(lines: string[], isSpecific: boolean, otherwise = ''): Failure {
  const shown = lines.map((line) =>
    oneLine(
      line.replace(TEMPORARY_PATH, '<tmp>').replace(ABSOLUTE_FOLDER, '').replace(/━+/g, '').replace(DURATION, ''),
    ),
  );
  const signature = unique(shown.filter(Boolean)).slice(0, MOST_LINES);
  const lasting = signature.map((line) => line.replace(VARYING, '').slice(0, LONGEST_SHOWN)).sort();
  return {
    signature: signature.map((line) => clip(line, LONGEST_SHOWN)),
    isSpecific,
    key: fingerprint(lasting.length > 0 ? lasting : otherwise, 12),
  };
}

/** What went wrong in a shell command, if anything did. */
export function readFailure({ command, output, hasFailed }: CommandResult): Failure | undefined {
  if (!hasFailed && !mayHaveFailed(output)) return undefined;
  const commands = listCommands(command);
  const runs = commands.filter((words) => !isReadingCommand(words));
  const programs = runs.map(nameProgram);
  if (programs.length === 0) return undefined;
  const lines = dropPassingTests(readLines(output));
  const hasVerdict = pick(lines, 'verdict').length > 0;
  const named = pick(lines, 'test');
  const tests = named.length === 0 && hasVerdict ? pick(lines, 'listed') : named;
  const messages = findMessages(lines);
  const frames = pick(lines, 'frame');
  // Python prints the innermost frame last.
  const frame = frames[0]?.startsWith('File "') ? frames.slice(-1) : frames.slice(0, 1);
  if (tests.length > 0) {
    return makeFailure([...tests.slice(0, 1), ...messages.slice(0, 2), ...frame, ...tests.slice(1).sort()], true);
  }
  if (!hasFailed && !hasVerdict && pick(lines, 'pass').length > 0) return undefined;
  const isHousekeeping = programs.every((program) => HOUSEKEEPER.test(program));
  if (isHousekeeping && !hasVerdict) return undefined;
  const diagnostics = pick(lines, 'diagnostic');
  if (diagnostics.length > 0) return makeFailure(diagnostics, false);
  const hasThrown = pick(lines, 'thrown').length > 0;
  if (!hasThrown && pick(lines, 'complaint').length === 0 && lines.some(({ text }) => isShellSlip(text)))
    return undefined;
  const endsInError =
    pick(lines.slice(-3), 'error').length > 0 || (frames.length > 0 && pick(lines, 'error').length > 0);
  if (!hasFailed && !hasVerdict && !hasThrown && !endsInError) return undefined;
  // A script that the agent has just typed fails for reasons of its own.
  const isTyped = lines.some(({ text }) => TYPED_SCRIPT.test(text));
  const isOwn = hasThrown || hasVerdict || frames.length > 0 || runs.flat().some((word) => RUNS_PROJECT.test(word));
  if (messages.length > 0)
    return makeFailure([...messages.slice(0, 3), ...frame], isOwn && !isTyped && !isHousekeeping);
  // With nothing said, a non-zero exit is most often that of a filter which found nothing.
  if (!hasVerdict && (lines.length === 0 || SEARCHER.test(nameProgram(commands.at(-1) ?? [])))) return undefined;
  return makeFailure([], false, programs.join(' '));
}
