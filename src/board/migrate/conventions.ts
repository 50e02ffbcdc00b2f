import { isDeepStrictEqual } from 'node:util';
import { load } from 'js-yaml';
import { parseDate } from '../../records/dates.ts';
import { fieldSpans, locateFrontmatter } from '../../records/frontmatter-fields.ts';
import { fieldName, readFrontmatter } from '../../records/read-frontmatter.ts';
import { type BoardRecord, isEntry, isResolved } from '../../records/record.ts';
import { maskSecrets } from '../../records/secrets.ts';
import { linesOf } from '../../records/text.ts';
import { type FieldValue, setFields } from '../../records/write-frontmatter.ts';
import type { Board } from '../../store/board.ts';
import { readBoardFile, repoPath } from '../../store/boards.ts';
import { IGNORE_FILE, ignoreText } from '../ignore.ts';
import { type Step, trackedFiles } from './steps.ts';

const HISTORY = 'HISTORY.md';
/** Tracked findings in `_sessions` stay tracked: they may be waiting, and are nowhere else. */
const OUT_OF_GIT = ['BOARD.md', 'ARCHIVE.md', 'GRAPH.yml', 'board.html', '_claims', '_migrate-snapshot'];

function readsAs(yaml: string, value: unknown): boolean {
  try {
    const [read] = Object.values(load(yaml) as object);
    return isDeepStrictEqual(read, value) || (typeof value === 'string' && /^[\d:TZ-]*$/.test(value));
  } catch {
    return false;
  }
}

/** Rewrites only the fields that a YAML parser would refuse or read differently. */
function withValidYaml(text: string): string {
  const span = locateFrontmatter(text);
  const values = readFrontmatter(text, span);
  return fieldSpans(text, span).reduce((edited, field) => {
    const key = fieldName(field.key);
    const read = values[key];
    // The reader gives a one-line list an empty last item.
    const value = Array.isArray(read) ? read.filter((item) => item !== '') : read;
    const raw = text.slice(field.valueStart, field.end);
    const isText = [value].flat().every((item) => typeof item === 'string');
    const isSound = /^\s*(?:null|~|true|false|[\d.]+)\s*$/.test(raw) && key !== 'title';
    return !isText || isSound || readsAs(`key: ${raw}`, value)
      ? edited
      : setFields(edited, { [key]: value as FieldValue });
  }, text);
}

/** Rows are newest first, so an entry that was resolved twice gets its later date. */
function resolutionDates(archive: string): Map<string, string | undefined> {
  const rows = [...archive.matchAll(/^-[ \t]+([BFQO]\d+)\b.*\bresolved:? +(\d{4}-\d\d-\d\d)/gm)].reverse();
  return new Map(rows.map(([, id = '', date = '']) => [id, parseDate(date)]));
}

/** `rebuilt` is the archive as the records alone give it. */
export async function planConventions(board: Board, rebuilt: string): Promise<Step> {
  const { ref } = board;
  const edits: Step['edits'] = [];
  const edit = (file: string, change: (text: string | undefined) => string): void => {
    const before = readBoardFile(ref, file);
    const after = change(before);
    if (after !== before) edits.push({ path: repoPath(ref, file), before: before ?? null, after });
  };
  const archive = maskSecrets(readBoardFile(ref, 'ARCHIVE.md') ?? '');
  const kept = new Set(linesOf(`${rebuilt}\n${readBoardFile(ref, HISTORY) ?? ''}`));
  if (linesOf(archive).some((line) => line.trim() && !kept.has(line))) {
    const fresh = linesOf(archive).filter((line) => !kept.has(line));
    edit(HISTORY, (text) => (text ? `${text.trimEnd()}\n\n${fresh.join('\n')}\n` : archive));
  }
  const dates = resolutionDates(archive);
  const dated = (record: BoardRecord, text: string): string =>
    isEntry(record) && isResolved(record) && !record.resolved
      ? setFields(text, { resolved: dates.get(record.id) })
      : text;
  for (const record of board.records) edit(record.file, (text = '') => dated(record, withValidYaml(text)));
  edit(IGNORE_FILE, ignoreText);
  return {
    moves: [],
    edits,
    untrack: await trackedFiles(
      ref.checkout,
      OUT_OF_GIT.map((file) => repoPath(ref, file)),
    ),
  };
}
