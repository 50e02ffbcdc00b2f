import { formatId } from '../../src/records/ids.ts';
import { proposal } from '../../tests/support/product.ts';
import type { RecallRecord } from '../recall-data.ts';
import type { Server } from '../support/server.ts';

/** A board under test, with a server for the set-up that is not timed. */
export interface Subject {
  root: string;
  records: RecallRecord[];
  /** Real fixes that are not on the board, as tasks and as new entries. */
  tasks: RecallRecord[];
  cluster: string;
  members: string[];
  hypothesis: string;
  pattern: string;
  call: (name: string, input?: object) => Promise<Record<string, never>>;
  hook: (payload: object) => Promise<string>;
}

/** Gives the arguments of one timed call. `run` is a number that no other call has had. */
export type Prepare = (subject: Subject, run: number) => object | Promise<object>;

export const pick = <Item>(items: Item[], run: number): Item => items[(run * 7919) % items.length] as Item;
export const entryNumber = ({ records }: Subject, run: number): number => 1 + ((run * 7919) % records.length);
export const searchWords = ({ records }: Subject, run: number): string =>
  (pick(records, run).title.match(/[A-Za-z]{4,}/g) ?? ['error']).slice(0, 2).join(' ');

const project = 'shop';
const entry_id = (subject: Subject, run: number): string => formatId('B', entryNumber(subject, run));

/** Starts a session that is in the middle of a turn, and gives the fields that its events have. */
export async function openSession({ root, hook }: Subject, run: number): Promise<{ session_id: string; cwd: string }> {
  const session = { session_id: `bench-${run}`, cwd: root };
  await hook({ ...session, hook_event_name: 'UserPromptSubmit', prompt: 'Carry on' });
  return session;
}

function finding({ tasks }: Subject, run: number): object {
  const { title, body, files } = pick(tasks, run);
  return { project, kind: 'bug', title: `${title} (${run})`, evidence: body, files: files.slice(0, 5) };
}

const promotion: Prepare = async (subject, run) => {
  // Each run reviews three findings, whatever earlier cases left in the inbox.
  await subject.call('board_promote_findings', {
    apply: (await subject.call('board_promote_findings', { project, limit: 500 })).plan_id,
  });
  for (const offset of [0, 1, 2]) await subject.call('board_capture_finding', finding(subject, run * 3 + offset));
  return { project };
};
const assignment: Prepare = async (subject, run) => {
  const { id } = await subject.call('board_create_entry', { project, type: 'observation', title: `Seen again ${run}` });
  return { project, action: 'assign', entry_id: id, pattern_id: subject.pattern };
};
const claim: Prepare = ({ cluster, members }, run) => ({
  project,
  ...proposal(cluster, members, { claim_key: `claim-${run}` }),
});
const outcome: Prepare = ({ members, hypothesis }, run) => ({
  project,
  entry_id: members[0],
  hypothesis_id: hypothesis,
  fix_result: 'inconclusive',
  hypothesis_disposition: 'unchanged',
  fix_summary: `Attempt ${run}`,
  evidence_ids: members,
  observed_until: '2999-01-01',
  actor: 'bench',
});

function previewAndApply(tool: string, prepare: Prepare): [string, string, Prepare][] {
  const apply: Prepare = async (subject, run) => ({
    apply: (await subject.call(tool, await prepare(subject, run))).plan_id,
  });
  return [
    [tool, 'preview', prepare],
    [tool, 'apply', apply],
  ];
}

/** Every tool, as its name, the way in which it is called, and its arguments. */
export const TOOL_CASES: [tool: string, variant: string, prepare: Prepare][] = [
  [
    'board_context',
    '',
    ({ tasks }, run) => ({ project, task: pick(tasks, run).title, files: pick(tasks, run).files.slice(0, 20) }),
  ],
  ['board_list_entries', 'search', (subject, run) => ({ project, query: searchWords(subject, run) })],
  ['board_list_entries', '', () => ({ project })],
  ['board_get_entry', '', (subject, run) => ({ project, entry_id: entry_id(subject, run) })],
  ['board_insights', '', () => ({ project })],
  ['board_status', '', () => ({})],
  ['board_list_projects', '', () => ({})],
  [
    'board_create_entry',
    '',
    ({ tasks }, run) => {
      const { title, body, files } = pick(tasks, run);
      return { project, type: 'bug', title, body, priority: 'P2', affects: files[0] };
    },
  ],
  [
    'board_update_entry',
    '',
    (subject, run) => ({
      project,
      entry_id: entry_id(subject, run),
      comment: { author: 'bench', text: `Note ${run}` },
    }),
  ],
  [
    'board_remember',
    '',
    ({ tasks }, run) => ({ project, insight: pick(tasks, run).title, applies_to: pick(tasks, run).files.slice(0, 1) }),
  ],
  ['board_capture_finding', '', finding],
  ...previewAndApply('board_promote_findings', promotion),
  ...previewAndApply('board_patterns', assignment),
  ...previewAndApply('board_hypotheses', claim),
  ...previewAndApply('board_outcomes', outcome),
  [
    'board_claim',
    '',
    async (subject, run) => {
      const held = { project, entry_id: entry_id(subject, run % 3), session_id: 'bench-claims' };
      await subject.call('board_release', held);
      return held;
    },
  ],
  [
    'board_release',
    '',
    async (subject, run) => {
      const held = { project, entry_id: entry_id(subject, run % 3), session_id: 'bench-claims' };
      await subject.call('board_claim', held);
      return held;
    },
  ],
  [
    'board_session',
    'turns',
    async (subject, run) => {
      const session = await openSession(subject, run);
      await subject.hook({ ...session, hook_event_name: 'Stop', ...routineAnswer(subject, run) });
      return { action: 'turns' };
    },
  ],
  ['board_init', 'again', () => ({ project })],
  ['board_graph', '', () => ({ project })],
  ['board_rebuild', '', () => ({ project })],
];

/** Every hook, with whether a host runs it as a command, and its payload. Each run is a new session, so none is spared work. */
export const HOOK_CASES: [name: string, isCommand: boolean, payload: (subject: Subject, run: number) => object][] = [
  ['UserPromptSubmit', false, ({ records }, run) => ({ prompt: `Look into this: ${pick(records, run).title}` })],
  ['PostToolUse', false, ({ records }, run) => ({ tool_name: 'Edit', file_path: pick(records, run).files[0] })],
  [
    'PostToolUseFailure',
    false,
    ({ records }, run) => ({
      tool_name: 'Bash',
      command: 'make test',
      error: `Exit code 2\nerror: ${pick(records, run).title}\n${pick(records, run).body}`,
    }),
  ],
  ['Stop', false, routineAnswer],
  ['Stop, with a finding', false, answerWithFinding],
  ['SessionStart', true, () => ({ source: 'startup' })],
  ['Stop (Codex)', true, routineAnswer],
  ['Stop (Codex), with a finding', true, answerWithFinding],
  ['SessionEnd', true, () => ({ reason: 'other' })],
];

function routineAnswer({ tasks }: Subject, run: number): { last_assistant_message: string } {
  return { last_assistant_message: `Fixed: ${pick(tasks, run).title}.\n\n${pick(tasks, run).body}\n\nThe tests pass.` };
}

function answerWithFinding(subject: Subject, run: number): object {
  const aside = `I also noticed an unrelated bug that I did not fix: \`src/mail${run}.ts\` sends the mail twice.`;
  return { last_assistant_message: `${routineAnswer(subject, run).last_assistant_message}\n\n${aside}` };
}

/** The commands that are not a tool's. Those that need real history or transcripts are timed with `--fixes` and `--sessions`. */
export const COMMAND_CASES: string[][] = [
  ['setup'],
  ['doctor'],
  ['view'],
  ['check', '--base', 'HEAD~1'],
  ['migrate', '--status'],
  ['resume', '--list'],
  ['monitor'],
  ['permissions'],
  ['demo'],
];

/** Adds what the cases need: a pattern with two entries, a hypothesis about them, and a changed file. */
export async function subjectOf(
  root: string,
  records: RecallRecord[],
  tasks: RecallRecord[],
  server: () => Server,
): Promise<Subject> {
  const call: Subject['call'] = async (name, input) => JSON.parse(await server().call(name, input));
  const hook = (payload: object): Promise<string> => server().call('board_hook', payload);
  const apply = async (name: string, input: object) =>
    call(name, { apply: (await call(name, { project, ...input })).plan_id });
  const pattern = (
    (await apply('board_patterns', { action: 'create', label: 'bench-pattern' })).operation as { id: string }
  ).id;
  const members = ['B001', 'B002'];
  for (const entry_id of members) await apply('board_patterns', { action: 'assign', entry_id, pattern_id: pattern });
  const { results } = await call('board_context', { project, task: pattern, limit: 10 });
  const cluster = (results as { kind: string; id: string }[]).find(({ kind }) => kind === 'cluster')?.id ?? '';
  const hypothesis = (await apply('board_hypotheses', proposal(cluster, members))).id;
  return { root, records, tasks, cluster, members, hypothesis, pattern, call, hook };
}
