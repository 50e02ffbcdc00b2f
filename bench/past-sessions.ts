/* Usage: tsx bench/past-sessions.ts <git dir> <folder of raw transcripts> [<git dir> <folder> …] */
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { EXECUTABLE, git, scratchFolder } from '../tests/support/scratch.ts';
import { bareNodeMs, printMachine, printTable, runProcess, timeMedian, timeOnce } from './support/timing.ts';

const PEAK =
  "process.on('exit', () => require('fs').writeFileSync('../peak', String(process.resourceUsage().maxRSS)));";
const BARE_READ = `const fs = require('fs');
for (const name of fs.readdirSync('../sessions'))
  for (const line of fs.readFileSync('../sessions/' + name, 'utf8').split('\\n')) try { JSON.parse(line) } catch {}`;

/** Copies the transcripts, as if each session had begun in `root`. Gives their size. */
function moveSessions(from: string, to: string, root: string): number {
  mkdirSync(to);
  return readdirSync(from).reduce((bytes, name) => {
    const text = readFileSync(join(from, name), 'utf8');
    const cwd = /"cwd":"([^"]+)"/.exec(text)?.[1];
    const moved = cwd ? text.replaceAll(cwd, root) : text;
    writeFileSync(join(to, name), moved);
    return bytes + Buffer.byteLength(moved);
  }, 0);
}

async function measure(gitDir: string, transcripts: string, nodeMs: number): Promise<(string | number)[]> {
  const folder = scratchFolder();
  const root = join(folder, 'repo');
  git(folder, 'clone', '-q', '--shared', '--no-checkout', resolve(gitDir), root);
  const megabytes = moveSessions(transcripts, join(folder, 'sessions'), root) / 1e6;
  writeFileSync(join(folder, 'peak.cjs'), PEAK);
  runProcess(process.execPath, [EXECUTABLE, 'init'], root);
  const peaks: number[] = [];
  const importFrom = (host: string): void => {
    runProcess(process.execPath, ['-r', '../peak.cjs', EXECUTABLE, 'import', host, '../sessions', '--yes'], root);
    peaks.push(Number(readFileSync(join(folder, 'peak'), 'utf8')) / 1024);
  };
  const bareMs = await timeMedian(() => runProcess(process.execPath, ['-e', BARE_READ], root), 3, 0);
  const [claudeMs, codexMs] = [await timeOnce(() => importFrom('claude')), await timeOnce(() => importFrom('codex'))];
  const againMs = await timeMedian(() => importFrom('claude'), 5, 0);
  const ratio = (claudeMs + codexMs) / bareMs;
  return [transcripts, megabytes, bareMs, claudeMs, codexMs, ratio, Math.max(...peaks), againMs / nodeMs];
}

const args = process.argv.slice(2);
if (args.length === 0 || args.length % 2) throw new Error('Give a git directory and a folder of its transcripts.');
const nodeMs = await bareNodeMs();
const rows = [];
for (let at = 0; at < args.length; at += 2) rows.push(await measure(args[at] ?? '', args[at + 1] ?? '', nodeMs));
printMachine();
printTable(
  'Importing past sessions',
  [
    ...['Transcripts', 'MB', 'Bare read, ms', 'claude, ms', 'codex, ms', 'Times bare (under 2)'],
    ...['Peak MB (under 200)', 'Again, times bare node (under 10)'],
  ],
  rows,
);
