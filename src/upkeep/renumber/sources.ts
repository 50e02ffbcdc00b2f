import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { orUnusable } from '../../common/errors.ts';
import { detectLineEnding, splitLines } from '../../common/text.ts';
import { parseRecord } from '../../records/parse-record.ts';
import type { BoardRecord } from '../../records/record.ts';
import type { Board } from '../../store/board.ts';
import { isInWorkTree, readBoardFile, repoPath } from '../../store/boards.ts';
import type { Checkout } from '../../store/checkout.ts';
import { readInside } from '../../store/files/files.ts';
import { gitIfAble } from '../../store/git/run.ts';
import { readObjects } from './board-history.ts';

const MARKER_LINE = /^(?:<{7}|={7}|>{7}|\|{7})/;

/** A record with its text. */
export interface Source {
  record: BoardRecord;
  text: string;
  /** Set when the record is one side of a conflicted file: that side's blob hash. */
  side?: string;
}

/** A record before and after its ids were rewritten. */
export interface Rewrite {
  before: Source;
  after: Source;
  /** The mentions that were left for a person to judge. */
  doubts: { line: number; message: string }[];
}

export function readSources(board: Board): Source[] {
  return board.records.map((record) => ({ record, text: board.read(record) }));
}

/**
 * When two clones give the same id and title to a record, both get one file name and git reports an add/add conflict.
 * Returns the two records of each such file, unless someone has started to resolve it by hand.
 */
export async function splitConflictedRecords(board: Board): Promise<Source[]> {
  const { ref } = board;
  if (board.broken.length === 0 || !isInWorkTree(ref)) return [];
  const unmerged = (await gitIfAble(ref.checkout, ['ls-files', '-uz', '--', `:(literal)${ref.path}`])) ?? '';
  const indexRows = [...unmerged.matchAll(/ (\w+) (\d)\t([^\0]+)/g)];
  const sources: Source[] = [];
  for (const { file } of board.broken) {
    const own = indexRows.filter(([, , , path]) => path === repoPath(ref, file));
    // Git numbers the common ancestor 1, ours 2 and theirs 3.
    const isAddedByBoth = own.map(([, , number]) => number).join() === '2,3';
    if (!isAddedByBoth) continue;
    const blobs = own.map(([, blob = '']) => blob);
    const texts = (await readObjects(ref, blobs)).map((text) => splitLines(text ?? ''));
    const known = new Set(texts.flat());
    const sides = orUnusable(() => {
      const conflicted = readBoardFile(ref, file) ?? '';
      const isEditedByHand = splitLines(conflicted).some((line) => !known.has(line) && !MARKER_LINE.test(line));
      if (isEditedByHand) return [];
      return texts
        .map((lines) => lines.join(detectLineEnding(conflicted)))
        .map((text, at) => ({ record: parseRecord(text, file), text, side: blobs[at] }));
    });
    sources.push(...(sides ?? []));
  }
  return sources;
}

/** Commits that a rebase has yet to replay would bring the old id back. */
export function isMidRebase({ git }: Checkout): boolean {
  if (!git) return false;
  const todo = readInside(git.dir, 'rebase-merge/git-rebase-todo') ?? '';
  return /^[a-z]/m.test(todo) || existsSync(join(git.dir, 'rebase-apply'));
}
