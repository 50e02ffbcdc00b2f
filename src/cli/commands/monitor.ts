import { timestamp } from '../../common/dates.ts';
import { allClaims, liveClaims } from '../../entries/claims.ts';
import { listSessions } from '../../sessions/resuming/in-flight.ts';
import { listBoards } from '../../store/boards.ts';
import type { Checkout } from '../../store/checkout.ts';
import type { Command } from '../command.ts';
import { NO_SESSIONS, sessionTable } from '../render/sessions.ts';
import { paragraphs, printable, table } from '../terminal.ts';

const REFRESH_MS = 1000;
/** ENTER switches to the alternate screen, hides the cursor and turns off line wrapping. LEAVE undoes that. */
const [ENTER, LEAVE] = ['\x1b[?1049h\x1b[?25l\x1b[?7l', '\x1b[?7h\x1b[?25h\x1b[?1049l'];
const QUIT_KEYS = ['q', '\x03', '\x1b'];

function takeSnapshot(checkout: Checkout) {
  const { sessions, unreadable } = listSessions(checkout);
  const remote = listBoards(checkout)
    .boards.flatMap(liveClaims)
    .filter(({ isRemote }) => isRemote);
  const claims = [...allClaims(checkout), ...remote];
  const claimRows = claims.map(({ project, entry, session, expiresAt, isLive }) => [
    entry,
    project,
    session,
    isLive ? `${Math.ceil((expiresAt - Date.now()) / 60_000)} min left` : 'can be taken over',
  ]);
  const text = paragraphs(
    claims.length > 0 ? table([['CLAIM', 'PROJECT', 'SESSION', 'LEASE'], ...claimRows]) : 'No claims',
    sessions.length > 0 ? sessionTable(sessions, 'compact') : NO_SESSIONS,
    unreadable.map((journal) => `Unreadable journal ${journal}`).join('\n'),
  );
  return { result: { sessions, claims, unreadable }, text };
}

function watch(checkout: Checkout): void {
  const { stdin, stdout } = process;
  const draw = (): void => {
    const lines = printable(`Engineering Board  ${timestamp()}  (q quits)\n\n${takeSnapshot(checkout).text}`).split(
      '\n',
    );
    const shown =
      lines.length > stdout.rows
        ? [...lines.slice(0, stdout.rows - 1), `and ${lines.length - stdout.rows + 1} more lines`]
        : lines;
    stdout.write(`\x1b[H${shown.map((line) => `\x1b[2K${line.slice(0, stdout.columns)}`).join('\n')}\x1b[J`);
  };
  process.on('exit', () => stdout.write(LEAVE));
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(0));
  if (stdin.isTTY) stdin.setRawMode(true).on('data', (key) => QUIT_KEYS.includes(String(key)) && process.exit(0));
  stdout.on('resize', draw).write(ENTER);
  draw();
  setInterval(draw, REFRESH_MS);
}

export const command: Command = {
  description: 'A live, read-only view of the sessions and claims of all worktrees. Without a terminal it prints once.',
  flags: {},
  writesNothing: () => true,
  run: async ({ checkout, flags }) => {
    if (!process.stdout.isTTY || flags.json) return takeSnapshot(checkout());
    watch(checkout());
    return undefined;
  },
};
