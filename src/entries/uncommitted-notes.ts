import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { memoize, recentlyUsed } from '../common/collections.ts';
import { timestamp } from '../common/dates.ts';
import { sha256 } from '../common/digest.ts';
import { MOST_BOARDS_IN_MEMORY } from '../common/limits.ts';
import { escapeRegExp } from '../common/text.ts';
import type { Finding, NewFinding } from '../records/finding.ts';
import { compareIds } from '../records/ids.ts';
import type { Board } from '../store/board.ts';
import { type BoardRef, isInWorkTree } from '../store/boards.ts';
import { listSiblings, statePath } from '../store/checkout.ts';
import { deleteFile, namesIn, unlessUnreadable } from '../store/files/files.ts';
import { arrayOf, isNumber, isText, objectWith, optional, readState } from '../store/files/state-files.ts';
import { readHead } from '../store/git/head.ts';
import { stampRefs } from '../store/git/refs.ts';
import { BARE_PATCH, gitIfAble } from '../store/git/run.ts';
import { isPrivate } from '../store/private-place.ts';
import { openRecordReader, type RecordReader } from '../store/record-reader.ts';
import type { Draft } from '../store/writing/draft.ts';

/*
 * A new record is an untracked file, which `git clean` or the removal of its worktree destroys. So the clone keeps what
 * the record was made from until it is committed, and offers that as a finding if the record disappears first.
 */

interface KeptNote {
  finding: Finding;
  recordId: string;
  /**
   * Text to search for, in worktrees and commits, to tell that the record still exists: its id line or the finding's
   * id.
   */
  proof: string;
  keptAt: number;
  /** The commit that was checked out then. Only a later one can hold the record. */
  head?: string;
}

const TEXTS = arrayOf(isText);
export const FINDING = objectWith({
  ...{ id: isText, type: isText, title: isText, evidence: isText, capturedAt: isText },
  ...{ files: TEXTS, patterns: TEXTS, priority: optional(isText), session: optional(isText) },
});
const KEPT_NOTE = objectWith({
  finding: FINDING,
  recordId: isText,
  proof: isText,
  keptAt: isNumber,
  head: optional(isText),
});
/** Bounds the length of git's command line. */
const PROOFS_PER_SEARCH = 200;

const notesFolder = ({ checkout, project }: BoardRef): string =>
  statePath(checkout, 'findings', project, 'uncommitted');
const findingKey = (findingId: string): string => sha256(findingId, 16);

/** The file name holds the record's id, so that a note whose record is on this board need not be read. */
function notePath(ref: BoardRef, recordId: string, findingId: string, origin: 'promoted' | 'created'): string {
  return join(notesFolder(ref), `${origin}-${recordId}-${findingKey(findingId)}`);
}

function serializeNote({ checkout: { git } }: BoardRef, finding: Finding, recordId: string, proof: string): string {
  return JSON.stringify({
    finding,
    recordId,
    proof,
    keptAt: Date.now(),
    head: git && readHead(git).hash,
  } satisfies KeptNote);
}

/** Git never removes a private board's records, so one that is gone was deleted on purpose. */
const canGitLose = ({ checkout }: BoardRef): boolean => checkout.git !== undefined && !isPrivate(checkout);

export function keepPromotedFinding(draft: Draft, recordId: string, finding: Finding): void {
  const { ref } = draft.board;
  const note = serializeNote(ref, finding, recordId, finding.id);
  if (canGitLose(ref)) draft.write(notePath(ref, recordId, finding.id, 'promoted'), note);
}

export function keepCreatedRecord(draft: Draft, recordId: string, content: NewFinding): void {
  const { ref } = draft.board;
  const finding = { ...content, id: `f-${randomBytes(6).toString('hex')}`, capturedAt: timestamp() };
  const note = serializeNote(ref, finding, recordId, `id: ${recordId}`);
  if (canGitLose(ref)) draft.writeAfterwards(notePath(ref, recordId, finding.id, 'created'), note);
}

/** Drops the notes of findings that are about to get a new outcome. */
export function dropNotes(draft: Draft, findingIds: readonly string[]): void {
  const folder = notesFolder(draft.board.ref);
  const keys = new Set(findingIds.map(findingKey));
  for (const name of namesIn(folder))
    if (keys.has(name.slice(name.lastIndexOf('-') + 1))) draft.write(join(folder, name), null);
}

const promotedKeys = memoize(
  (board: Board) => new Set(board.entries.flatMap(({ promoted_from }) => promoted_from.map(findingKey))),
);

/** The proofs that some commit has added to the board. Stashes do not count, since they are easily dropped. */
export async function findCommitted(
  ref: BoardRef,
  notes: readonly Pick<KeptNote, 'proof' | 'keptAt' | 'head'>[],
): Promise<Set<string>> {
  const { checkout, path } = ref;
  const committed = new Set<string>();
  if (!isInWorkTree(ref)) return committed;
  for (let start = 0; start < notes.length; start += PROOFS_PER_SEARCH) {
    const some = notes.slice(start, start + PROOFS_PER_SEARCH);
    const { head } = some.reduce((oldest, note) => (note.keptAt < oldest.keptAt ? note : oldest));
    const revisions = ['--ignore-missing', '--exclude=refs/stash', '--all', ...(head ? [`^${head}`] : [])];
    const anyProof = some.map(({ proof }) => escapeRegExp(proof)).join('|');
    const search = ['log', ...revisions, '--full-history', `-G${anyProof}`];
    const diff = await gitIfAble(checkout, [...search, ...BARE_PATCH, '--format=', '--', `:(literal)${path}`]);
    for (const [proof] of diff?.matchAll(new RegExp(`(?:${anyProof})(?!\\w)`, 'g')) ?? []) committed.add(proof);
  }
  return committed;
}

/** Reads the notes whose names pass `isWanted`, deletes those that are committed by now, and gives the rest. */
async function settleNotes(ref: BoardRef, isWanted: (name: string) => boolean, isSafe?: (note: KeptNote) => boolean) {
  const notes = namesIn(notesFolder(ref))
    .filter((name) => !name.startsWith('.') && isWanted(name))
    .map((name) => join(notesFolder(ref), name))
    .flatMap((path) => {
      const note = readState<KeptNote>(path, KEPT_NOTE);
      return note && !isSafe?.(note) ? [{ ...note, path }] : [];
    });
  const committed = await findCommitted(ref, notes);
  for (const { proof, path } of notes) if (committed.has(proof)) unlessUnreadable(() => deleteFile(path));
  return notes.filter(({ proof }) => !committed.has(proof));
}

const getLastSearch = recentlyUsed<{ refs?: string }>(MOST_BOARDS_IN_MEMORY);

/** It only tidies up, so it is skipped until a branch has moved. */
export async function dropCommittedNotes(ref: BoardRef): Promise<void> {
  const last = getLastSearch(ref.dir, () => ({}));
  const refs = ref.checkout.git && stampRefs(ref.checkout.git.common);
  if (refs && refs === last.refs) return;
  await settleNotes(ref, () => true);
  last.refs = refs;
}

/** The findings whose record is in no worktree and no commit. */
export async function findLostNotes(board: Board): Promise<Finding[]> {
  const { ref } = board;
  const isMissingHere = (name: string): boolean => {
    const [origin, recordId = '', key = ''] = name.split('-');
    return origin === 'created' ? !board.find(recordId) : !promotedKeys(board).has(key);
  };
  let readers: RecordReader[] | undefined;
  const isInAWorktree = ({ recordId, proof }: KeptNote): boolean => {
    // Search the raw files, so that a record that cannot be parsed does not count as lost.
    readers ??= [ref.checkout, ...listSiblings(ref.checkout)].map((checkout) =>
      openRecordReader(checkout, ref.project),
    );
    return readers.some((read) => read(recordId)?.includes(proof));
  };
  const lost = await settleNotes(ref, isMissingHere, isInAWorktree);
  return lost.sort((a, b) => a.keptAt - b.keptAt || compareIds(a.recordId, b.recordId)).map(({ finding }) => finding);
}
