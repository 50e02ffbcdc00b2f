import { randomBytes } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { timeForFileName } from '../../common/dates.ts';
import { sha256 } from '../../common/digest.ts';
import { BoardError, UsageError } from '../../common/errors.ts';
import { type Checkout, ensureLocalFolder, LOCAL_FOLDER, localBase } from '../../store/checkout.ts';
import { listTree, realPath, removeIfEmpty, tryStat } from '../../store/files/files.ts';
import { isText, mapOf, readState } from '../../store/files/state-files.ts';

export interface Run {
  id: string;
  dir: string;
}

const MANIFEST = 'manifest.json';

function locateRun(checkout: Checkout, id: string): Run {
  const dir = join(localBase(checkout), LOCAL_FOLDER, 'demo', 'pattern-intelligence', id);
  if (realPath(dir) !== dir) throw new BoardError(`${dir} goes through a symbolic link, so it is not used.`);
  return { id, dir };
}

export function createRun(checkout: Checkout): Run {
  const run = locateRun(checkout, `${timeForFileName()}-${randomBytes(4).toString('hex')}`);
  ensureLocalFolder(checkout);
  mkdirSync(run.dir, { recursive: true });
  return run;
}

export function findRun(checkout: Checkout, id: string): Run {
  if (!/^\d{8}T\d{6}Z-[0-9a-f]{8}$/.test(id))
    throw new UsageError(`${JSON.stringify(id)} is not the id of a demo run.`);
  const run = locateRun(checkout, id);
  if (!tryStat(run.dir)) throw new BoardError(`There is no demo run ${id} in ${checkout.root}.`);
  return run;
}

/** The digest of every file. The run's own locks and caches change with any read, and are left out. */
function digestContents(dir: string): Record<string, string> {
  const digests = listTree(dir)
    .filter(([path, item]) => !item.isDirectory() && path !== MANIFEST && path.split('/')[0] !== LOCAL_FOLDER)
    .map(([path, item]) => [path, item.isFile() ? sha256(readFileSync(join(dir, path))) : 'link']);
  return Object.fromEntries(digests);
}

export function sealRun({ dir }: Run): void {
  writeFileSync(join(dir, MANIFEST), `${JSON.stringify(digestContents(dir), null, 2)}\n`);
}

/** Removes the run if it is unchanged since `sealRun`. Otherwise keeps it, and returns the files that differ. */
export function cleanRun({ dir }: Run): string[] {
  const sealed = readState<Record<string, string>>(join(dir, MANIFEST), mapOf(isText));
  if (!sealed) return [MANIFEST];
  const now = digestContents(dir);
  const changed = Object.keys({ ...sealed, ...now }).filter((path) => sealed[path] !== now[path]);
  if (changed.length > 0) return changed;
  rmSync(dir, { recursive: true });
  for (const folder of [dirname(dir), dirname(dirname(dir))]) removeIfEmpty(folder);
  return [];
}
