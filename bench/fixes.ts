// Times the hooks and tools that keep and recall fixes, in a clone of a real repository: bench/fixes.ts <repository>
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isSourceFile } from '../src/common/file-kinds.ts';
import type { Fix } from '../src/inbox/fixes/fix.ts';
import { EXECUTABLE, git, scratchFolder } from '../tests/support/scratch.ts';
import { startServer } from './support/server.ts';
import {
  bareNodeMs,
  peakMegabytes,
  printMachine,
  printTable,
  runProcess,
  timeMedian,
  timeOnce,
} from './support/timing.ts';

const [source] = process.argv.slice(2);
if (!source) throw new Error('Usage: bench/fixes.ts <repository>');

const root = scratchFolder();
git(root, 'clone', '-q', '--shared', resolve(source), '.');
const cli = (...args: string[]): string => runProcess(process.execPath, [EXECUTABLE, ...args], root);
cli('setup');
cli('context', 'Read the whole history');
const titles = git(root, 'log', '--no-merges', '--format=%s', '-n3000').split('\n');
const files = git(root, 'ls-files').split('\n').filter(isSourceFile);
const pick = (list: string[], at: number): string => list[(at * 7) % list.length] as string;

/** The inbox is filled with the repository's own words. */
function writeFixes(count: number): void {
  const folder = join(root, '.git/engineering-board/fixes');
  mkdirSync(folder, { recursive: true });
  for (let at = 0; at < count; at++) {
    const [id, time] = [`fix-${String(at).padStart(10, '0')}`, new Date().toISOString()];
    const fix: Fix = {
      ...{ id, revision: 1, session: 'old', startedAt: time, endedAt: time, title: pick(titles, at) },
      ...{ cause: pick(titles, at + 1), ruledOut: [], namedFiles: [], commits: [], sources: [] },
      edits: [{ path: pick(files, at), functions: [], marks: [`+${at}`] }],
    };
    writeFileSync(join(folder, `${id}.1.json`), JSON.stringify(fix));
  }
}

async function measure(count: number): Promise<Map<string, number>> {
  writeFixes(count);
  const server = await startServer(root);
  const payload = (run: number, hook_event_name: string, more: object) => ({
    ...{ host: 'claude', session_id: `${count}-${run}`, cwd: root, hook_event_name, ...more },
  });
  const hook = (run: number, name: string, more: object) => server.call('board_hook', payload(run, name, more));
  const tool = (run: number, tool_name: string, tool_input: object, tool_response = '') =>
    hook(run, 'PostToolUse', { tool_name, tool_input, tool_response });
  const bug = (run: number): string => `It crashes with an error: ${pick(titles, run + 3)}`;
  const answer = (run: number) => ({ last_assistant_message: `Cause: ${count} ${run} ${pick(titles, run)}` });
  const cases: Record<string, (run: number) => unknown> = {
    'A chore': (run) => hook(run, 'UserPromptSubmit', { prompt: 'Commit and push all changes' }),
    'A bug': (run) => hook(run, 'UserPromptSubmit', { prompt: bug(run) }),
    'A read while debugging': (run) => tool(run, 'Read', { file_path: pick(files, run) }),
    'A command': (run) => tool(run, 'Bash', { command: 'npm run build' }, 'done'),
    'A failure': (run) =>
      tool(run, 'Bash', { command: 'npm test' }, `TypeError: ${pick(titles, run + count)}\n1 failed`),
    'An edit': (run) => tool(run, 'Edit', { file_path: pick(files, run), old_string: 'a = 1', new_string: 'a = 2' }),
    'Stop with a cause': (run) => hook(run, 'Stop', answer(run)),
    'Stop with a cause, as a command': (run) =>
      runProcess(
        process.execPath,
        [EXECUTABLE, 'hook'],
        root,
        JSON.stringify(payload(run + 50, 'Stop', answer(run + 50))),
      ),
    board_context: (run) => server.call('board_context', { task: bug(run) }),
    'board_promote_findings preview': () => server.call('board_promote_findings'),
    'CLI context': (run) => cli('context', bug(run)),
  };
  const times = new Map([['First board_context', await timeOnce(() => cases.board_context?.(0))]]);
  for (const [name, work] of Object.entries(cases))
    times.set(name, await timeMedian(work, /CLI|preview/.test(name) ? 3 : 15));
  times.set('Peak MB of the server', peakMegabytes(server.pid));
  await server.close();
  return times;
}

printMachine();
const [few, many] = [await measure(100), await measure(10_000)];
const rows = [...few].map(([name, time]) => [name, time, many.get(name) ?? Number.NaN]);
printTable(
  `Milliseconds, with a bare Node at ${Math.round(await bareNodeMs())}`,
  ['Call', '100 fixes', '10,000'],
  rows,
);
