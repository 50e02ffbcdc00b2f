import { BoardError, UsageError } from '../../common/errors.ts';
import { plural, share } from '../../common/text.ts';
import { replayGuard } from '../../guard/replay.ts';
import { loadHistory } from '../../history/history.ts';
import { type Backtest, replayFixes } from '../../recall/backtest.ts';
import { showTopSpots } from '../../trouble/spots.ts';
import type { Command } from '../command.ts';
import { renderGuardBacktest } from '../render/guard.ts';
import { startIndexingLine } from '../render/indexing.ts';
import { warningLines } from '../render/result.ts';
import { renderSpots } from '../render/trouble.ts';
import { paragraphs, startProgressLine, table } from '../terminal.ts';

const DEFAULT_FIXES = 2000;
const FEW_CASES = 30;

function render({ commits, fixes, spoke, citing, found, examples }: Backtest): string {
  if (fixes === 0) return `There is no fix to replay among ${plural(commits, 'commit')}.`;
  const rows = [
    ['Given the message and files', share(found.task_and_files, citing)],
    ['Given the title only', share(found.title_only, citing)],
    ['Given the files only', share(found.files_only, citing)],
    ['Unasked, by hooks', share(found.unasked, citing)],
  ];
  const pairs = examples.map(
    (pair) => `  ${pair.id} ${pair.title}\n    recalls ${pair.earlier_id} ${pair.earlier_title}`,
  );
  return paragraphs(
    `Replayed ${plural(fixes, 'fix', 'fixes')} among ${plural(commits, 'commit')}, each against only the commits before it.`,
    citing > 0
      ? `${citing} cited an earlier commit. With the citation removed, that commit was in the top 3:\n${table(rows, '  ')}`
      : 'None cites an earlier commit by hash or pull request, so there is no known answer to look for.',
    citing > 0 && citing < FEW_CASES && 'These are too few cases for the shares to be more than a hint.',
    `With the title as the prompt and the first fixed file opened, hooks would have spoken at ${share(spoke, fixes)} of the fixes.`,
    pairs.length > 0 && `For example\n${pairs.join('\n')}`,
  );
}

export const command: Command = {
  description:
    'Replays the fixes in git history. Reports how often memory would have shown the earlier commit that a fix cites, and how often it would have spoken at all.',
  flags: { last: { type: 'string', help: `How many of the latest fixes to replay; ${DEFAULT_FIXES} by default` } },
  run: async ({ checkout, flags }) => {
    const last = Number(flags.last ?? DEFAULT_FIXES);
    if (!Number.isInteger(last) || last < 1) throw new UsageError('--last takes a whole number, 1 or more.');
    const reading = startIndexingLine();
    const { index, warnings } = await loadHistory(checkout(), {
      wait: true,
      whole: true,
      onProgress: reading.onProgress,
    });
    const progress = startProgressLine();
    const result = index && replayFixes(index, last, (done, of) => progress.show(`Replaying fix ${done} of ${of}`));
    const guard =
      index && (await replayGuard(checkout(), index, (done, of) => progress.show(`Replaying commit ${done} of ${of}`)));
    progress.end();
    if (!result || !guard) throw new BoardError(warnings.join(' '));
    const trouble = await showTopSpots(checkout());
    const text = paragraphs(render(result), renderGuardBacktest(guard), renderSpots(trouble), warningLines(warnings));
    return { result: { ...result, guard, trouble, warnings }, text };
  },
};
