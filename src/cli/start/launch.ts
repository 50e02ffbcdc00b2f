import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { Script } from 'node:vm';
import type { Launch } from '../command.ts';
import { explainOldNode, isNodeTooOld } from './old-node.ts';

/*
 * The executable. It reads the bundle once, because Codex deletes an old plugin folder under a running server, and
 * runs it from V8's code cache, which spares most of the time that a start would take.
 * Every Node must be able to parse it, so the build refuses syntax that it cannot turn into ES5.
 */

const BUILD_ID = '@BUILD_ID______@';
const UNUSED_FOR_MS = 14 * 86_400_000;
const CHECKSUM_BYTES = 20;

function findCacheFolder(): string {
  const chosen = process.platform === 'win32' ? process.env.LOCALAPPDATA : process.env.XDG_CACHE_HOME;
  const usual = process.platform === 'darwin' ? join('Library', 'Caches') : '.cache';
  return join(chosen && isAbsolute(chosen) ? chosen : join(homedir(), usual), 'engineering-board');
}

/** Cached code is run, so it is trusted only from a folder that no one else can write. */
function isPrivate(folder: string): boolean {
  const stats = fs.lstatSync(folder);
  return stats.isDirectory() && (!process.getuid || (stats.uid === process.getuid() && (stats.mode & 0o022) === 0));
}

/** The cache only saves time, so nothing that goes wrong with it may stop the program. */
function orNothing<Value>(attempt: () => Value): Value | undefined {
  try {
    return attempt();
  } catch {
    return undefined;
  }
}

/** V8 checks only the header of cached code, and crashes on damage behind it. */
function computeChecksum(code: Buffer): Buffer {
  return createHash('sha1').update(BUILD_ID).update(code).digest();
}

function readCode(name: string): Buffer | undefined {
  const bytes = orNothing(() =>
    isPrivate(findCacheFolder()) ? fs.readFileSync(join(findCacheFolder(), name)) : undefined,
  );
  if (!bytes) return undefined;
  const code = bytes.subarray(0, -CHECKSUM_BYTES);
  return computeChecksum(code).equals(bytes.subarray(-CHECKSUM_BYTES)) ? code : undefined;
}

function saveCode(script: Script, name: string): void {
  const folder = findCacheFolder();
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (!isPrivate(folder)) return;
  const staged = join(folder, `${name}.${process.pid}`);
  const code = script.createCachedData();
  fs.writeFileSync(staged, Buffer.concat([code, computeChecksum(code)]), { mode: 0o600, flush: true });
  fs.renameSync(staged, join(folder, name));
  fs.readdirSync(folder).forEach((file) => {
    const path = join(folder, file);
    if (!file.startsWith(BUILD_ID) && Date.now() - fs.statSync(path).mtimeMs > UNUSED_FOR_MS) fs.rmSync(path);
  });
}

function runBundle(argv: string[]): void {
  const nameCache = (command: string): string => [BUILD_ID, process.version, process.arch, command].join('-');
  // Each command has its own cache, which holds only the code that it runs.
  const cacheName = nameCache(/^[a-z-]{1,20}$/.exec(argv[0] ?? '')?.[0] ?? 'other');
  const ownCode = readCode(cacheName);
  // A command that writes nothing never saves a cache, so it uses that of `hook`.
  const cachedData = ownCode ?? readCode(nameCache('hook'));
  const filename = join(__dirname, 'dist', 'main.cjs');
  const script = new Script(fs.readFileSync(filename, 'latin1'), { filename, cachedData });
  let isCached = ownCode !== undefined && !script.cachedDataRejected;

  const launch: Launch = {
    executable: __filename,
    keepCompiledCode: () => {
      if (!isCached) orNothing(() => saveCode(script, cacheName));
      isCached = true;
    },
  };
  const bundle = { exports: {} as typeof import('../main.ts') };
  script.runInThisContext()(bundle, require, filename);
  void bundle.exports.main(argv, launch);
}

if (isNodeTooOld()) explainOldNode(process.argv.slice(2));
else runBundle(process.argv.slice(2));
