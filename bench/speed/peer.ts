import { join } from 'node:path';
import { dump } from 'js-yaml';
import { slugify } from '../../src/common/text.ts';
import { installTool } from '../../tests/support/install-tool.ts';
import { commitAll, repository, writeFiles } from '../../tests/support/scratch.ts';
import type { RecallRecord } from '../recall-data.ts';
import { startServer } from '../support/server.ts';
import { peakMegabytes, runProcess, timeMedian, timeOnce } from '../support/timing.ts';
import { entryNumber, pick, type Subject, searchWords } from './cases.ts';

export const PEER_VERSION = '1.52.0';

/** Its native executable, without the Node script that would only add to its times. */
async function peerExecutable(): Promise<string> {
  const modules = await installTool('backlog', 'backlog.md', PEER_VERSION);
  const [system, program] = process.platform === 'win32' ? ['windows', 'backlog.exe'] : [process.platform, 'backlog'];
  return join(modules, `backlog.md-${system}-${process.arch}`, program);
}

function taskFiles(records: RecallRecord[]): Record<string, string> {
  return Object.fromEntries(
    records.map(({ title, body, files, date }, index) => {
      const fields = {
        id: `TASK-${index + 1}`,
        title,
        status: index % 4 === 0 ? 'To Do' : 'Done',
        assignee: [],
        created_date: date.slice(0, 10),
        labels: [],
        dependencies: [],
      };
      const description = `## Description\n\n<!-- SECTION:DESCRIPTION:BEGIN -->\n${body}\n<!-- SECTION:DESCRIPTION:END -->\n`;
      return [
        `backlog/tasks/task-${index + 1} - ${slugify(title)}.md`,
        `---\n${dump({ ...fields, modified_files: files, priority: 'medium' })}---\n\n${description}`,
      ];
    }),
  );
}

/** Backlog.md's warm milliseconds on the same records, with its default settings but for remote fetches. */
export async function measurePeer(records: RecallRecord[], tasks: RecallRecord[]): Promise<Record<string, number>> {
  const executable = await peerExecutable();
  const root = repository();
  runProcess(
    executable,
    ['init', 'shop', '--defaults', '--integration-mode', 'none', '--include-remote', 'false'],
    root,
    '',
  );
  commitAll(writeFiles(root, taskFiles(records)));
  const subject = { records, tasks } as Subject;
  const runs = records.length > 2000 ? 3 : 9;
  const figures: Record<string, number> = {};
  figures['backlog search'] = await timeMedian(
    (run) => runProcess(executable, ['search', searchWords(subject, run), '--plain', '--limit', '50'], root, ''),
    runs,
    1,
  );
  const starting = startServer(root, executable, ['mcp', 'start']);
  figures['start to initialize'] = await timeOnce(() => starting);
  const server = await starting;
  const calls: Record<string, (run: number) => object> = {
    'task_search, a task': (run) => ({ query: pick(tasks, run).title.slice(0, 200), limit: 3 }),
    'task_search, two words': (run) => ({ query: searchWords(subject, run), limit: 50 }),
    task_view: (run) => ({ id: `TASK-${entryNumber(subject, run)}` }),
    task_list: () => ({ limit: 50 }),
    task_create: (run) => ({ title: pick(tasks, run).title.slice(0, 200), description: pick(tasks, run).body }),
    task_edit: (run) => ({ id: `TASK-${entryNumber(subject, run)}`, commentsAppend: [`Note ${run}`] }),
  };
  for (const [name, input] of Object.entries(calls))
    figures[name] = await timeMedian((run) => server.call(name.split(',')[0] ?? '', input(run)), runs, 1);
  figures['peak MB'] = peakMegabytes(server.pid);
  await server.close();
  return figures;
}
