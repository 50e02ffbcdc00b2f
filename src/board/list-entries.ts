import { searchRecords } from '../memory/record-index.ts';
import { DEFAULT_PAGE } from '../records/limits.ts';
import { type BoardRecord, frontmatterOf, isEntry } from '../records/record.ts';
import type { Board } from '../store/board.ts';
import { repoPath } from '../store/boards.ts';
import type { Result } from '../store/plans.ts';
import { claimOn, holderOf } from './claims.ts';
import { type PageRequest, pageOf } from './page.ts';
import { assessReadiness, danglingBlockers, readyQueue } from './readiness.ts';

export interface ListRequest extends PageRequest {
  type?: string;
  status?: string;
  needs?: string;
  ready?: boolean;
  query?: string;
}

async function matching(board: Board, { type, status, needs, ready, query }: ListRequest): Promise<BoardRecord[]> {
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

export async function listEntries(boards: readonly Board[], request: ListRequest): Promise<Result> {
  const matches = await Promise.all(boards.map((board) => matching(board, request)));
  const found = boards.flatMap((board, at) => (matches[at] ?? []).map((record) => ({ board, record })));
  const { rows, ...page } = pageOf(found, request, ({ board, record }) => ({
    ...frontmatterOf(record),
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

export function getEntry(board: Board, typed: string): Result {
  const record = board.require(typed);
  const open = (item: BoardRecord): Result => ({
    file: repoPath(board.ref, item.file),
    frontmatter: frontmatterOf(item),
    markdown: board.readMasked(item),
  });
  const claim = claimOn(board.ref, record.id);
  return {
    id: record.id,
    project: board.project,
    ...open(record),
    claim: claim?.isLive ? holderOf(claim) : undefined,
    same_id: board.duplicates.get(record.id)?.slice(1).map(open),
  };
}
