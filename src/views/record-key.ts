import type { BoardRecord } from '../records/record.ts';
import type { Board } from '../store/board.ts';

/** Records that share an id are told apart by their files. */
export function getRecordKey(board: Board, record: BoardRecord): string {
  return board.find(record.id) === record ? record.id : (record.maskedFile ?? record.file);
}
