import { isFeature } from '../../records/kinds.ts';
import { type Entry, listPaths } from '../../records/record.ts';
import type { Board } from '../../store/board.ts';
import { factsOfRecord } from '../incidents/records.ts';
import { MOST_IN_A_BRIEF } from './brief.ts';
import { offerConclusions } from './conclusions.ts';
import { type Offer, offerFacts } from './offers.ts';

const MOST_IN_PROGRESS = 10;

/** For a session's start: what is known about the entries in progress and the changed files. */
export function offerForWorkInHand(board: Board, paths: readonly string[]): Offer[] {
  const entries = board.entries.filter(({ status }) => status === 'in_progress').slice(0, MOST_IN_PROGRESS);
  const changed = new Set(paths);
  const isEarlier = (entry: Entry): boolean =>
    !isFeature(entry) && entry.status !== 'in_progress' && listPaths(entry).some((path) => changed.has(path));
  const incidents = (paths.length > 0 ? board.entries.filter(isEarlier) : [])
    .slice(-MOST_IN_A_BRIEF)
    .reverse()
    .map((entry) => {
      const facts = factsOfRecord(board, entry);
      return offerFacts(board, { ...facts, files: facts.files.filter((path) => changed.has(path)) }, '');
    });
  return [...offerConclusions(board, { task: '', paths, entries }, () => true), ...incidents];
}
