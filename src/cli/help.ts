import type { Command, Flag } from './command.ts';
import { COMMAND_GROUPS } from './command-table.ts';
import { paragraphs, table } from './terminal.ts';

export const COMMON_FLAGS: Record<string, Flag> = {
  root: { type: 'string', help: 'The repository to work in (default: the working directory)' },
  json: { type: 'boolean', help: 'Print the result as JSON' },
  help: { type: 'boolean', help: 'Show this help' },
};

function flagTable(flags: Record<string, Flag>): string {
  const rows = Object.entries(flags).map(([name, { type, multiple, help }]) => [
    `--${name}${type === 'string' ? ` <value>${multiple ? '...' : ''}` : ''}`,
    help,
  ]);
  return table(rows, '  ');
}

export function renderProgramHelp(): string {
  const groups = Object.entries(COMMAND_GROUPS).map(([heading, commands]) => {
    const rows = Object.entries(commands).map(([name, { summary }]) => [name.padEnd(12), summary]);
    return `${heading}\n${table(rows, '  ')}`;
  });
  return paragraphs(
    'Engineering Board: what broke before, why, and what was ruled out.',
    'Usage: engineering-board <command> [options]',
    ...groups,
    `Options\n${flagTable({ ...COMMON_FLAGS, version: { type: 'boolean', help: 'Print the version' } })}`,
    'Exit codes: 0 done, 1 failed or found problems, 2 wrong usage, 3 refused (claimed, or ruled out).',
  );
}

export function renderCommandHelp(name: string, { words, description, flags }: Command): string {
  return paragraphs(
    `Usage: engineering-board ${[name, words, '[options]'].filter(Boolean).join(' ')}`,
    description,
    flagTable({ ...flags, ...COMMON_FLAGS }),
  );
}
