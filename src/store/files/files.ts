import { isUtf8 } from 'node:buffer';
import {
  closeSync,
  type Dirent,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
  type Stats,
  statSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { BoardError, getErrorCode } from '../../common/errors.ts';

function isMissing(error: unknown): boolean {
  return getErrorCode(error) === 'ENOENT' || getErrorCode(error) === 'ENOTDIR';
}

/** Runs a call, and gives undefined when it fails in the expected way. */
export function unless<Value>(isExpected: (error: unknown) => unknown, call: () => Value): Value | undefined {
  try {
    return call();
  } catch (error) {
    if (isExpected(error)) return undefined;
    throw error;
  }
}

/** Runs a file call, and gives undefined when the file is not there. */
export function unlessMissing<Value>(call: () => Value): Value | undefined {
  return unless(isMissing, call);
}

/** For files that a sandbox or their owner may keep from us, such as another worktree's. */
export function unlessUnreadable<Value>(call: () => Value): Value | undefined {
  return unless(getErrorCode, call);
}

export function tryStat(path: string): Stats | undefined {
  return unlessMissing(() => statSync(path, { throwIfNoEntry: false }));
}

export function namesIn(folder: string): string[] {
  return unlessMissing(() => readdirSync(folder)) ?? [];
}

/** Everything under a folder, by relative path. Links are not followed, which `readdirSync`'s own recursion may do. */
export function listTree(folder: string, prefix = ''): [path: string, item: Dirent][] {
  const items = unlessMissing(() => readdirSync(join(folder, prefix), { withFileTypes: true })) ?? [];
  return items.flatMap((item) => [
    [prefix + item.name, item],
    ...(item.isDirectory() ? listTree(folder, `${prefix}${item.name}/`) : []),
  ]);
}

/** One of git's own files. Empty when it is missing. */
export function readTrimmed(...parts: string[]): string {
  const path = join(...parts);
  return (tryStat(path)?.isFile() && unlessMissing(() => readFileSync(path, 'utf8').trim())) || '';
}

/** Reads a regular file of at most `limit` bytes. A link is not followed. */
export function readText(path: string, limit: number, stats: Stats = lstatSync(path)): string {
  if (!stats.isFile()) throw new BoardError(`it is ${stats.isSymbolicLink() ? 'a symbolic link' : 'not a file'}`);
  if (stats.size > limit) throw new BoardError(`it has ${stats.size} bytes, and the limit is ${limit}`);
  const bytes = readFileSync(path);
  // Bytes that are not UTF-8 are an error, so that they are never written back changed.
  if (!isUtf8(bytes)) throw new BoardError('it is not UTF-8 text: save it as UTF-8');
  // This keeps a BOM in the text, so that an edit writes it back.
  return bytes.toString();
}

/** `path` relative to `folder` with forward slashes, or undefined when it lies elsewhere. */
export function relativeInside(folder: string, path: string): string | undefined {
  const inner = relative(folder, path).replaceAll(sep, '/');
  return inner === '..' || inner.startsWith('../') || isAbsolute(inner) ? undefined : inner;
}

/** Follows the links in a path whose end need not exist yet. */
export function realPath(path: string): string {
  const real = unlessMissing(() => realpathSync.native(path));
  if (real || dirname(path) === path) return real ?? path;
  return join(realPath(dirname(path)), basename(path));
}

/** The real place of a repository path. Throws when `..` or a link takes it outside, or into git's own folder. */
export function resolveInside(root: string, path: string): string {
  const real = realPath(join(root, path));
  const inner = relativeInside(root, real);
  if (inner === undefined || isAbsolute(path) || /(?:^|\/)\.git(?:\/|$)/i.test(inner)) {
    throw new BoardError(`${path} leads outside the repository's files, so it is not used.`);
  }
  return real;
}

const MOST_OTHER_BYTES = 64 * 1024 * 1024;

/** A repository file that is not a record, or undefined when it does not exist. */
export function readInside(root: string, path: string, limit = MOST_OTHER_BYTES): string | undefined {
  const real = resolveInside(root, path);
  try {
    return unlessMissing(() => readText(real, limit));
  } catch (error) {
    throw error instanceof BoardError ? new BoardError(`${path} cannot be read: ${error.message}.`) : error;
  }
}

/**
 * The temporary file that is renamed over `path`. Scans and a board's .gitignore skip it, in case a crash leaves it.
 */
export function stagedPath(path: string, tag: string): string {
  return join(dirname(path), `.staged-${tag}.tmp`);
}

/** Windows refuses to replace or delete a file while an editor or a virus scanner has it open, usually for a moment. */
function retryWhileInUse(change: () => void): void {
  for (let attempt = 0; ; attempt++) {
    try {
      change();
      return;
    } catch (error) {
      if (!isInUse(error) || attempt === 40) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
    }
  }
}

export function isInUse(error: unknown): boolean {
  return process.platform === 'win32' && ['EPERM', 'EACCES', 'EBUSY'].includes(getErrorCode(error) ?? '');
}

export function renameFile(from: string, to: string): void {
  retryWhileInUse(() => renameSync(from, to));
}

export function deleteFile(path: string): void {
  retryWhileInUse(() => unlessMissing(() => unlinkSync(path)));
}

/** Replaces a file atomically but with no fsync, so use it only for what can be rebuilt or redone. */
export function replaceFile(path: string, data: string | Iterable<string | Uint8Array>): void {
  mkdirSync(dirname(path), { recursive: true });
  const staged = stagedPath(path, Math.random().toString(36).slice(2));
  try {
    const file = openSync(staged, 'wx');
    try {
      for (const part of typeof data === 'string' ? [data] : data) writeFileSync(file, part);
    } finally {
      closeSync(file);
    }
    renameFile(staged, path);
  } catch (error) {
    rmSync(staged, { force: true });
    throw Object.assign(error as Error, { path });
  }
}

/** Does nothing when the folder is gone or has something in it. */
export function removeIfEmpty(folder: string): void {
  unlessUnreadable(() => rmdirSync(folder));
}

export function removeOlderThan(folder: string, ageMs: number): void {
  for (const path of namesIn(folder).map((name) => join(folder, name))) {
    if (Date.now() - (tryStat(path)?.mtimeMs ?? 0) > ageMs) rmSync(path, { force: true });
  }
}
