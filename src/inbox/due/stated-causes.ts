import { memoize } from '../../common/collections.ts';
import { orUnusable } from '../../common/errors.ts';
import type { Commit } from '../../history/history-index.ts';
import { entriesListing } from '../../history/listed-commits.ts';
import { readDiagnosis } from '../../reading/statements/statements.ts';
import { isCommitHash, normalizeId } from '../../records/ids.ts';
import { sectionText } from '../../records/markdown/blocks.ts';
import { type Entry, isEntry, isFixed, isResolved, listPaths } from '../../records/record.ts';
import type { Board } from '../../store/board.ts';
import type { Draft } from '../../store/writing/draft.ts';
import { isFixId } from '../fixes/fix.ts';
import { readFixes } from '../fixes/fix-store.ts';
import { CAUSE_SECTION, FAILED_FIX_SECTION } from '../sharing/fix-sections.ts';
import { type BranchHistory, explainRevert } from '../sharing/fix-standing.ts';
import { listPromotedIds } from '../unreviewed.ts';

/** An entry, or a commit that no entry lists, with the cause that it states. */
export interface StatedCause {
  /** Names it even while its entry's id is provisional. */
  key: string;
  title: string;
  cause?: string;
  files: string[];
  entry?: Entry;
  commit?: Commit;
}

const MOST_ENTRIES_READ = 1000;
const MOST_CAUSES = 150;
const FEATURE_TITLE = /^feat(?:ure)?(?:\([^)]*\))?!?:/i;
const getKnownCause = memoize((_entry: Entry): { cause?: string } => ({}));

/** Empty when it states none, or when it is open again after a fix that did not hold. */
export function readEntryCause(board: Board, entry: Entry): string {
  const known = getKnownCause(entry);
  if (known.cause !== undefined) return known.cause;
  const text = orUnusable(() => board.readMasked(entry)) ?? '';
  const isInDoubt = !isResolved(entry) && text.includes(`## ${FAILED_FIX_SECTION}`);
  known.cause = /^#+ +cause/im.test(text) && !isInDoubt ? sectionText(text, CAUSE_SECTION) : '';
  return known.cause;
}

/** The fix that an entry came from, or else its id. An entry that this plan creates has no firm id yet. */
export function nameEntry({ board }: Draft, entry: Entry): string {
  const origin = board.find(entry.id) ? undefined : (entry.promoted_from[0] ?? entry.commits[0]);
  return entry.promoted_from.find(isFixId) ?? origin ?? entry.id;
}

function describeEntry(draft: Draft, entry: Entry): StatedCause {
  const cause = readEntryCause(draft.boardWithChanges, entry) || undefined;
  return { key: nameEntry(draft, entry), title: entry.title, cause, files: listPaths(entry), entry };
}

function describeCommit(commit: Commit): StatedCause {
  return {
    key: commit.hash,
    title: commit.title,
    cause: readDiagnosis(commit.body).cause,
    files: commit.files,
    commit,
  };
}

/** The latest causes that the board and this branch state, without those of features and reverted commits. */
export function listStatedCauses(draft: Draft, history: BranchHistory): StatedCause[] {
  const board = draft.boardWithChanges;
  const entries = board.entries
    .filter(
      (entry) => entry.type === 'bug' && (isFixed(entry) || !isResolved(entry)) && !board.duplicates.has(entry.id),
    )
    .slice(-MOST_ENTRIES_READ)
    .filter((entry) => readEntryCause(board, entry) && !explainRevert(entry.commits.slice(-1), history))
    .map((entry) => describeEntry(draft, entry));
  // A fix and its commit are one incident.
  const ofFixes = new Set([...readFixes(board.ref.checkout).values()].flatMap(({ commits }) => commits));
  const stated = new Set(entries.map(({ cause }) => cause));
  const commits = (history.index?.listWithCause() ?? [])
    .filter((hash) => !ofFixes.has(hash) && entriesListing(board)(hash).length === 0 && !explainRevert([hash], history))
    .flatMap((hash) => history.index?.get(hash) ?? [])
    .filter(({ title }) => !FEATURE_TITLE.test(title))
    .slice(-MOST_CAUSES)
    .map(describeCommit)
    // A cherry-pick repeats its message.
    .filter(({ cause }) => cause && !stated.has(cause) && stated.add(cause));
  return [...entries.slice(-MOST_CAUSES), ...commits];
}

/** Finds what a decision names: a fix or finding that has an entry, an entry, or a commit of this branch. */
export function findStatedCause(draft: Draft, { index }: BranchHistory, name: string): StatedCause | undefined {
  const board = draft.boardWithChanges;
  const record = listPromotedIds(board).get(name) ?? board.find(normalizeId(name));
  if (record) return isEntry(record) ? describeEntry(draft, record) : undefined;
  const hash = isCommitHash(name) && index?.complete(name.toLowerCase());
  const commit = hash ? index?.get(hash) : undefined;
  const [listing] = commit ? entriesListing(board)(commit.hash) : [];
  return listing ? describeEntry(draft, listing) : commit && describeCommit(commit);
}
