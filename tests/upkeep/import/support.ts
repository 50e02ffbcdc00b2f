import { join } from 'node:path';
import { parseRecord } from '../../../src/records/parse-record.ts';
import { BOARD, cli, cliJson } from '../../support/product.ts';
import { commitAll, filesUnder, repository, scratchFolder, writeFiles } from '../../support/scratch.ts';

export function boardIn(files: Record<string, string> = {}) {
  const root = repository(files);
  cli(root, ['init']);
  commitAll(root, 'Add the board');
  return root;
}

export const jsonLines = (rows: object[]) => rows.map((row) => JSON.stringify(row)).join('\n');

export function exportOf(format: string, rows: object[]) {
  const text = format === 'beads' ? jsonLines(rows) : JSON.stringify(rows);
  return join(writeFiles(scratchFolder(), { export: text }), 'export');
}

export const importRows = (root: string, format: string, rows: object[]) =>
  cliJson(root, ['import', format, exportOf(format, rows), '--yes']);

/** The board's entries, each with its text. */
export function entriesOf(root: string) {
  return Object.entries(filesUnder(join(root, BOARD)))
    .filter(([file]) => /^\w+\/[BFQ]\d+.*\.md$/.test(file))
    .map(([file, text]) => ({ ...parseRecord(text, file), text }));
}

export const bySource = (root: string) =>
  Object.fromEntries(entriesOf(root).map((entry) => [entry.imported_from.replace(/^.*[:/]/, ''), entry]));
