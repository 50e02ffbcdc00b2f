import { cpSync } from 'node:fs';
import { join } from 'node:path';
import type { TestContext } from 'node:test';
import { BOARD, cliJson } from '../support/product.ts';
import { commitAll, git, PROJECT_ROOT, repository, scratchFolder } from '../support/scratch.ts';
import { serveRepository } from './support/git-server.ts';

const SHIPPED = [
  '.claude-plugin',
  '.codex-plugin',
  '.plugin',
  '.agents',
  'commands',
  'agents',
  'skills',
  'hooks',
  '.mcp.json',
  'codex-mcp.json',
  'package.json',
  'package-lock.json',
  'mcp-server/package.json',
  'mcp-server/engineering-board.cjs',
  'mcp-server/dist',
  'LICENSE',
];

let clone: string | undefined;

/** A clone of the plugin as it is built now, in a folder whose name has a space. */
export function pluginClone() {
  if (clone) return clone;
  clone = scratchFolder('plugin clone');
  for (const path of SHIPPED) cpSync(join(PROJECT_ROOT, path), join(clone, path), { recursive: true });
  git(clone, 'init', '-qb', 'main');
  commitAll(clone, 'Release');
  git(clone, 'tag', 'v-test');
  return clone;
}

export const pluginUrl = async (t: TestContext) => (await serveRepository(t, pluginClone())).url;

export const INCIDENT = 'Welcome mail is sent twice when the signup request is retried';
export const LESSON = 'Mail jobs need an idempotency key';
export const SYMPTOM = 'Why is the welcome mail sent twice when a signup request is retried?';
export const ASIDE =
  'I renamed the helper. I also noticed an unrelated bug that I did not fix: `src/cart.ts` drops the coupon on reload.';

/** A repository whose committed board has the open bug B001 and the learning L001, both about src/mail.ts. */
export function projectWithMemory() {
  const root = repository({ 'src/mail.ts': 'export const send = () => {};\n', 'src/cart.ts': 'export {};\n' });
  cliJson(root, ['init', '--no-agents-md']);
  const body = 'It fails with: Error: duplicate key value violates unique constraint mail_outbox_pkey';
  cliJson(root, ['create', 'bug', INCIDENT, '--priority', 'P1', '--affects', 'src/mail.ts', '--body', body]);
  cliJson(root, ['remember', LESSON, '--applies-to', 'src/mail.ts']);
  commitAll(root, 'Add the board');
  return root;
}

export const waitingTitles = (root: string) => cliJson(root, ['promote']).findings.map(({ title }) => title);
export const entryOf = (root: string, id: string) => cliJson(root, ['get', id]).frontmatter;
export const changedFiles = (root: string) =>
  git(root, 'status', '--porcelain', '-uall').replaceAll(`${BOARD}/`, '').split('\n').filter(Boolean);
