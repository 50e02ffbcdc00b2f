import { join } from 'node:path';
import { unique } from '../common/collections.ts';
import { describeEdit } from '../inbox/fixes/edits.ts';
import type { FileEdit } from '../inbox/fixes/fix.ts';
import { listActions, type WorkLog } from '../inbox/fixes/work-log.ts';
import { compareTexts, readPatch } from '../reading/patch.ts';
import { listBoards } from '../store/boards.ts';
import type { Checkout } from '../store/checkout.ts';
import { tryStat } from '../store/files/files.ts';
import { readCode } from '../store/files/source-file.ts';
import { BARE_PATCH, gitIfAble } from '../store/git/run.ts';

const GIT_TIMEOUT_MS = 1000;
/** More files than this were changed by a formatter, a merge or a checkout. */
const MOST_FILES = 10;
const DIFF = ['diff', '--relative', '--no-prefix'];

/** The edits of a turn whose lines no hook saw: files written whole, and files changed by a command. */
export async function findUntoldEdits(checkout: Checkout, log: WorkLog, agent?: string): Promise<FileEdit[]> {
  const told = listActions(log, agent).filter((action) => action.type === 'edit');
  const unmarked = unique(told.filter(({ marks }) => marks.length === 0).map(({ path }) => path));
  const run = async (...args: string[]): Promise<string> =>
    (await gitIfAble(checkout, args, { timeout: GIT_TIMEOUT_MS })) ?? '';
  const base = log.head ?? 'HEAD';
  const boards = listBoards(checkout).boards;
  const isChangedByShell = (path: string): boolean =>
    path !== '' &&
    !told.some((edit) => edit.path === path) &&
    !boards.some((board) => path.startsWith(`${board.path}/`)) &&
    (tryStat(join(checkout.root, path))?.mtimeMs ?? 0) >= (log.time ?? Number.POSITIVE_INFINITY);
  const changed = log.hasUsedShell ? await run(...DIFF, '--name-only', '--no-renames', '-z', base, '--') : '';
  const byShell = changed.split('\0').filter(isChangedByShell);
  const paths = [...unmarked.slice(0, MOST_FILES), ...(byShell.length <= MOST_FILES ? byShell : [])];
  if (paths.length === 0) return [];

  const options = BARE_PATCH.filter((option) => option !== '--no-show-signature');
  const hunks = readPatch(await run(...DIFF, ...options, base, '--', ...paths.map((path) => `:(literal)${path}`)));
  return paths.flatMap((path) => {
    const text = readCode(checkout.root, path);
    const own = hunks.filter((hunk) => hunk.path === path);
    // Git shows nothing for a file that it does not track yet.
    const edits = (own.length > 0 ? own : [compareTexts(path, '', text)]).map((hunk) => describeEdit(hunk, text));
    // The diff also has what earlier turns left uncommitted.
    const earlier = new Set(log.actions.flatMap((one) => (one.type === 'edit' && one.path === path ? one.marks : [])));
    return edits.filter(({ marks }) => marks.some((mark) => !earlier.has(mark)));
  });
}
