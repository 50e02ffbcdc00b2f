import { unique } from '../../common/collections.ts';
import { UsageError } from '../../common/errors.ts';
import { plural } from '../../common/text.ts';
import { type Indexing, loadHistory } from '../../history/history.ts';
import { countPastSessions, type PastHost } from '../../sessions/past/find-sessions.ts';
import { listBoards } from '../../store/boards.ts';
import { openOwnCheckout } from '../../store/checkout.ts';
import { isPrivate } from '../../store/private-place.ts';
import type { ToolResult } from '../../tools/table.ts';
import { requireShareable, type Sharing, setSharing } from '../../upkeep/set-sharing.ts';
import { callTool, listTrouble } from '../call-tool.ts';
import type { Command, Launch } from '../command.ts';
import { startIndexingLine } from '../render/indexing.ts';
import { warningLines } from '../render/result.ts';
import { renderTrouble } from '../render/trouble.ts';
import { ownCommand, paragraphs } from '../terminal.ts';

const HOST_NAMES: Record<PastHost, string> = { claude: 'Claude Code', codex: 'Codex' };

function describeHistory(launch: Launch, commits: number, indexing: Indexing | undefined): string {
  if (!indexing) return `Memory now holds ${plural(commits, 'commit')} from git history.`;
  return `Memory now holds the latest ${plural(commits, 'commit')}, and the rest of git history is being read in the background. To wait for it, and see what keeps breaking:\n  ${ownCommand(launch, 'trouble')}`;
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

function describeSharing({ share_claims, settings_file }: Sharing): string {
  const state = share_claims
    ? 'Claims and new ids go through the git remote, under refs/engineering-board/.'
    : 'Claims and new ids stay in each clone.';
  return settings_file
    ? `${state} Commit and push this change, so that other clones do the same:\n  ${settings_file}`
    : state;
}

export const command: Command = {
  words: '[project]',
  description:
    'Gives this repository a board, named after its folder unless you name it, and indexes its git history. It is safe to repeat.',
  flags: {
    private: { type: 'boolean', help: "Keep the board in git's own folder, and leave no trace in the repository" },
    shared: { type: 'boolean', help: 'Move a private board into the repository' },
    'share-claims': { type: 'boolean', help: 'Take claims and new ids through the git remote, for separate clones' },
    'no-share-claims': { type: 'boolean', help: 'Stop doing that' },
    'no-agents-md': { type: 'boolean', help: 'Leave AGENTS.md alone' },
  },
  run: async ({ folder, words, flags, launch }) => {
    const [storage, other] = ['private', 'shared'].filter((name) => flags[name]);
    if (other) throw new UsageError('Give --private or --shared, not both.');
    const [shares, stops] = [Boolean(flags['share-claims']), Boolean(flags['no-share-claims'])];
    if (shares && stops) throw new UsageError('Give --share-claims or --no-share-claims, not both.');
    const checkout = openOwnCheckout(folder);
    if (shares) requireShareable(checkout, storage ? storage === 'private' : isPrivate(checkout));
    const isFirst = listBoards(checkout).boards.length === 0;
    const result = await callTool(folder, 'board_init', {
      project: words.join(' '),
      // The first board takes findings from the whole repository.
      affects_prefix: isFirst ? './' : undefined,
      agents_md: flags['no-agents-md'] ? false : undefined,
      storage,
    });
    const sharing = shares || stops ? await setSharing(openOwnCheckout(folder), result.project, shares) : undefined;
    const { onProgress, end } = startIndexingLine();
    const { index, warnings, indexing } = await loadHistory(openOwnCheckout(folder), { wait: true, onProgress });
    end();
    const commits = index?.size ?? 0;
    // The latest commits alone would give a poor first picture.
    const trouble = indexing ? undefined : await listTrouble(folder, { project: result.project, limit: 3 });
    const claude = await countPastSessions(openOwnCheckout(folder), 'claude');
    const codex = await countPastSessions(openOwnCheckout(folder), 'codex');
    const allWarnings = unique([...(result.warnings ?? []), ...(sharing?.warnings ?? []), ...warnings]);
    const text = paragraphs(
      describeBoard(launch, result),
      sharing && describeSharing(sharing),
      warningLines(allWarnings),
      commits > 0 && describeHistory(launch, commits, indexing),
      commits > 0 && trouble && renderTrouble(trouble),
      offerImport(launch, 'claude', claude),
      offerImport(launch, 'codex', codex),
    );
    const past_sessions = { claude: claude.count, codex: codex.count };
    return {
      result: {
        ...result,
        ...sharing,
        commits,
        indexing,
        past_sessions,
        trouble: trouble?.groups ?? [],
        warnings: allWarnings,
      },
      text,
    };
  },
};
