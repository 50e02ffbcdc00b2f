import { join } from 'node:path';
import { indexBy, recentlyUsed } from '../common/collections.ts';
import { orUnusable } from '../common/errors.ts';
import { entriesNamed } from '../knowledge/hypotheses/hypotheses.ts';
import { locateFrontmatter } from '../records/frontmatter/spans.ts';
import { idInFileName, isCommitHash, shortHash } from '../records/ids.ts';
import { ENTRY_TYPES, KINDS } from '../records/kinds.ts';
import { type Entry, isResolved } from '../records/record.ts';
import { detached } from '../search/terms/tokenize.ts';
import type { Board } from '../store/board.ts';
import { type BoardRef, isInWorkTree } from '../store/boards.ts';
import { checkoutKey, type GitPlaces, listSiblings, statePath } from '../store/checkout.ts';
import { namesIn, tryStat } from '../store/files/files.ts';
import { isText, objectWith, optional, readState } from '../store/files/state-files.ts';
import { readHead } from '../store/git/head.ts';
import { stampRefs } from '../store/git/refs.ts';
import { BARE_PATCH, gitIfAble } from '../store/git/run.ts';
import { hasUnmergedWork } from '../store/git/unmerged-work.ts';
import { openRecordReader } from '../store/record-reader.ts';
import type { FileChange } from '../store/writing/transaction.ts';
import { knownLeases, type Lease, leasesElsewhere, releaseChange } from './clones/leases.ts';

/*
 * Each worktree and branch has its own copy of an entry. This finds the entries that were resolved, or taken a step
 * further, in a copy that is not merged into this one.
 */

export interface Progress {
  kind: 'resolved' | 'step';
  /** "on the branch x", "in the worktree y" or "in another clone". */
  place: string;
}

/** A change to an entry somewhere else, and the commit that it was made on top of or in. */
interface Report extends Progress {
  id: string;
  commit?: string;
}

/** Says which worktree to look in, so that finding uncommitted progress needs no scan of them all. */
interface ProgressMark {
  id: string;
  root: string;
  commit?: string;
}

const PROGRESS_MARK = objectWith({ id: isText, root: isText, commit: optional(isText) });
const RESOLVED = /^status: *["']?resolved\b/im;
/** Matches the start of the comment that a finished step adds. A failed `tdd` or a "cannot proceed" is no progress. */
const STEP_COMMENT = /\*\*(?:tdd\*\* \S+:\s+(?!failed)|(?:review|validate)\*\* \S+:\s+)(?!cannot\s+proceed)/g;
/** RESOLVED and STEP_COMMENT, loosely, in the syntax of `git log -G`. */
const PROGRESS_LINE = String.raw`^status: *["']?[Rr]esolved|\*\*(tdd|review|validate)\*\* `;
const MOST_CACHED_LOGS = 64;

const marksFolder = ({ checkout, project }: BoardRef): string => statePath(checkout, 'progress', project);

export function saysResolved(text: string): boolean {
  const frontmatterEnd = orUnusable(() => locateFrontmatter(text).closing);
  return RESOLVED.test(text.slice(0, frontmatterEnd));
}

/** The state file that tells other worktrees to look at this one's copy of an entry. */
export function markProgress(ref: BoardRef, id: string): FileChange & { text: string } {
  const { checkout } = ref;
  const mark: ProgressMark = { id, root: checkout.root, commit: checkout.git && readHead(checkout.git).hash };
  return { path: join(marksFolder(ref), `${id}-${checkoutKey(checkout)}`), text: JSON.stringify(mark) };
}

/** The files that mark progress on one entry, or on any. */
export function listProgressMarks(ref: BoardRef, id?: string): string[] {
  const names = namesIn(marksFolder(ref)).filter((name) => !id || name.startsWith(`${id}-`));
  return names.map((name) => join(marksFolder(ref), name));
}

/** Takes back what told other worktrees and clones that the entry was resolved. */
export function reopeningChanges(ref: BoardRef, id: string): FileChange[] {
  const lease = knownLeases(ref).find(({ entry, state }) => entry === id && state === 'resolved');
  return [
    ...listProgressMarks(ref, id).map((path) => ({ path, text: null })),
    ...(lease ? [releaseChange(ref, lease)] : []),
  ];
}

function listStepTimes(text: string): number[] {
  return (text.match(STEP_COMMENT) ?? []).flatMap((comment) => Date.parse(/ (\S+):\s/.exec(comment)?.[1] ?? '') || []);
}

/** The time in the comment of an entry's last finished step. */
export function findLastStep(text: string): number | undefined {
  return listStepTimes(text).at(-1);
}

/** Whether this text of an entry lacks the progress that another clone's lease tells of. */
export function lacksProgress(text: string, { state, at }: Lease): boolean {
  return !saysResolved(text) && (state === 'resolved' || (state === 'stepped' && !listStepTimes(text).includes(at)));
}

function findInClones(board: Board): Report[] {
  return leasesElsewhere(board.ref).flatMap((lease): Report[] => {
    const entry = findOpenEntry(board, lease.entry);
    if (!entry || !lacksProgress(board.read(entry), lease)) return [];
    return [{ id: entry.id, kind: lease.state === 'resolved' ? 'resolved' : 'step', place: 'in another clone' }];
  });
}

/** The lines that some commits added to and removed from each entry, newest first, where they touch its status or steps. */
async function logProgress(ref: BoardRef, revisions: readonly string[]) {
  if (!isInWorkTree(ref)) return [];
  const { checkout, path } = ref;
  const folders = ENTRY_TYPES.map((type) => `:(literal)${path}/${KINDS[type].folder}`);
  const args = ['log', '--ignore-missing', '--topo-order', '--source', '--format=%x00%H %S', `-G${PROGRESS_LINE}`];
  const log = await gitIfAble(checkout, [...args, ...BARE_PATCH, ...revisions, '--', ...folders]);
  return (log ?? '').split('\0').flatMap((logged) => {
    const [head = '', ...files] = logged.split(/^diff --git /m);
    const [commit = '', source = ''] = head.trim().split(' ');
    const byId = indexBy(files, (file) => [idInFileName(/\/([^/\n]*)\n/.exec(file)?.[1] ?? '')]);
    return [...byId].flatMap(([id, patches]) => {
      const linesWith = (sign: RegExp): string => (patches.join('').match(sign) ?? []).join('\n');
      return id ? [{ id, commit, source, added: linesWith(/(?<=^\+).*/gm), removed: linesWith(/(?<=^-).*/gm) }] : [];
    });
  });
}

/** Keeps what `read` makes of a log until `version` changes. */
function cacheLog<Value>(read: (ref: BoardRef, revisions: readonly string[]) => Promise<Value>) {
  const getCached = recentlyUsed<Promise<Value>>(MOST_CACHED_LOGS);
  return (ref: BoardRef, revisions: readonly string[], version: string): Promise<Value> =>
    getCached([ref.checkout.root, ref.path, version, ...revisions].join('\0'), () => read(ref, revisions));
}

const listProgress = cacheLog(logProgress);

/** Each time that one of these commits resolved or reopened an entry. It keeps none of the log, which can be large. */
export const listResolutionChanges = cacheLog(async (ref, revisions) =>
  (await logProgress(ref, revisions))
    .filter(({ added, removed }) => RESOLVED.test(`${added}\n${removed}`))
    .map(({ id, commit, added }) => ({ id, commit: detached(commit), resolves: RESOLVED.test(added) })),
);

function hasUnknownStep(board: Board, entry: Entry, text: string): boolean {
  return (text.match(STEP_COMMENT) ?? []).some((comment) => !board.read(entry).includes(comment.trim()));
}

function findOpenEntry(board: Board, id: string): Entry | undefined {
  return entriesNamed(board, [id]).find((entry) => !isResolved(entry));
}

function findUncommitted(board: Board): Report[] {
  const { checkout, project } = board.ref;
  const folder = marksFolder(board.ref);
  const marks = namesIn(folder)
    .filter((name) => !name.endsWith(checkoutKey(checkout)) && findOpenEntry(board, name.split('-')[0] ?? ''))
    .flatMap((name) => readState<ProgressMark>(join(folder, name), PROGRESS_MARK) ?? []);
  return [...indexBy(marks, ({ root }) => [root])].flatMap(([root, ofWorktree]) => {
    const read = openRecordReader({ ...checkout, root }, project);
    return ofWorktree.flatMap(({ id, commit }): Report[] => {
      const [entry, text, place] = [findOpenEntry(board, id), read(id) ?? '', `in the worktree ${root}`];
      if (saysResolved(text)) return [{ id, commit, place, kind: 'resolved' }];
      return entry && hasUnknownStep(board, entry, text) ? [{ id, commit, place, kind: 'step' }] : [];
    });
  });
}

async function findCommitted(board: Board, git: GitPlaces): Promise<Report[]> {
  const otherHeads = listSiblings(board.ref.checkout).flatMap(
    (sibling) => (sibling.git && readHead(sibling.git).hash) ?? [],
  );
  const version = stampRefs(git.common) ?? String(performance.now());
  const revisions = ['--branches', ...otherHeads, '--not', readHead(git).hash ?? 'HEAD'];
  const reports: Report[] = [];
  const reopened = new Set<string>();
  for (const { id, commit, source, added, removed } of await listProgress(board.ref, revisions, version)) {
    const entry = findOpenEntry(board, id);
    const place = isCommitHash(source) ? `in commit ${shortHash(commit)}` : `on the branch ${source}`;
    if (!entry || reopened.has(`${source} ${id}`)) continue;
    if (RESOLVED.test(added)) reports.push({ id, commit, place, kind: 'resolved' });
    else if (RESOLVED.test(removed)) reopened.add(`${source} ${id}`);
    else if (hasUnknownStep(board, entry, added)) reports.push({ id, commit, place, kind: 'step' });
  }
  return reports;
}

/** Where all worktrees share one record, a step shows in each at once. The code that it was made on does not. */
async function findStepsOnOtherCode(board: Board): Promise<Map<string, Progress>> {
  const progress = new Map<string, Progress>();
  const getTime = (path: string): number => tryStat(path)?.mtimeMs ?? 0;
  for (const { id } of board.entries.filter((entry) => !isResolved(entry) && (entry.needs ?? 'tdd') !== 'tdd')) {
    const [latest] = listProgressMarks(board.ref, id).sort((a, b) => getTime(b) - getTime(a));
    const mark = latest && readState<ProgressMark>(latest, PROGRESS_MARK);
    if (mark && (await hasUnmergedWork(board.ref.checkout, mark.root, mark.commit))) {
      progress.set(id, { kind: 'step', place: `in the worktree ${mark.root}` });
    }
  }
  return progress;
}

/** By entry id. Only entries that are open here are looked for. */
export async function findProgressElsewhere(board: Board): Promise<Map<string, Progress>> {
  const { git } = board.ref.checkout;
  const progress = new Map<string, Progress>();
  if (!git) return progress;
  if (!isInWorkTree(board.ref)) return findStepsOnOtherCode(board);
  const head = readHead(git).hash ?? 'HEAD';
  const reports = [...findInClones(board), ...(await findCommitted(board, git)), ...findUncommitted(board)];
  for (const { id, commit, kind, place } of reports) {
    if (progress.get(id)?.kind === 'resolved') continue;
    // The entry is open here. If this branch has resolved it since that commit, by a merge or a squash, it was reopened
    // on purpose and the other resolution no longer counts.
    const since =
      kind === 'resolved' && commit && commit !== head
        ? await listResolutionChanges(board.ref, [`${commit}..${head}`], readHead(git).mark)
        : [];
    const wasReopened = since.some((change) => change.id === id);
    if (!wasReopened) progress.set(id, { kind, place });
  }
  return progress;
}
