import { UsageError } from '../../common/errors.ts';
import { plural } from '../../common/text.ts';
import { type Indexing, loadHistory } from '../../history/history.ts';
import { countPastSessions, type PastHost } from '../../sessions/past/find-sessions.ts';
import { listBoards } from '../../store/boards.ts';
import { openOwnCheckout } from '../../store/checkout.ts';
import type { ToolResult } from '../../tools/table.ts';
import { callTool, listTrouble } from '../call-tool.ts';
import type { Command, Launch } from '../command.ts';
import { startIndexingLine } from '../render/indexing.ts';
import { warningLines } from '../render/result.ts';
import { renderTrouble } from '../render/trouble.ts';
import { ownCommand, paragraphs } from '../terminal.ts';

const HOST_NAMES: Record<PastHost, string> = { claude: 'Claude Code', codex: 'Codex' };

function describeHistory(commits: number, indexing: Indexing | undefined): string {
  if (!indexing) return `Memory now holds ${plural(commits, 'commit')} from git history.`;
  return `Memory now holds the latest ${plural(commits, 'commit')}, and the rest of git history is being read in the background. "engineering-board trouble" waits for it, and may find more.`;
}

function offerImport(launch: Launch, host: PastHost, { count, isAll }: { count: number; isAll: boolean }): string {
  if (count === 0) return '';
  const found = `${isAll ? '' : 'at least '}${plural(count, `past ${HOST_NAMES[host]} session`)}`;
  return `Found ${found} of this repository, and imported none. To preview what memory would keep:\n  ${ownCommand(launch, 'import', host)}`;
}

function describeBoard(
  launch: Launch,
  { project, board_dir, storage, created, moved }: ToolResult<'board_init'>,
): string {
  if (storage === 'private') {
    return paragraphs(
      `The private board "${project}" is ready in ${board_dir}.`,
      `Every worktree of this clone uses it, and there is nothing to commit. It is deleted with the clone. To move it into the repository:\n  ${ownCommand(launch, 'setup', '--shared')}`,
    );
  }
  const list = (heading: string, lines: string[] = []): string | false =>
    lines.length > 0 && [heading, ...lines].join('\n  ');
  const files = created.filter((path) => !path.endsWith('/'));
  return paragraphs(
    `The board "${project}" is ready in ${board_dir}.`,
    moved && `Moved ${plural(moved.records, 'private record')} into the repository. Read them before you push.`,
    list(
      'The shared board had these ids, so yours have new ones:',
      moved?.renumbered.map(({ from, to }) => `${from} is now ${to}`),
    ),
    list('Commit these, so that every worktree and clone has it:', [...(moved?.paths ?? []), ...files]),
    moved && `Once that is done, you can delete the copy in ${moved.copy}.`,
  );
}

export const command: Command = {
  words: '[project]',
  description:
    'Gives this repository a board, named after its folder unless you name it, and indexes its git history. It is safe to repeat.',
  flags: {
    private: { type: 'boolean', help: "Keep the board in git's own folder, and leave no trace in the repository" },
    shared: { type: 'boolean', help: 'Move a private board into the repository' },
    'no-agents-md': { type: 'boolean', help: 'Leave AGENTS.md alone' },
  },
  run: async ({ folder, words, flags, launch }) => {
    const [storage, other] = ['private', 'shared'].filter((name) => flags[name]);
    if (other) throw new UsageError('Give --private or --shared, not both.');
    const isFirst = listBoards(openOwnCheckout(folder)).boards.length === 0;
    const result = await callTool(folder, 'board_init', {
      project: words.join(' '),
      // The first board takes findings from the whole repository.
      affects_prefix: isFirst ? './' : undefined,
      agents_md: flags['no-agents-md'] ? false : undefined,
      storage,
    });
    const { onProgress, end } = startIndexingLine();
    const { index, warnings, indexing } = await loadHistory(openOwnCheckout(folder), { wait: true, onProgress });
    end();
    const commits = index?.size ?? 0;
    const trouble = await listTrouble(folder, { project: result.project, limit: 3 });
    const claude = await countPastSessions(openOwnCheckout(folder), 'claude');
    const codex = await countPastSessions(openOwnCheckout(folder), 'codex');
    const allWarnings = [...(result.warnings ?? []), ...warnings];
    const text = paragraphs(
      describeBoard(launch, result),
      warningLines(allWarnings),
      commits > 0 && describeHistory(commits, indexing),
      commits > 0 && renderTrouble(trouble),
      offerImport(launch, 'claude', claude),
      offerImport(launch, 'codex', codex),
    );
    const past_sessions = { claude: claude.count, codex: codex.count };
    return {
      result: { ...result, commits, indexing, past_sessions, trouble: trouble.groups, warnings: allWarnings },
      text,
    };
  },
};
