import { findDefinedName } from '../common/definitions.ts';
import { oneLine } from '../common/text.ts';
import { maskPatch } from '../history/diffs/mask-patch.ts';
import { type FilePatch, type Hunk, type Patch, readPatches } from '../history/diffs/patches.ts';
import type { Replacement } from '../reading/patch.ts';
import { cacheName, readCache, saveCacheLater } from '../store/cache.ts';
import type { Checkout } from '../store/checkout.ts';
import { GitRefusal } from '../store/git/run.ts';

/** One hunk of a fix's source code: masked, and without comments, blank lines or indents. */
export interface Mend extends Replacement {
  /** The function around it. */
  within?: string;
}

interface SavedMends {
  /** A commit at the edge of a shallow clone has another diff once its parent is fetched. */
  shallow: string;
  mends: [hash: string, mends: Mend[]][];
}

/** A fix that changes more is a rewrite, and would resemble every other fix to its files. */
const MOST_LINES = 300;
const LONGEST_LINE = 300;
/** Each restart costs a git process, so give up on a clone that lacks most of its objects. */
const MOST_RESTARTS = 30;
const NO_CODE = /^(?:$|\/\/|\/\*|\*(?: |\/|$)|#(?: |$)|-- |import\b|from \S+ import\b)/;

function readMend(path: string, { header, lines }: Hunk): Mend {
  const select = (mark: string): string[] =>
    lines
      .filter((line) => line[0] === mark && line.length <= LONGEST_LINE)
      .map((line) => oneLine(line.slice(1)))
      .filter((line) => !NO_CODE.test(line));
  const [removed, added] = [select('-'), select('+')];
  // Git names the function before a new one, which the hunk then has not changed.
  const defined = findDefinedName(removed[0] ?? added[0] ?? '');
  return { path, removed, added, within: defined ?? findDefinedName(header.slice(header.indexOf('@@', 2) + 3)) };
}

function listMends({ files }: Patch): Mend[] {
  const sources = files.filter(({ kind }) => kind === 'source');
  if (sources.flatMap(({ hunks }) => hunks.flatMap(({ lines }) => lines)).length > MOST_LINES) return [];
  return maskPatch(sources)
    .flatMap(({ path, hunks }: FilePatch) => hunks.map((hunk) => readMend(path, hunk)))
    .filter(({ removed, added }) => removed.join('').replaceAll(' ', '') !== added.join('').replaceAll(' ', ''));
}

/** Adds what git can read of these commits to `known`, in the order given. */
async function readMissing(checkout: Checkout, hashes: readonly string[], known: Map<string, Mend[]>): Promise<void> {
  let unread = hashes;
  for (let restarts = 0; unread.length > 0 && restarts < MOST_RESTARTS; restarts++) {
    let last: Patch | undefined;
    try {
      for await (last of readPatches(checkout, unread)) known.set(last.hash, listMends(last));
      return;
    } catch (error) {
      if (!(error instanceof GitRefusal)) throw error;
      const rest = unread.filter((hash) => !known.has(hash));
      // A round that got anywhere starts again from where it stopped.
      unread = last ? rest : rest.slice(1);
    }
  }
}

/** What these commits did to source code. One that git cannot read in this clone is absent. */
export async function loadMends(
  checkout: Checkout,
  hashes: readonly string[],
  shallow: string,
): Promise<Map<string, Mend[]>> {
  const name = cacheName({ dir: checkout.root }, 'mends');
  const saved = readCache(checkout, name, (bytes): SavedMends => JSON.parse(bytes.toString()));
  const wanted = new Set(hashes);
  const known = new Map(saved?.shallow === shallow ? saved.mends.filter(([hash]) => wanted.has(hash)) : []);
  const sizeBefore = known.size;
  await readMissing(
    checkout,
    hashes.filter((hash) => !known.has(hash)),
    known,
  );
  if (known.size > sizeBefore)
    saveCacheLater(checkout, name, () => Buffer.from(JSON.stringify({ shallow, mends: [...known] })));
  return known;
}
