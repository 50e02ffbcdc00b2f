import { plural } from '../../common/text.ts';
import type { Indexing } from '../../history/history.ts';
import { startProgressLine } from '../terminal.ts';

/** A line on the terminal that follows the reading of git history. */
export function startIndexingLine(): { onProgress: (now: Indexing) => void; end: () => void } {
  const { show, end } = startProgressLine();
  const onProgress = ({ commits, diffs_read }: Indexing): void =>
    show(
      `Reading git history: ${diffs_read > 0 ? `what changed in ${diffs_read} of ` : ''}${plural(commits, 'commit')}`,
    );
  return { onProgress, end };
}
