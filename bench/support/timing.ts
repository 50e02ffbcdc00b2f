import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { ENV } from '../../tests/support/scratch.ts';

export function percentile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length * share)] ?? Number.NaN;
}

export const median = (values: readonly number[]): number => percentile(values, 0.5);

export async function timeOnce(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median milliseconds of `runs` calls, after `warmUps` that are not counted. Each call gets its own number. */
export async function timeMedian(work: (run: number) => unknown, runs = 15, warmUps = 2): Promise<number> {
  const times: number[] = [];
  for (let run = 0; run < warmUps + runs; run++) times.push(await timeOnce(() => work(run)));
  return median(times.slice(warmUps));
}

/** Runs a whole process in a clean environment, which has no NODE_EXTRA_CA_CERTS, and gives its output. */
export function runProcess(command: string, args: string[], cwd: string, input?: string): string {
  const { status, stdout, stderr } = spawnSync(command, args, {
    cwd,
    env: ENV,
    input,
    encoding: 'utf8',
    maxBuffer: 1 << 28,
  });
  if (status !== 0)
    throw new Error(`${command} ${args.join(' ')} exited with ${status}: ${stderr}${stdout.slice(0, 2000)}`);
  return stdout;
}

/** The yardstick for whole processes. */
export function bareNodeMs(): Promise<number> {
  return timeMedian(() => runProcess(process.execPath, ['-e', '0'], process.cwd()), 21);
}

/** The most memory that a running process has held. Linux only. */
export function peakMegabytes(pid: number): number {
  return process.platform === 'linux'
    ? Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024
    : Number.NaN;
}

function cell(value: string | number): string {
  if (typeof value === 'string' || Number.isInteger(value)) return String(value);
  if (value < 10) return value.toFixed(2);
  return value.toFixed(value < 100 ? 1 : 0);
}

export function printTable(title: string, head: string[], rows: (string | number)[][]): void {
  const lines = [head, head.map(() => '---'), ...rows].map((row) => `| ${row.map(cell).join(' | ')} |`);
  console.log(`\n### ${title}\n\n${lines.join('\n')}`);
}

export function printMachine(): void {
  console.log(`Node ${process.version}, ${process.platform} ${process.arch}, ${cpus().length} x ${cpus()[0]?.model}`);
}
