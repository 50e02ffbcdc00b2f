/*
 * Prints each repository's top groups of recurring trouble as their commits alone, for a reader who must not see our
 * label or rank. `--key` writes those to a file of their own. A repository without a board gets one.
 */
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { clip, compareText } from '../src/common/text.ts';
import { showCommit } from '../src/history/show-commit.ts';
import { openOwnCheckout } from '../src/store/checkout.ts';
import type { TroubleSpot } from '../src/trouble/spots.ts';

const TOP_GROUPS = 5;
const MOST_COMMITS = 5;
const GROUP_LENGTH = 2500;
const MOST_HUNKS = 3;
const MOST_LINES_OF_A_HUNK = 8;
const LONGEST_LINE = 110;

const { values, positionals } = parseArgs({ allowPositionals: true, options: { key: { type: 'string' } } });
const [bundle, ...folders] = positionals.map((path) => resolve(path));
if (!bundle || folders.length === 0)
  throw new Error('Usage: tsx bench/trouble.ts [--key <file>] <bundle> <repository folder>...');

function runCli<Result>(cwd: string, ...words: string[]): Result {
  const options = { cwd, encoding: 'utf8', maxBuffer: 2 ** 28 } as const;
  return JSON.parse(execFileSync(process.execPath, [bundle as string, ...words, '--json'], options));
}

/** The changed lines of the first hunks that `get` shows, which come in the same order whatever made the group. */
function shortenDiff(diff: string, room: number): string {
  const lines: string[] = [];
  let path = '';
  for (const hunk of diff.split(/^(?=--- \S+\n@@|(?<!^--- \S+\n)@@)/m).slice(0, MOST_HUNKS)) {
    const [first = '', ...rest] = hunk.split('\n');
    if (first.startsWith('--- ')) path = first.slice(4);
    const header = first.startsWith('@@') ? first : (rest.shift() ?? '');
    const changed = rest.filter((line) => /^[+-]\s*\S/.test(line)).map((line) => line.replace(/^(.)\s*/, '$1 '));
    lines.push(`@ ${path}${header.replace(/^@@.*?@@/, '')}`, ...changed.slice(0, MOST_LINES_OF_A_HUNK));
  }
  let text = '';
  for (const line of lines.map((whole) => `    ${clip(whole, LONGEST_LINE)}\n`)) {
    if (text.length + line.length > room) break;
    text += line;
  }
  return text;
}

/** The hunks do not come from the bundle, so that every bundle's groups are shown alike. */
async function showGroup(folder: string, group: TroubleSpot): Promise<string> {
  const commits = group.commits.slice(0, MOST_COMMITS);
  const shown = commits.map(async ({ id, date, title }) => {
    const subject = `  ${date} ${title}\n`;
    const { diff } = await showCommit(openOwnCheckout(folder), id);
    return subject + shortenDiff(diff, GROUP_LENGTH / commits.length - subject.length);
  });
  return (await Promise.all(shown)).join('');
}

const groups = folders.flatMap((folder) => {
  runCli(folder, 'setup', '--no-agents-md');
  const top = runCli<{ groups: TroubleSpot[] }>(folder, 'trouble').groups.slice(0, TOP_GROUPS);
  console.error(`${basename(folder)}: ${top.length} groups`);
  return top.map((group, at) => ({ folder, rank: at + 1, group }));
});
// An id is a digest, so this order hides the rank and is the same every time.
groups.sort((a, b) => compareText(a.group.id, b.group.id));
for (const [at, { folder, group }] of groups.entries()) console.log(`## ${at + 1}\n${await showGroup(folder, group)}`);
const key = groups.map(({ folder, rank, group }, at) => ({
  number: at + 1,
  repository: basename(folder),
  rank,
  ...group,
}));
if (values.key) writeFileSync(values.key, `${JSON.stringify(key, null, 2)}\n`);
