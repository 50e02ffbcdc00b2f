import { stripVTControlCharacters } from 'node:util';
import { unique } from '../common/collections.ts';
import { splitLines } from '../common/text.ts';
import { keepBothEnds, maskText } from '../sessions/journal/text.ts';
import type { Hook } from './hook-context.ts';
import { isFile, pathWords, toolPath } from './mentions.ts';

/** What a tool call did, as far as memory cares. */
export interface ToolActivity {
  read: string[];
  edited: string[];
  /** The lines of a failed command's output that say what went wrong. Undefined when nothing failed. */
  errors?: string[];
}

const PATCH_HEADER = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;
const READER =
  /^\s*(?:cd \S+ *(?:&&|;) *)?(?:cat|sed|head|tail|nl|less|bat|type|Get-Content|rg|grep|git (?:show|diff|log|grep|blame))\s/;
const ERROR_LINE =
  /(?:Error|Exception)\b|\b(?:error|fatal|panic(?:ked)?)\b|\b(?:ERR(?:OR)?|FAIL(?:ED|URE)?|FATAL|Traceback)\b|(?<!\b0 )\bfailed\b|not ok |Segmentation fault|错误|失败|异常|エラー|失敗/;
/**
 * Codex reports no exit code, so a failure is recognised by a line such as "TypeError:" or "2 failed". Stricter than
 * `ERROR_LINE`, so that a file or test named "error" does not match.
 */
const FAILURE_REPORT =
  /(?:Error|Exception)(?: \[\w+\])?:|(?:^|: |^npm )(?:[Ee]rror|ERROR|fatal|FATAL|panic)[:[ ]|\bERR!|^\W*(?:FAIL(?:ED|URE)?|Traceback|not ok)[\s:]|\bFAILED$|\b[1-9]\d* fail(?:ed|ing)\b|panicked at|Segmentation fault|(?:错误|失败|异常|エラー|失敗) ?[:：]/;
const PASSED_TEST = /^(?:[✓✔√]|ok |PASS|# Subtest)/;
const MOST_ERROR_LINES = 4;
const MOST_OUTPUT = 20_000;
const MOST_FILES = 100;

function listUsefulLines(text: string): string[] {
  return unique(splitLines(text).map((line) => line.trim())).filter(
    (line) => line && line.length < 2000 && !/^Exit code/.test(line) && !PASSED_TEST.test(line),
  );
}

async function findErrorLines(output: string, hasFailed: boolean): Promise<string[] | undefined> {
  const ends = stripVTControlCharacters(keepBothEnds(output, MOST_OUTPUT));
  if (!hasFailed && !listUsefulLines(ends).some((line) => FAILURE_REPORT.test(line))) return undefined;
  // Mask before picking lines, because a few lines of a private key do not look like a secret.
  const lines = listUsefulLines(await maskText(ends));
  const errors = lines.filter((line) => ERROR_LINE.test(line) || FAILURE_REPORT.test(line));
  const half = MOST_ERROR_LINES / 2;
  return unique([
    ...errors.slice(0, half),
    ...errors.slice(-half),
    ...(hasFailed ? lines.slice(errors.length > 0 ? -1 : -MOST_ERROR_LINES) : []),
  ]);
}

export async function readActivity(hook: Hook): Promise<ToolActivity> {
  const { name, tool, filePath, command, output, isInterrupt } = hook.event;
  const inRepository = (paths: string[]): string[] =>
    unique(paths.slice(0, MOST_FILES).flatMap((path) => toolPath(hook, path.trim()) ?? []));
  const hasFailed = name === 'PostToolUseFailure';
  if (tool === 'Bash') {
    const isReading = READER.test(command);
    const read = isReading && !hasFailed ? inRepository(pathWords(command)).filter((path) => isFile(hook, path)) : [];
    return { read, edited: [], errors: isInterrupt || isReading ? undefined : await findErrorLines(output, hasFailed) };
  }
  if (hasFailed) return { read: [], edited: [] };
  if (tool === 'apply_patch')
    return { read: [], edited: inRepository([...command.matchAll(PATCH_HEADER)].map(([, path = '']) => path)) };
  const paths = filePath ? inRepository([filePath]) : [];
  return /Edit|Write/.test(tool) ? { read: [], edited: paths } : { read: paths, edited: [] };
}
