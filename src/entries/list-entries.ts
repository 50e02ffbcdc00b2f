import { ifAny } from '../common/collections.ts';
import { DEFAULT_PAGE } from '../common/limits.ts';
import { type PageRequest, paginate, type ResultPage } from '../common/paging.ts';
import { shortHash } from '../records/ids.ts';
import { type BoardRecord, getFrontmatter, isEntry } from '../records/record.ts';
import { searchRecords } from '../search/record-index.ts';
import type { Board } from '../store/board.ts';
import { repoPath } from '../store/boards.ts';
import { claimOn, describeHolder, type Holder } from './claims.ts';
import { findFixedEntries } from './fixed-by-commits.ts';
import { assessReadiness, danglingBlockers, readyQueue } from './readiness.ts';
import { findStatedFixes } from './stated-fixes.ts';

interface ListRequest extends PageRequest {
  type?: string;
  status?: string;
  needs?: string;
  ready?: boolean;
  query?: string;
}

/** The commit that says it fixes an open entry, or else the one that strongly matches it. */
export interface FixMark {
  fixed_by?: string;
  probably_fixed_by?: string;
}

interface EntryRow extends FixMark {
  id: string;
  project: string;
  file: string;
  title?: string;
  status?: string;
  priority?: string;
}

interface EntryList extends Omit<ResultPage<never>, 'rows'> {
  count: number;
  /** Each row has the record's whole frontmatter. */
  entries: EntryRow[];
  /** What the ready queue leaves out because a commit says that it fixes it. */
  fixed_by_commits?: { project: string; entry: string; commit: string }[];
  dangling_blockers?: { project: string; entry: string; missing: string[] }[];
}

type RecordFile = { file: string; frontmatter: Record<string, unknown>; markdown: string };
type OpenedRecord = RecordFile & FixMark & { id: string; project: string; claim?: Holder; same_id?: RecordFile[] };

async function findMatches(board: Board, { type, status, needs, ready, query }: ListRequest): Promise<BoardRecord[]> {
  const queue = ready ? readyQueue(board, await assessReadiness(board)) : undefined;
  const isReady = queue && query ? new Set<BoardRecord>(queue) : undefined;
  const records = query ? searchRecords(board, query) : (queue ?? [...board.entries, ...board.learnings]);
  if (!type && !status && !needs && !isReady) return records;
  return records.filter(
    (record) =>
      (!type || record.type === type) &&
      (!status || (record.status ?? 'open') === status) &&
      (!needs || (isEntry(record) && record.needs === needs)) &&
      (!isReady || isReady.has(record)),
  );
}

export async function markFixed(board: Board, records: readonly BoardRecord[]): Promise<Map<BoardRecord, FixMark>> {
  const fixes = await findFixedEntries(board, records.filter(isEntry));
  return new Map(
    fixes.map(({ entry, commit, isCertain }) => [
      entry,
      { [isCertain ? 'fixed_by' : 'probably_fixed_by']: shortHash(commit) },
    ]),
  );
}

async function listStatedFixes(board: Board): Promise<NonNullable<EntryList['fixed_by_commits']>> {
  const fixes = [...(await findStatedFixes(board)).values()];
  return fixes.map(({ entry, commit }) => ({ project: board.project, entry: entry.id, commit: shortHash(commit) }));
}

export async function listEntries(boards: readonly Board[], request: ListRequest): Promise<EntryList> {
  const matches = await Promise.all(boards.map((board) => findMatches(board, request)));
  const found = boards.flatMap((board, at) => (matches[at] ?? []).map((record) => ({ board, record })));
  const marks = new Map<BoardRecord, FixMark>();
  const shown = new Set<BoardRecord>();
  const toRow = ({ board, record }: (typeof found)[number]): EntryRow => {
    shown.add(record);
    const file = repoPath(board.ref, record.file);
    return { id: record.id, ...getFrontmatter(record), ...marks.get(record), project: board.project, file };
  };
  // Matching commits is too slow for a whole board, so the page is laid out once to learn which records it holds.
  paginate(found, request, toRow);
  for (const [at, board] of boards.entries()) {
    const onPage = (matches[at] ?? []).filter((record) => shown.has(record));
    for (const [record, mark] of await markFixed(board, onPage)) marks.set(record, mark);
  }
  const { rows, ...page } = paginate(found, request, toRow);
  const fixed = request.ready ? (await Promise.all(boards.map(listStatedFixes))).flat() : [];
  const dangling = (board: Board) => danglingBlockers(board).map((row) => ({ ...row, project: board.project }));
  return {
    count: rows.length,
    ...page,
    entries: rows,
    fixed_by_commits: ifAny(fixed.slice(0, DEFAULT_PAGE)),
    dangling_blockers: request.ready ? boards.flatMap(dangling).slice(0, DEFAULT_PAGE) : undefined,
  };
}

export async function getEntry(board: Board, typed: string): Promise<OpenedRecord> {
  const record = board.require(typed);
  const open = (item: BoardRecord): RecordFile => ({
    file: repoPath(board.ref, item.file),
    frontmatter: getFrontmatter(item),
    markdown: board.readMasked(item),
  });
  const claim = claimOn(board.ref, record.id);
  return {
    id: record.id,
    project: board.project,
    ...open(record),
    ...(await markFixed(board, [record])).get(record),
    claim: claim?.isLive ? describeHolder(claim) : undefined,
    same_id: board.duplicates.get(record.id)?.slice(1).map(open),
  };
}
