import { unique } from '../common/collections.ts';
import { entriesNamed } from '../knowledge/hypotheses/hypotheses.ts';
import type { NewFinding } from '../records/finding.ts';
import { findIdsIn } from '../records/ids.ts';
import { tokenize } from '../search/terms/tokenize.ts';
import type { Board } from '../store/board.ts';

/**
 * Whether a finding is about an entry that it cites. "H100" or a linter's "B006" only looks like an id, so two words
 * of the title must match too.
 */
export function isAboutCitedEntry(board: Board, { evidence, files }: Pick<NewFinding, 'evidence' | 'files'>): boolean {
  const words = new Set(tokenize(files.reduce((rest, file) => rest.replaceAll(file, ' '), evidence)));
  const cited = entriesNamed(board, findIdsIn(evidence));
  return cited.some(({ title }) => unique(tokenize(title)).filter((word) => words.has(word)).length > 1);
}
