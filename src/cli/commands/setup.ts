import { plural } from '../../common/text.ts';
import { type Indexing, loadHistory } from '../../history/history.ts';
import { countPastSessions, type PastHost } from '../../sessions/past/find-sessions.ts';
import { listBoards } from '../../store/boards.ts';
import { openOwnCheckout } from '../../store/checkout.ts';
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

export const command: Command = {
  words: '[project]',
  description:
    'Gives this repository a board, named after its folder unless you name it, and indexes its git history. It is safe to repeat.',
  flags: { 'no-agents-md': { type: 'boolean', help: 'Leave AGENTS.md alone' } },
  run: async ({ folder, words, flags, launch }) => {
    const isFirst = listBoards(openOwnCheckout(folder)).boards.length === 0;
    const result = await callTool(folder, 'board_init', {
      project: words.join(' '),
      // The first board takes findings from the whole repository.
      affects_prefix: isFirst ? './' : undefined,
      agents_md: !flags['no-agents-md'],
    });
    const { onProgress, end } = startIndexingLine();
    const { index, warnings, indexing } = await loadHistory(openOwnCheckout(folder), { wait: true, onProgress });
    end();
    const commits = index?.size ?? 0;
    const trouble = await listTrouble(folder, { project: result.project, limit: 3 });
    const claude = await countPastSessions(openOwnCheckout(folder), 'claude');
    const codex = await countPastSessions(openOwnCheckout(folder), 'codex');
    const allWarnings = [...(result.warnings ?? []), ...warnings];
    const files = result.created.filter((path) => !path.endsWith('/'));
    const text = paragraphs(
      `The board "${result.project}" is ready in ${result.board_dir}.`,
      files.length > 0 && `Commit these, so that every worktree and clone has it:\n  ${files.join('\n  ')}`,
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
