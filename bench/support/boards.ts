import { slugify } from '../../src/common/text.ts';
import { newRecord } from '../../src/records/frontmatter/write.ts';
import { formatId } from '../../src/records/ids.ts';
import { contained } from '../../src/records/markdown/compose.ts';
import { maskSecrets } from '../../src/records/secrets/mask.ts';
import { commitAll, EXECUTABLE, repository, writeFiles } from '../../tests/support/scratch.ts';
import { loadRecallSets, type RecallRecord, type RecallSet } from '../recall-data.ts';
import { runProcess } from './timing.ts';

/** The recall sets in the folder that the first argument names. */
export function setsFromArguments(): RecallSet[] {
  const folder = process.argv[2];
  if (!folder) throw new Error('Pass the folder of recall sets. docs/benchmarks.md gives its format.');
  return loadRecallSets(folder);
}

/** `count` real records, set after set. Past the end they repeat, under other folders. */
export function realRecords(sets: RecallSet[], count: number): RecallRecord[] {
  // A few messages quote a sample password, which a tool would mask and `doctor` would report.
  const all = sets
    .flatMap(({ records }) => records)
    .map((record) => ({ ...record, title: maskSecrets(record.title), body: maskSecrets(record.body) }));
  return Array.from({ length: count }, (_, index) => {
    const record = all[index % all.length] as RecallRecord;
    const round = Math.floor(index / all.length);
    return round === 0
      ? record
      : { ...record, id: `${record.id}-${round}`, files: record.files.map((file) => `copy${round}/${file}`) };
  });
}

export function entryFiles(
  project: string,
  records: RecallRecord[],
  more: (index: number) => object = () => ({}),
): Record<string, string> {
  return Object.fromEntries(
    records.map(({ title, body, files, date }, index) => {
      const id = formatId('B', index + 1);
      const fields = {
        id,
        type: 'bug',
        title,
        discovered: date.slice(0, 10),
        status: index % 4 === 0 ? 'open' : 'resolved',
        priority: `P${(index % 3) + 1}`,
      };
      const text = newRecord({ ...fields, affects: files[0], files: files.length > 1 ? files : [], ...more(index) }, [
        contained(body),
      ]);
      return [`engineering-board/${project}/bugs/${id}-${slugify(title)}.md`, text];
    }),
  );
}

/** A git repository whose committed board `shop` holds the records as bugs, a quarter of them open. */
export function boardOf(records: RecallRecord[], more?: (index: number) => object): string {
  const root = repository();
  runProcess(process.execPath, [EXECUTABLE, 'init'], root);
  writeFiles(root, entryFiles('shop', records, more));
  commitAll(root, 'Add the board');
  return root;
}
