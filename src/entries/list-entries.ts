import { DEFAULT_PAGE } from '../common/limits.ts';
import { type PageRequest, paginate, type ResultPage } from '../common/paging.ts';
import { type BoardRecord, getFrontmatter, isEntry } from '../records/record.ts';
import { searchRecords } from '../search/record-index.ts';
import type { Board } from '../store/board.ts';
import { repoPath } from '../store/boards.ts';
import { claimOn, describeHolder, type Holder } from './claims.ts';
import { assessReadiness, danglingBlockers, readyQueue } from './readiness.ts';

interface ListRequest extends PageRequest {
  type?: string;
  status?: string;
  needs?: string;
  ready?: boolean;
  query?: string;
}

interface EntryList extends Omit<ResultPage<never>, 'rows'> {
  count: number;
  /** Each row has the record's whole frontmatter. */
  entries: { id: string; project: string; file: string; title?: string; status?: string; priority?: string }[];
  dangling_blockers?: { project: string; entry: string; missing: string[] }[];
}

type RecordFile = { file: string; frontmatter: Record<string, unknown>; markdown: string };
type OpenedRecord = RecordFile & { id: string; project: string; claim?: Holder; same_id?: RecordFile[] };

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

export async function listEntries(boards: readonly Board[], request: ListRequest): Promise<EntryList> {
  const matches = await Promise.all(boards.map((board) => findMatches(board, request)));
  const found = boards.flatMap((board, at) => (matches[at] ?? []).map((record) => ({ board, record })));
  const { rows, ...page } = paginate(found, request, ({ board, record }) => ({
    id: record.id,
    ...getFrontmatter(record),
    project: board.project,
    file: repoPath(board.ref, record.file),
  }));
  const dangling = (board: Board) => danglingBlockers(board).map((row) => ({ ...row, project: board.project }));
  return {
    count: rows.length,
    ...page,
    entries: rows,
    dangling_blockers: request.ready ? boards.flatMap(dangling).slice(0, DEFAULT_PAGE) : undefined,
  };
}

export function getEntry(board: Board, typed: string): OpenedRecord {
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
    claim: claim?.isLive ? describeHolder(claim) : undefined,
    same_id: board.duplicates.get(record.id)?.slice(1).map(open),
  };
}
