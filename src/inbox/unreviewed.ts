import { memoize, recentlyUsed } from '../common/collections.ts';
import { MOST_BOARDS_IN_MEMORY } from '../common/limits.ts';
import type { Finding } from '../records/finding.ts';
import { Corpus, type Document } from '../search/index/corpus.ts';
import { syncCorpus } from '../search/index/sync-corpus.ts';
import { search } from '../search/search.ts';
import type { Board } from '../store/board.ts';
import type { Checkout } from '../store/checkout.ts';
import { readFindingCopies } from './finding-copies.ts';
import { linkFixCommitsIfAble } from './fixes/carrying-commits.ts';
import { describeFix } from './fixes/describe-fix.ts';
import { type Fix, listFixFiles, listFixFunctions } from './fixes/fix.ts';
import { type FixIndex, type FixIndexKind, openFixFolder } from './fixes/fix-folder.ts';
import { readSomeFixes } from './fixes/fix-store.ts';
import { readInboxFiles } from './inbox.ts';

/* The findings and fixes of every worktree, indexed so that they can be recalled before anyone has reviewed them. */

export interface WaitingFinding {
  finding: Finding;
  /** Set when it waits in another worktree. */
  branch?: string;
}

/** Notes by the keys of their documents. */
export interface Indexed<Note> {
  corpus: Corpus;
  notes: Pick<ReadonlyMap<string, Note>, 'get'>;
}

const getFindingCorpus = recentlyUsed<Corpus>(MOST_BOARDS_IN_MEMORY);

/** A finding's text can be edited by hand, so its id alone is no key. */
const getFindingKey = memoize(({ id, title, evidence, files }: Finding) =>
  JSON.stringify([id, title, evidence, files]),
);

export const listPromotedIds = memoize(
  (board: Board) => new Map(board.entries.flatMap((entry) => entry.promoted_from.map((id) => [id, entry] as const))),
);

export function indexFindings(board: Board): { corpus: Corpus; notes: ReadonlyMap<string, WaitingFinding> } {
  const here = readInboxFiles(board.ref).items;
  const ids = new Set(here.map(({ finding }) => finding.id));
  const waiting: WaitingFinding[] = [
    ...here.filter(({ handled }) => !handled),
    ...readFindingCopies(board.ref).filter(({ finding }) => !ids.has(finding.id)),
  ].filter(({ finding }) => !listPromotedIds(board).has(finding.id));
  const notes = new Map(waiting.map((note) => [getFindingKey(note.finding), note]));
  const corpus = getFindingCorpus(board.ref.dir, () => new Corpus());
  syncCorpus(corpus, notes, ({ finding: { title, evidence, files, capturedAt } }) => ({
    title,
    body: evidence,
    files,
    time: Date.parse(capturedAt),
  }));
  return { corpus, notes };
}

function toFixDocument(fix: Fix): Omit<Document, 'key'> {
  const { title, symptom, error, cause, ruledOut, endedAt } = fix;
  const body = [symptom !== title && symptom, error, cause, ...ruledOut, ...listFixFunctions(fix)];
  return { title, body: body.filter(Boolean).join('\n'), files: listFixFiles(fix), time: Date.parse(endedAt) };
}

const FIX_WORDS: FixIndexKind<FixIndex & { corpus: Corpus }> = {
  cache: 'words.cache',
  create: (packed) => {
    const corpus = packed ? Corpus.unpack(packed) : new Corpus();
    return {
      corpus,
      keys: () => corpus.keys(),
      has: (key) => corpus.has(key),
      add: (key, fix) => corpus.add({ key, ...toFixDocument(fix) }),
      remove: (key) => corpus.remove(key),
      pack: () => corpus.pack(),
    };
  },
};

export function indexFixes(checkout: Checkout): Indexed<Fix> {
  const folder = openFixFolder(checkout);
  return { corpus: folder.index(FIX_WORDS).corpus, notes: { get: (key) => folder.read([key])[0] } };
}

function describeFinding({ finding: { id, title, evidence, files, capturedAt }, branch }: WaitingFinding) {
  const date = capturedAt.slice(0, 10);
  return { id, kind: 'finding' as const, status: 'unreviewed', date, branch, title, evidence, files };
}

export type UnreviewedNote = ReturnType<typeof describeFinding> | ReturnType<typeof describeFix>;

/** Someone may have typed a secret into the inbox by hand. */
async function maskNotes(notes: UnreviewedNote[]): Promise<UnreviewedNote[]> {
  return notes.length > 0 ? (await import('../records/secrets/mask.ts')).maskDeep(notes).value : notes;
}

/** The fixes, then the findings, that hold every word of `text`. */
export async function searchUnreviewed(boards: readonly Board[], text: string, most: number) {
  const find = <Note>({ corpus, notes }: Indexed<Note>): Note[] =>
    search(corpus, text).flatMap((key) => notes.get(key) ?? []);
  if (boards[0]) await linkFixCommitsIfAble(boards[0].ref.checkout);
  const fixes = (boards[0] ? find(indexFixes(boards[0].ref.checkout)) : []).filter(
    ({ id }) => !boards.some((board) => listPromotedIds(board).has(id)),
  );
  const findings = boards.flatMap((board) => find(indexFindings(board)));
  const notes = [...fixes.slice(0, most).map(describeFix), ...findings.slice(0, most).map(describeFinding)];
  return { notes: await maskNotes(notes.slice(0, most)), total: fixes.length + findings.length };
}

export async function findUnreviewed(boards: readonly Board[], id: string): Promise<UnreviewedNote | undefined> {
  if (boards[0]) await linkFixCommitsIfAble(boards[0].ref.checkout);
  const fix = boards[0] && readSomeFixes(boards[0].ref.checkout, [id]).get(id);
  if (fix) return describeFix(fix);
  const waiting = boards.flatMap((board) => [...indexFindings(board).notes.values()]);
  return (await maskNotes(waiting.filter(({ finding }) => finding.id === id).map(describeFinding)))[0];
}
