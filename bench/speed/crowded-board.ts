import { newRecord } from '../../src/records/frontmatter/write.ts';
import { hypothesisBlocks } from '../../src/records/hypothesis-body.ts';
import { formatId } from '../../src/records/ids.ts';
import { paragraph, section } from '../../src/records/markdown/compose.ts';
import { commitAll, EXECUTABLE, writeFiles } from '../../tests/support/scratch.ts';
import { repositoryOf } from '../history-repository.ts';
import type { RecallRecord } from '../recall-data.ts';
import { entryFiles } from '../support/boards.ts';
import { startServer } from '../support/server.ts';
import { runProcess } from '../support/timing.ts';
import { listTasks, timeHooks } from './turns.ts';

const PROJECTS = ['shop', 'billing', 'mail'];
const ENTRIES = 1000;
const PATTERNS = 120;
const BODIES_IN_ONE = 12;
const [WARM_UP_TURNS, TURNS] = [10, 60];
const STATUSES = ['proposed', 'confirmed', 'rejected'];

function memoryFiles(project: string, records: RecallRecord[]): Record<string, string> {
  const files: Record<string, string> = {};
  const add = (folder: string, id: string, fields: object, blocks: (string | undefined)[]): void => {
    files[`engineering-board/${project}/${folder}/${id}-generated.md`] = newRecord({ id, ...fields }, blocks);
  };
  for (let index = 0; index < PATTERNS; index++) {
    const { title, body, files: paths } = records[index] as RecallRecord;
    const pattern_ids = [formatId('P', index + 1)];
    const derived_from = [0, 1, 2].map((round) => formatId('B', index + 1 + round * PATTERNS));
    add('patterns', pattern_ids[0] ?? '', { type: 'pattern', status: 'active', label: `trouble-${index}` }, [
      section('Definition', paragraph(title)),
    ]);
    for (const round of [0, 1]) {
      const status = STATUSES[(index + round) % STATUSES.length] ?? '';
      const evaluations = [{ date: '2026-01-01', status, actor: 'bench', evidence: derived_from, reason: title }];
      const content = {
        cause: `${title} ${body}`.slice(0, 600),
        evidence: derived_from.map((id) => ({ id, reason: title })),
        alternatives: [title],
      };
      const blocks = hypothesisBlocks({ ...content, counterEvidence: [], basis: title, falsifier: title, evaluations });
      add(
        'hypotheses',
        formatId('H', index * 2 + round + 1),
        { type: 'hypothesis', status, title, claim_key: `cause-${index}-${round}`, pattern_ids, derived_from },
        blocks,
      );
    }
    const learning = {
      type: 'learning',
      subtype: 'pattern',
      title,
      discovered: '2026-01-01',
      confidence: 'medium',
      derived_from,
      pattern_ids,
    };
    add('learnings', formatId('L', index + 1), { ...learning, applies_to: paths.slice(0, 3) }, [
      section('Takeaway', paragraph(title)),
    ]);
  }
  return files;
}

/** Three projects, each with 1,000 long entries, 120 patterns, 240 hypotheses and 120 learnings, on a commit for each record. */
export function crowdedBoard(all: RecallRecord[]): { root: string; records: RecallRecord[] } {
  const root = repositoryOf(all);
  const long = all.map((record, index) => ({
    ...record,
    body: all
      .slice(index, index + BODIES_IN_ONE)
      .map(({ body }) => body)
      .join('\n\n'),
  }));
  const shares = PROJECTS.map((_, index) => long.slice(-ENTRIES * (index + 1)).slice(0, ENTRIES));
  PROJECTS.forEach((project, index) => {
    const records = shares[index] ?? [];
    runProcess(process.execPath, [EXECUTABLE, 'init', project], root);
    writeFiles(
      root,
      entryFiles(project, records, (at) =>
        at < PATTERNS * 6 ? { pattern_ids: [formatId('P', (at % PATTERNS) + 1)] } : {},
      ),
    );
    writeFiles(root, memoryFiles(project, records));
  });
  commitAll(root, 'Add the boards');
  runProcess(process.execPath, [EXECUTABLE, 'index'], root);
  return { root, records: shares[0] ?? [] };
}

export async function timeCrowdedHooks(root: string): Promise<Map<string, number[]>> {
  const [server, tasks] = [await startServer(root), listTasks(root)];
  await timeHooks(server, root, tasks, (turns) => turns < WARM_UP_TURNS);
  const times = await timeHooks(server, root, tasks, (turns) => turns < TURNS);
  await server.close();
  return times;
}
