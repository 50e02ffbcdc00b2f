import { percentile } from '../support/timing.ts';
import type { HistoryFigures } from './history.ts';
import { atMost, judgeHooks, type Row, under } from './targets.ts';

export function judgeHistory(figures: HistoryFigures, bareMs: number): Row[] {
  return [
    atMost('First setup, against bare Node', figures.firstSetup, bareMs, 40),
    atMost('First board_context, against bare Node', figures.firstContext, bareMs, 40),
    atMost('The whole index, against its git commands', figures.wholeIndex, figures.bareGit, 1.3),
    ...judgeHooks('while it is indexed', figures.hooksWhileIndexing, bareMs),
    ...judgeHooks('afterwards', figures.hooks, bareMs),
    under("The server's peak", figures.serverMegabytes, 200),
    atMost(
      'A call after one from a far worktree, against a warm one',
      figures.afterFarWorktree,
      figures.warmContext,
      2,
    ),
  ];
}

/** The figures that have no target. */
export function listHistoryTimes(figures: HistoryFigures): [string, number][] {
  return [
    ['board_context, warm', figures.warmContext],
    ['The first call from the far worktree', figures.firstInFarWorktree],
    ['The first call after a commit', figures.afterCommit],
    ['CLI context', figures.commandContext],
    ['A bug prompt, as a command hook', figures.commandHook],
    ...[...figures.hooks].map(([name, times]): [string, number] => [`Served hook, ${name}`, percentile(times, 0.5)]),
  ];
}
