import { git, scratchFolder } from '../tests/support/scratch.ts';
import type { RecallRecord } from './recall-data.ts';
import { runProcess } from './support/timing.ts';

const LINES_IN_A_FILE = 60;

/** A repository of `count` commits that repeats the records. Each commit changes one line in each of its files. */
export function repositoryOf(records: readonly RecallRecord[], count = records.length): string {
  const root = scratchFolder();
  git(root, 'init', '-qb', 'main');
  const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const contents = new Map<string, string[]>();
  const stream = Array.from({ length: count }, (_, number) => {
    const { title, body, files, date } = records[number % records.length] as RecallRecord;
    const changes = files.map((path) => {
      const lines =
        contents.get(path) ?? Array.from({ length: LINES_IN_A_FILE }, (_, line) => `line ${line} of ${path}`);
      contents.set(path, lines);
      lines[number % LINES_IN_A_FILE] = `changed by commit ${number}`;
      return `M 644 inline ${path}\n${data(lines.join('\n'))}`;
    });
    const seconds = Math.floor(Date.parse(date) / 1000) + Math.floor(number / records.length);
    return `commit refs/heads/main\ncommitter Bench <bench@example.invalid> ${seconds} +0000\n${data(`${title}\n\n${body}`)}${changes.join('')}`;
  });
  runProcess('git', ['fast-import', '--quiet'], root, stream.join(''));
  git(root, 'reset', '-q', '--hard');
  return root;
}
