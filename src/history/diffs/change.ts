import { findDefinedName } from '../../common/definitions.ts';
import { ADDED, type Code, CodeBuilder, IN_NAME, IN_OTHER, IN_TEST, REMOVED } from '../../search/terms/code-terms.ts';
import { maskPatch } from './mask-patch.ts';
import type { FilePatch, Hunk, Patch } from './patches.ts';

/** What the index keeps of a diff. */
export interface DiffSummary {
  /** Those of its source files, most changed first. */
  functions: string[];
  code: Code;
}

const MOST_FUNCTIONS = 24;
/** A longer line is data, or was minified. */
const LONGEST_LINE = 400;
const MOST_LINES_OF_A_FILE = { source: 1500, test: 300, other: 100, generated: 0 };
const TEST_TITLE = /^\s*(?:it|test|describe|t\.Run)[ (]+['"`](.+)/;
/** What may stand above a definition: a blank line, a decorator or a comment. */
const PREAMBLE = /^.\s*(?:$|[@#/*])/;

const isAdded = (line: string): boolean => line[0] === '+';
const listLines = ({ hunks }: FilePatch): string[] => hunks.flatMap(({ lines }) => lines);

function shorten(file: FilePatch): FilePatch {
  let room = MOST_LINES_OF_A_FILE[file.kind];
  const hunks = file.hunks.flatMap(({ header, lines }) => {
    const kept = lines.filter(
      (line) => line.length <= LONGEST_LINE && (file.kind === 'source' || isAdded(line)) && room-- > 0,
    );
    return kept.length > 0 ? [{ header, lines: kept }] : [];
  });
  return { ...file, hunks };
}

/** Adds the functions that a hunk changed to `functions`, with the lines that it added to each. */
function countFunctions({ header, lines }: Hunk, functions: Map<string, number>): void {
  let name = findDefinedName(header.slice(header.indexOf('@@', 2) + 3));
  for (const line of lines) {
    // Git names the function before a new one, which the hunk then has not changed.
    if (PREAMBLE.test(line)) continue;
    name = findDefinedName(line.slice(1)) ?? name;
    if (name) functions.set(name, (functions.get(name) ?? 0) + Number(isAdded(line)));
  }
}

export function summarizePatch(patch: Patch): DiffSummary {
  const code = new CodeBuilder();
  for (const file of patch.files) {
    if (file.kind === 'source') code.addFile(file.path, listLines(file).filter(isAdded).length);
  }
  const files = maskPatch(patch.files.map(shorten));
  const select = (wanted: FilePatch['kind']): FilePatch[] => files.filter(({ kind }) => kind === wanted);
  const functions = new Map<string, number>();
  for (const hunk of select('source').flatMap(({ hunks }) => hunks)) countFunctions(hunk, functions);
  for (const [name, lines] of functions) code.addFunction(name, lines);
  const testLines = select('test')
    .flatMap(listLines)
    .map((line) => line.slice(1));
  for (const line of testLines) code.addWords(TEST_TITLE.exec(line)?.[1] ?? findDefinedName(line) ?? '', IN_NAME);
  for (const line of select('source').flatMap(listLines)) code.addWords(line, isAdded(line) ? ADDED : REMOVED);
  for (const line of testLines) code.addWords(line, IN_TEST);
  for (const line of select('other').flatMap(listLines)) code.addWords(line, IN_OTHER);
  const names = [...functions].sort((a, b) => b[1] - a[1]).map(([name]) => name);
  return { functions: names.slice(0, MOST_FUNCTIONS), code: code.build() };
}
