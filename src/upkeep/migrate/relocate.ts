import { join } from 'node:path';
import { BoardError } from '../../common/errors.ts';
import { splitLines } from '../../common/text.ts';
import { addRouterRow, EMPTY_ROUTER, parseRouter, type RouterRow } from '../../records/router.ts';
import { listBoards } from '../../store/boards.ts';
import { BOARDS_FOLDER, type Checkout, ROUTERS } from '../../store/checkout.ts';
import { readInside } from '../../store/files/files.ts';
import { IGNORE_FILE } from '../../views/ignore.ts';
import { listFiles } from './git-index.ts';
import { type Edit, joinMigrations, type Migration, planEdit } from './migration.ts';
import { afterMoves, type Move } from './move-folders.ts';
import { withLines } from './runtime-files.ts';

const [ROUTER, OLD_ROUTER] = ROUTERS;
const TABLE_ROW = /^[ \t]*\|.*$/gm;

function withMovedPaths(router: string, moves: readonly Move[]): string {
  return router.replace(TABLE_ROW, (line) => {
    const [row] = parseRouter(line);
    if (!row || afterMoves(moves, row.path) === row.path) return line;
    return line
      .split('|')
      .with(2, ` ${afterMoves(moves, row.path)} `)
      .join('|');
  });
}

/** Merges the old router into the current one, keeping every board's row and the prose of both. */
function joinRouters(current: string | undefined, old: string | undefined, boards: RouterRow[], moves: Move[]): string {
  let router = withMovedPaths(current ?? old ?? EMPTY_ROUTER, moves);
  for (const row of [...boards, ...parseRouter(old ?? '')]) {
    const path = afterMoves(moves, row.path);
    if (!parseRouter(router).some((listed) => listed.path === path)) router = addRouterRow(router, { ...row, path });
  }
  return withLines(router, splitLines((old ?? '').replace(TABLE_ROW, '')), 2);
}

/** Adds ignore rules for the new place. The repository's own name the old one, and ignored files must stay private. */
async function keepIgnored(checkout: Checkout, { from, to }: Move): Promise<Edit[]> {
  const ignored = await listFiles(checkout, ['--others', '--ignored', '--exclude-standard', '--directory'], [from]);
  const rules = ignored
    .map((path) => path.slice(from.length).replace(/[\\*?[]/g, '\\$&'))
    .map((rule) => (rule.length > 1 ? rule : '*'));
  const edits = planEdit(checkout, `${from}/${IGNORE_FILE}`, (text) =>
    rules.length > 0 ? withLines(text ?? '', rules) : text,
  );
  return edits.map((edit) => ({ ...edit, path: `${to}/${IGNORE_FILE}` }));
}

/** Moves the boards under `docs/boards` and `docs/board`, and joins the two routers into one. */
export async function planRelocation(checkout: Checkout): Promise<Migration> {
  const { boards, problems } = listBoards(checkout);
  const moving = boards.filter(({ path }) => /^docs\/(?:board$|boards\/)/.test(path));
  if (moving.length === 0) return joinMigrations([]);
  if (problems.length > 0) throw new BoardError(`Mend the router first. ${problems.join(' ')}`);
  const linked = moving.find(({ dir, path }) => dir !== join(checkout.root, path));
  if (linked)
    throw new BoardError(`${linked.path} is a symbolic link. Put the board's real folder in the router first.`);

  const moves = moving.map(({ path, project }) => ({ from: path, to: `${BOARDS_FOLDER}/${project}` }));
  const old = readInside(checkout.root, OLD_ROUTER);
  const routers = [
    ...planEdit(checkout, ROUTER, (current) => joinRouters(current, old, boards, moves)),
    ...planEdit(checkout, OLD_ROUTER, () => undefined),
  ];
  const ignores = await Promise.all(moves.map((move) => keepIgnored(checkout, move)));
  const oldFolders = moves.map(({ from }) => from);
  const tracked = await listFiles(checkout, [], oldFolders);
  const track = tracked.length > 0 ? routers.map(({ path }) => path) : [];
  return joinMigrations([{ moves, edits: [...routers, ...ignores.flat()], track }]);
}
