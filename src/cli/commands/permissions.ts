import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { BoardError, getMessage } from '../../common/errors.ts';
import { LIMITS } from '../../common/limits.ts';
import { detectLineEnding } from '../../common/text.ts';
import { claude } from '../../hooks/hosts/claude.ts';
import type { Checkout } from '../../store/checkout.ts';
import { readText, realPath, resolveInside, unlessMissing } from '../../store/files/files.ts';
import { gitIfAble } from '../../store/git/run.ts';
import { exclusively, transact } from '../../store/writing/transaction.ts';
import type { Command } from '../command.ts';

const RULE = 'mcp__plugin_engineering-board_board__*';
const LOCAL_SETTINGS = '.claude/settings.local.json';

interface Settings {
  permissions?: { allow?: string[] };
}

function readSettings(path: string): { text: string; settings: Settings } {
  try {
    const text = unlessMissing(() => readText(path, LIMITS.recordBytes)) ?? '';
    const settings = JSON.parse(text.trim() || '{}');
    const isObject = (value: unknown): boolean => typeof value === 'object' && value !== null && !Array.isArray(value);
    if (isObject(settings) && isObject(settings.permissions ?? {}) && Array.isArray(settings.permissions?.allow ?? []))
      return { text, settings };
    throw new Error('permissions.allow is not a list');
  } catch (error) {
    throw new BoardError(`${path} was left alone, because it cannot be read as settings: ${getMessage(error)}.`);
  }
}

function allows(path: string): boolean {
  const allowed = readSettings(path).settings.permissions?.allow ?? [];
  return allowed.includes(RULE) || allowed.includes(RULE.replace('__*', ''));
}

/** Every other key stays, and so do the file's indentation and line endings. */
function withRule(path: string): string {
  const { text, settings } = readSettings(path);
  settings.permissions = { ...settings.permissions, allow: [...(settings.permissions?.allow ?? []), RULE] };
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  return `${JSON.stringify(settings, null, indent)}\n`.replaceAll('\n', detectLineEnding(text));
}

/** These are personal settings, so they must not show in `git status`. */
async function keepOutOfGit(checkout: Checkout): Promise<void> {
  const untracked = await gitIfAble(checkout, ['ls-files', '--others', '--exclude-standard', '--', LOCAL_SETTINGS]);
  if (!untracked || !checkout.git) return;
  mkdirSync(join(checkout.git.common, 'info'), { recursive: true });
  appendFileSync(join(checkout.git.common, 'info', 'exclude'), `\n**/${LOCAL_SETTINGS}\n`);
}

export const command: Command = {
  description: `Checks whether Claude Code may call the plugin's tools without asking. With --yes, adds the rule ${RULE} and keeps all else in the file.`,
  flags: {
    yes: { type: 'boolean', help: `Add the rule to ${LOCAL_SETTINGS}` },
    user: { type: 'boolean', help: 'Use your own settings instead, which cover every repository and worktree' },
  },
  run: async ({ checkout: open, flags }) => {
    const checkout = open();
    const own = realPath(join(claude.findHome(), 'settings.json'));
    const local = resolveInside(checkout.root, LOCAL_SETTINGS);
    const file = flags.user ? own : local;
    const candidates = flags.user ? [own] : [local, resolveInside(checkout.root, '.claude/settings.json'), own];
    const granting = candidates.find(allows);
    if (granting)
      return {
        result: { allowed: true, changed: false, file: granting },
        text: `The tools are allowed by ${granting}.`,
      };
    if (!flags.yes) {
      return {
        result: { allowed: false, changed: false, file, rule: RULE },
        text: `Claude Code asks before each board tool. --yes adds ${RULE} to permissions.allow in ${file}.`,
      };
    }
    await exclusively(checkout, (lock) => transact(lock, [{ path: file, text: withRule(file) }]));
    if (!flags.user) await keepOutOfGit(checkout);
    return { result: { allowed: true, changed: true, file, rule: RULE }, text: `Added ${RULE} to ${file}.` };
  },
};
