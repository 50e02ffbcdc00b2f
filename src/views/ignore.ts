import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { detectLineEnding, splitLines } from '../common/text.ts';
import { type BoardRef, boardFilePath, isInWorkTree } from '../store/boards.ts';
import { replaceFile } from '../store/files/files.ts';

export const IGNORE_FILE = '.gitignore';
const ARCHIVE = '/ARCHIVE.md';
const IGNORED = [
  '/BOARD.md',
  ARCHIVE,
  '/GRAPH.yml',
  '/board.html',
  '/_sessions/',
  '/_claims/',
  '/_migrate-snapshot/',
  '.staged-*.tmp',
];
const ITSELF = `/${IGNORE_FILE}`;
const HEAD = '# Views and unreviewed findings stay out of git, so branches conflict only when they edit one record.';

/** What to ignore on a board that we did not set up. Its archive may hold history that is nowhere else. */
export function listSafeToIgnore(ref: BoardRef): string[] {
  return IGNORED.filter((line) => line !== ARCHIVE || !existsSync(join(ref.dir, ARCHIVE)));
}

/** The board's tracked ignore file, with whatever else it already says. */
export function ignoreText(existing: string | undefined, wanted: readonly string[] = IGNORED): string {
  const lines = splitLines(existing?.trimEnd() ?? HEAD).filter((line) => line !== ITSELF);
  const missing = wanted.filter((line) => !lines.includes(line));
  if (existing && missing.length === 0 && !splitLines(existing).includes(ITSELF)) return existing;
  return [...lines, ...missing, ''].join(detectLineEnding(existing ?? ''));
}

/**
 * Keeps our files out of `git status` on a board that we did not set up. The file ignores itself, since nobody asked
 * for a change.
 */
export function ensureIgnored(ref: BoardRef): void {
  if (!isInWorkTree(ref) || existsSync(join(ref.dir, IGNORE_FILE))) return;
  replaceFile(boardFilePath(ref, IGNORE_FILE), [HEAD, ITSELF, ...listSafeToIgnore(ref), ''].join('\n'));
}
