/* Times the import of real transcripts. */
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { EXECUTABLE, git, scratchFolder } from '../../tests/support/scratch.ts';
import { runProcess, timeMedian, timeOnce } from '../support/timing.ts';
import { requireWork } from './proofs.ts';

export interface ImportFigures {
  megabytes: number;
  bareMs: number;
  importMs: number;
  peakMegabytes: number;
  againMs: number;
}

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

export async function measureImport(gitDir: string, transcripts: string): Promise<ImportFigures> {
  const folder = scratchFolder();
  const root = join(folder, 'repo');
  git(folder, 'clone', '-q', '--shared', '--no-checkout', resolve(gitDir), root);
  const megabytes = moveSessions(transcripts, join(folder, 'sessions'), root) / 1e6;
  writeFileSync(join(folder, 'peak.cjs'), PEAK);
  runProcess(process.execPath, [EXECUTABLE, 'init'], root);
  const [peaks, answers]: [number[], string[]] = [[], []];
  const importFrom = (host: string): void => {
    const args = ['-r', '../peak.cjs', EXECUTABLE, 'import', host, '../sessions', '--yes', '--json'];
    answers.push(runProcess(process.execPath, args, root));
    peaks.push(Number(readFileSync(join(folder, 'peak'), 'utf8')) / 1024);
  };
  const bareMs = await timeMedian(() => runProcess(process.execPath, ['-e', BARE_READ], root), 3, 0);
  const importMs = await timeOnce(() => ['claude', 'codex'].map(importFrom));
  requireWork(`Importing ${transcripts}`, answers, /"fix-[0-9a-f]{10}"/);
  const againMs = await timeMedian(() => importFrom('claude'), 5, 0);
  rmSync(join(folder, 'sessions'), { recursive: true });
  return { megabytes, bareMs, importMs, peakMegabytes: Math.max(...peaks), againMs };
}
