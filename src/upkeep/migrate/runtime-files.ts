import { join } from 'node:path';
import { today } from '../../common/dates.ts';
import { detectLineEnding, splitLines } from '../../common/text.ts';
import { INBOX_FOLDER, type Inbox, MIGRATED_INBOX, readInbox } from '../../inbox/inbox.ts';
import { findingBlock, INBOX_HEAD } from '../../records/finding.ts';
import { blockquote, heading } from '../../records/markdown/compose.ts';
import { maskSecrets } from '../../records/secrets/mask.ts';
import type { Board } from '../../store/board.ts';
import { readBoardFile, repoPath } from '../../store/boards.ts';
import { type Checkout, LOCAL_FOLDER } from '../../store/checkout.ts';
import { tryStat } from '../../store/files/files.ts';
import { archiveText } from '../../views/archive.ts';
import { IGNORE_FILE, ignoreText } from '../../views/ignore.ts';
import { listFiles } from './git-index.ts';
import { type Migration, planEdit } from './migration.ts';

const HISTORY = 'HISTORY.md';
const LOGS = ['consolidation.log', 'tidy.log'];
/** Only the Python product writes these, so a new board's ignore file does not name them. */
const LEFTOVERS = [...LOGS, '.migration-state.json'];
const VIEWS = ['BOARD.md', 'ARCHIVE.md', 'GRAPH.yml', 'board.html'];
const OUT_OF_GIT = [...VIEWS, ...LEFTOVERS, INBOX_FOLDER, '_claims', '_migrate-snapshot'];

function append(text: string, addition: string, breaks: number): string {
  const eol = detectLineEnding(text);
  return (text && text.trimEnd() + eol.repeat(breaks)) + splitLines(`${addition.trim()}\n`).join(eol);
}

/** Appends the lines that `text` lacks. `breaks` is the number of line breaks before them. */
export function withLines(text: string, lines: readonly string[], breaks = 1): string {
  const present = new Set(splitLines(text));
  const missing = lines.filter((line) => line.trim() && !present.has(line));
  return missing.length > 0 ? append(text, missing.join('\n'), breaks) : text;
}

/** The new `HISTORY.md`. `files` are quoted in it, but archive rows are not: they are read to avoid reusing ids. */
function buildHistory(board: Board, existing: string | undefined, files: string[]): string | undefined {
  const read = (file: string): string => maskSecrets(readBoardFile(board.ref, file) ?? '');
  const archive = read('ARCHIVE.md');
  const derived = new Set(splitLines(archiveText(board, undefined)));
  const own = splitLines(archive).filter((line) => line.trim() && !derived.has(line));
  const firstCopy = own.length > 0 ? archive : '';
  const parts = [existing === undefined ? firstCopy : withLines(existing, own, 2)];
  const kept = splitLines(existing ?? '').join('\n');
  for (const file of files) {
    const text = read(file);
    if (text.trim() && !kept.includes(blockquote(text))) parts.push(`${heading(file)}\n\n${blockquote(text)}`);
  }
  const [head = '', ...quoted] = parts;
  return quoted.length > 0 ? append(head || '# History', quoted.join('\n\n'), 2) : head || existing;
}

/** The new `WAITING.md`: the unhandled findings of `files`, in the inbox format. */
function buildWaiting(inbox: Inbox, existing: string | undefined, files: ReadonlySet<string>): string | undefined {
  const blocks = inbox.items
    .filter(({ file, handled }) => file && files.has(file) && !handled)
    // The Python product's hook could leave the date out, and a block needs one to be read back.
    .map(({ finding }) => maskSecrets(findingBlock({ ...finding, capturedAt: finding.capturedAt || today() })))
    .filter((block) => !existing?.includes(block));
  return blocks.length > 0 ? (existing ?? INBOX_HEAD) + blocks.join('') : existing;
}

/**
 * Plans to untrack a board's views and runtime files, after copying what exists only there into tracked files.
 * Untracked findings are private, so they are not copied.
 */
export async function planRuntimeFiles(board: Board): Promise<Partial<Migration>> {
  const { ref } = board;
  const inRepository = (file: string): string => repoPath(ref, file);
  const exists = (file: string): boolean => tryStat(join(ref.dir, file)) !== undefined;
  const untrack = await listFiles(ref.checkout, [], OUT_OF_GIT.map(inRepository));
  const inboxes = untrack
    .map((path) => path.slice(ref.path.length + 1))
    .filter((file) => file.startsWith(`${INBOX_FOLDER}/`));
  const leftovers = LEFTOVERS.filter((file) => exists(file) || untrack.includes(inRepository(file)));
  const leftoverRules = leftovers.map((file) => `/${file}`);
  const inbox = await readInbox(board);
  const changes: Record<string, (text?: string) => string | undefined> = {
    [HISTORY]: (text) => buildHistory(board, text, [...LOGS, ...inboxes]),
    [MIGRATED_INBOX]: (text) => buildWaiting(inbox, text, new Set(inboxes)),
    [IGNORE_FILE]: (text) => withLines(ignoreText(text), leftoverRules),
  };
  const edits = Object.entries(changes).flatMap(([file, change]) => planEdit(ref.checkout, inRepository(file), change));
  const copied = ['ARCHIVE.md', ...LOGS]
    .filter(exists)
    .map(inRepository)
    .filter((path) => !untrack.includes(path));
  return {
    edits,
    untrack,
    copied: edits.some(({ path }) => path === inRepository(HISTORY)) ? copied : [],
    track: untrack.length > 0 ? Object.keys(changes).map(inRepository) : [],
  };
}

/** Untracks and ignores the session state, which the Python product did not ignore by itself. */
export async function planLocalFolder(checkout: Checkout): Promise<Partial<Migration>> {
  const untrack = await listFiles(checkout, [], [LOCAL_FOLDER]);
  if (untrack.length === 0) return {};
  return {
    untrack,
    edits: planEdit(checkout, `${LOCAL_FOLDER}/${IGNORE_FILE}`, (text = '') => withLines(text, ['*'])),
  };
}
