import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { TestContext } from 'node:test';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { localBase, openCheckout } from '../../src/store/checkout.ts';
import { isPrivate } from '../../src/store/private-place.ts';
import { commitAll, ENV, EXECUTABLE, git, repository } from './scratch.ts';

interface RunOptions {
  env?: Record<string, string>;
  input?: string;
}

/** Runs the shipped bundle. */
export function cli(cwd: string, args: string[], { env, input }: RunOptions = {}) {
  const options = { cwd, env: { ...ENV, ...env }, input, encoding: 'utf8', maxBuffer: 1 << 28 } as const;
  const { status, stdout, stderr } = spawnSync(process.execPath, [EXECUTABLE, ...args], options);
  return { status, stdout, stderr };
}

/** The JSON result of a command that must succeed. */
export function cliJson(cwd: string, args: string[], options?: RunOptions) {
  const { status, stdout, stderr } = cli(cwd, [...args, '--json'], options);
  assert.equal(status, 0, stderr + stdout);
  return JSON.parse(stdout);
}

/** An MCP client on the shipped bundle's server, which works in `cwd`. */
export async function connect(
  t: TestContext,
  cwd: string,
  { env = {}, args = [] as string[], client = new Client({ name: 'test', version: '1' }) } = {},
) {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [EXECUTABLE, 'mcp', ...args],
    cwd,
    env: { ...ENV, ...env },
  });
  await client.connect(transport);
  t.after(() => client.close());
  const raw = async (name: string, input = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    return { text: content[0]?.text ?? '', isError };
  };
  const call = async (name: string, input = {}) => {
    const { text, isError } = await raw(name, input);
    assert.ok(!isError, text);
    return JSON.parse(text);
  };
  return {
    root: cwd,
    client,
    pid: transport.pid,
    raw,
    call,
    /** The message of a call that must fail. */
    async refused(name: string, input = {}) {
      const { text, isError } = await raw(name, input);
      assert.ok(isError, `${name} did not fail: ${text}`);
      assert.match(text, /^Error: /);
      return text;
    },
    /** Previews, then applies. */
    apply: async (name: string, input = {}) => call(name, { apply: (await call(name, input)).plan_id }),
    bug: (title: string, more = {}) =>
      call('board_create_entry', { type: 'bug', title, priority: 'P2', affects: 'src/app.ts', ...more }),
  };
}

/** `tests/run.ts` runs some files a second time, with private boards. */
export const IS_PRIVATE = process.env.TEST_STORAGE === 'private';

/** The options of a test that is about a board's files in git. */
export const SHARED_ONLY = { skip: IS_PRIVATE };

export const PRIVATE_BOARD = '.git/engineering-board-private/shop';
export const BOARD = IS_PRIVATE ? PRIVATE_BOARD : 'engineering-board/shop';

/** A file of the board, as results show it. */
export const shownPath = (root: string, file: string) =>
  (IS_PRIVATE ? join(root, BOARD, file) : `${BOARD}/${file}`).replaceAll('\\', '/');

/** The file that has a checkout's session modes. */
export const modeFile = (root: string) =>
  join(IS_PRIVATE ? localBase(openCheckout(root)) : root, '.engineering-board/session-mode.json');

/** No worktree has a file of ours, not even an ignored one, and no commit has one. */
export function assertNoTrace(root: string) {
  const worktrees = git(root, 'worktree', 'list', '--porcelain').match(/(?<=^worktree ).*/gm) ?? [];
  const files = worktrees.filter(existsSync).map((folder) => git(folder, 'ls-files', '--others'));
  const committed = git(root, 'log', '--all', '--format=', '--name-only');
  assert.doesNotMatch([...files, committed].join('\n'), /engineering-board|AGENTS\.md|board\.html/);
}

/** A repository with an empty board at BOARD, committed unless it is private, and a client on it. */
export async function newBoard(t: TestContext, files: Record<string, string | Uint8Array> = {}) {
  const server = await connect(t, repository(files));
  await server.call('board_init', { storage: IS_PRIVATE ? 'private' : undefined });
  // A test may share the board on purpose.
  if (IS_PRIVATE) t.after(() => isPrivate(openCheckout(server.root)) && assertNoTrace(server.root));
  commitAll(server.root, 'Add the board');
  return server;
}

/** The arguments of a proposal about two entries. */
export function proposal(cluster_fingerprint: string, ids: string[], more = {}) {
  return {
    action: 'propose',
    actor: 'test',
    cluster_fingerprint,
    claim_key: 'amounts-are-floats',
    title: 'Amounts are floats',
    root_cause: 'Every layer holds an amount in a binary float and rounds it differently.',
    supporting_evidence: ids.map((id) => ({ id, reason: 'It is off by a cent.' })),
    alternatives: ['The payment provider rounds.'],
    confidence: 'medium',
    confidence_basis: 'Both show the same error.',
    falsifier: 'It still happens with integer cents.',
    ...more,
  };
}

/** A board with the pattern P001, its entries B001 (api/total.ts) and B002 (web/cart.ts), and the proposed H001. */
export async function boardWithHypothesis(t: TestContext, files: Record<string, string | Uint8Array> = {}) {
  const board = await newBoard(t, files);
  await board.apply('board_patterns', { action: 'create', label: 'money-rounding' });
  await board.bug('Checkout total is one cent short', { affects: 'api/total.ts', pattern: ['money-rounding'] });
  await board.bug('Cart shows 19.989999 as a price', { affects: 'web/cart.ts', pattern: ['money-rounding'] });
  const cluster: string = (await board.call('board_insights')).ranked_clusters[0].cluster_fingerprint;
  await board.apply('board_hypotheses', proposal(cluster, ['B001', 'B002']));
  return { ...board, cluster };
}
