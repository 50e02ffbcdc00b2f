import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DAY_MS } from '../../common/dates.ts';
import { handleHook } from '../../hooks/handle-hook.ts';
import type { Checkout } from '../../store/checkout.ts';
import { git } from '../../store/git/run.ts';
import { callTool } from '../call-tool.ts';
import { ANSWER, COMMITS, FILES, FIRST_BUG, FIX, SECOND_BUG } from './samples.ts';

/* The demo sends the hooks the events that a host would, and shows what they answer. */

export interface Story {
  /** The line that the user sees when the first session ends. */
  kept: string;
  /** What the second session is told at its prompt. */
  brief: string;
  /** What a third is told when it takes the fix back out. */
  guard: string;
}

interface HookReply {
  systemMessage?: string;
  hookSpecificOutput?: { additionalContext?: string };
}

const COMMITTER = ['user.name=Demo', 'user.email=demo@example.invalid', 'commit.gpgSign=false'];

function openShop(root: string): Checkout {
  const dir = join(root, '.git');
  return { root, stateDir: dir, git: { dir, common: dir, prefix: '' } };
}

async function commit(root: string, paths: string[], message: string, daysAgo: number): Promise<void> {
  const date = new Date(Date.now() - daysAgo * DAY_MS).toJSON();
  await git(openShop(root), ['add', '--force', '--', ...paths]);
  await git(openShop(root), [...COMMITTER.flatMap((one) => ['-c', one]), 'commit', '-qm', message, '--date', date]);
}

async function createShop(root: string): Promise<void> {
  for (const [path, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  await git(openShop(root), ['init', '-q']);
  await callTool(root, 'board_init', { project: 'demo', affects_prefix: './', agents_md: false });
  await commit(root, Object.keys(FILES), 'Open the shop', 90);
}

async function send(root: string, session_id: string, hook_event_name: string, fields: object): Promise<HookReply> {
  const payload = { host: 'claude', cwd: root, session_id, hook_event_name, ...fields };
  return (await handleHook(payload, { defaultRoot: () => root })) ?? {};
}

function replaceText(root: string, { file_path, old_string, new_string }: typeof FIX): void {
  const path = join(root, file_path);
  writeFileSync(path, readFileSync(path, 'utf8').replace(old_string, new_string));
}

function edit(root: string, session: string, tool_input: typeof FIX): Promise<HookReply> {
  replaceText(root, tool_input);
  return send(root, session, 'PostToolUse', { tool_name: 'Edit', tool_input });
}

const readContext = (reply: HookReply): string => reply.hookSpecificOutput?.additionalContext ?? '';

/** Plays three sessions in an empty folder. */
export async function playStory(root: string): Promise<Story> {
  await createShop(root);
  await send(root, 'first', 'UserPromptSubmit', { prompt: FIRST_BUG });
  await edit(root, 'first', FIX);
  const { systemMessage = '' } = await send(root, 'first', 'Stop', { last_assistant_message: ANSWER });
  const brief = await send(root, 'second', 'UserPromptSubmit', { prompt: SECOND_BUG });
  const guard = await edit(root, 'third', { ...FIX, old_string: FIX.new_string, new_string: FIX.old_string });
  return { kept: systemMessage, brief: readContext(brief), guard: readContext(guard) };
}

/** Commits the fixes, weeks apart, so that the shop's page has a history to show. */
export async function commitFixes(root: string): Promise<void> {
  for (const { file_path, message, daysAgo } of COMMITS) {
    replaceText(root, { ...FIX, file_path });
    await commit(root, [file_path], message, daysAgo);
  }
}
