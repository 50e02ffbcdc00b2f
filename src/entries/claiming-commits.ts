import { memoize, recentlyUsed } from '../common/collections.ts';
import { sha256 } from '../common/digest.ts';
import { MOST_BOARDS_IN_MEMORY } from '../common/limits.ts';
import { readRevert } from '../history/message.ts';
import { isSameCommit } from '../history/reverts.ts';
import { type FixClaim, readFixClaims } from '../reading/fix-claims.ts';
import type { BoardRef } from '../store/boards.ts';
import { cacheName, readBoardCache, saveCacheLater } from '../store/cache.ts';
import { type Checkout, hasSharedBoard } from '../store/checkout.ts';
import { type Head, readHead } from '../store/git/head.ts';
import { findCommit, gitIfAble } from '../store/git/run.ts';
import { isPrivate } from '../store/private-place.ts';

/*
 * The commits of this branch that say they fix an entry. Readiness needs them in a new process right after a commit,
 * so they have a small cache of their own and never wait for the history index.
 */

export interface ClaimingCommit {
  hash: string;
  time: number;
  /** A digest, since the title may hold a secret. */
  title: string;
  claims: FixClaim[];
  files: string[];
  undid?: { hashes: string[]; title?: string };
}

interface Scan {
  head: string;
  shallow: string;
  /** Newest first. */
  commits: ClaimingCommit[];
}

const CACHE = 'fix-claims';
const MOST_FILES = 100;
const LONGEST_MESSAGE = 20_000;
const LOG = [
  ...['log', '-z', '--date-order', '--left-right', '--format=%x01%m %H %at%x00%B', '--encoding=UTF-8'],
  ...['--no-show-signature', '--no-color', '-i', '-E', '--grep=(fix|close|resolve).*[BFQO][0-9]{3}'],
  '--grep=^(revert|reapply)|This reverts commit',
];
const WITH_FILES = ['--name-only', '--no-renames', '--relative'];
const MERGE_REVERT = /This reverts commit ([0-9a-f]{7,64}),\s+reversing\s+changes made to ([0-9a-f]{7,64})/;

const scans = recentlyUsed<{ mark?: string; scan?: Promise<Scan | undefined> }>(MOST_BOARDS_IN_MEMORY);

/** A squashed pull request gains its number, which a revert's quote of the title may lack. */
const digestTitle = (title: string): string => sha256(title.replace(/ \(#\d+\)$/, ''), 8);

async function readMessage(
  checkout: Checkout,
  message: string,
): Promise<Omit<ClaimingCommit, 'hash' | 'time' | 'files'>> {
  const [title = ''] = message.split('\n', 1);
  const revert = readRevert({ title, body: message.slice(title.length) });
  if (!revert) return { title: digestTitle(title), claims: readFixClaims(message) };
  const [, merge, parent] = MERGE_REVERT.exec(message) ?? [];
  const merged = merge && (await gitIfAble(checkout, ['rev-list', `${parent}..${merge}`, '--']));
  const hashes = [...revert.hashes, ...(merged?.match(/\w+/g) ?? [])];
  // A revert may be the fix. Only the title that it quotes is another commit's word.
  const claims = readFixClaims(revert.title ? message.slice(title.length) : message);
  return { title: digestTitle(title), claims, undid: { hashes, title: revert.title && digestTitle(revert.title) } };
}

/** Reads only the commits by which HEAD differs from the last scan. Undefined when git cannot tell. */
async function scanSince(checkout: Checkout, head: string, last?: Scan): Promise<ClaimingCommit[] | undefined> {
  const range = [last ? `${last.head}...${head}` : head, '--'];
  // A partial clone may lack the trees that name a commit's files.
  const log =
    (await gitIfAble(checkout, [...LOG, ...WITH_FILES, ...range])) ?? (await gitIfAble(checkout, [...LOG, ...range]));
  if (log === undefined) return undefined;
  const added: ClaimingCommit[] = [];
  const gone = new Set<string>();
  for (const logged of `\0${log}`.split('\0\x01').slice(1)) {
    const [header = '', message = '', ...paths] = logged.split(/\0\n?/);
    const [side, hash = '', seconds] = header.split(' ');
    if (side === '<') {
      gone.add(hash);
      continue;
    }
    const said = await readMessage(checkout, message.slice(0, LONGEST_MESSAGE));
    const files = said.claims.length > 0 ? paths.filter(Boolean).slice(0, MOST_FILES) : [];
    if (said.undid || said.claims.length > 0) added.push({ ...said, hash, time: Number(seconds) * 1000, files });
  }
  return [...added, ...(last?.commits ?? []).filter(({ hash }) => !gone.has(hash))];
}

async function updateScan(ref: BoardRef, { hash, shallow }: Head, known?: Scan): Promise<Scan | undefined> {
  const { checkout } = ref;
  const head = hash ?? (await findCommit(checkout, 'HEAD'));
  if (!head) return undefined;
  const saved = known ?? readBoardCache(ref, CACHE, (bytes) => JSON.parse(bytes.toString()) as Scan);
  const last = saved?.shallow === shallow ? saved : undefined;
  if (last?.head === head) return last;
  const commits = (last && (await scanSince(checkout, head, last))) ?? (await scanSince(checkout, head));
  if (!commits) return undefined;
  const scan = { head, shallow, commits };
  saveCacheLater(checkout, cacheName(ref, CACHE), () => Buffer.from(JSON.stringify(scan)));
  return scan;
}

function dropReverted(commits: readonly ClaimingCommit[]): ClaimingCommit[] {
  const reverted = new Set<ClaimingCommit>();
  commits.forEach((commit, at) => {
    const { undid } = commit;
    if (!undid || reverted.has(commit)) return;
    const older = commits.slice(at + 1);
    const named = older.filter(({ hash }) => undid.hashes.some((target) => isSameCommit(target, hash)));
    // A rebase or a squash changes hashes, so the title decides when no hash is known.
    const targets = named.length > 0 ? named : older.filter(({ title }) => title === undid.title).slice(0, 1);
    for (const target of targets) reverted.add(target);
  });
  return commits.filter((commit) => commit.claims.length > 0 && !reverted.has(commit));
}

const findStanding = memoize(({ commits }: Scan) => dropReverted(commits));

/** Newest first, without those that were reverted. It starts git only when HEAD has moved. */
export async function listClaimingCommits(ref: BoardRef): Promise<ClaimingCommit[]> {
  if (!ref.checkout.git) return [];
  // Where the repository has a board of its own, the ids in commits are that board's.
  if (isPrivate(ref.checkout) && hasSharedBoard(ref.checkout.root)) return [];
  const head = readHead(ref.checkout.git);
  const state = scans(ref.dir, () => ({}));
  if (state.mark !== head.mark) {
    const earlier = Promise.resolve(state.scan).catch(() => undefined);
    Object.assign(state, { mark: head.mark, scan: earlier.then((known) => updateScan(ref, head, known)) });
  }
  const scan = await state.scan;
  return scan ? findStanding(scan) : [];
}
