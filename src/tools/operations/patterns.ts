import { pageOf } from '../../board/page.ts';
import { entriesByIdentity, isRegistered, labelOf } from '../../memory/patterns.ts';
import { ifAny } from '../../records/collections.ts';
import { shortHash } from '../../records/ids.ts';
import { clip } from '../../records/text.ts';
import { id, labels, line, paging, project } from '../fields.ts';
import { direct, type Operation, type Planning, planned } from '../operation.ts';
import { graphFacts, graphWritten } from './facts.ts';

const MOST_UNREGISTERED = 20;
const DEFAULT_GROUPS = 5;
const MOST_COMMITS = 5;
const plans = () => import('../../memory/pattern-plans.ts');
const onGraph: Omit<Planning<unknown>, 'planner'> = {
  views: ['GRAPH.yml'],
  facts: graphFacts,
  afterwards: graphWritten,
};
const label = line(120);

const list = direct({ ...project, ...paging }, async (args, call) => {
  const board = await call.board(args);
  const members = entriesByIdentity(board);
  const { rows, ...page } = pageOf(
    board.patterns,
    args,
    ({ id, status = 'active', label, aliases, merged_into, file, content }) => ({
      id,
      status,
      label,
      aliases,
      merged_into,
      source: file,
      definition: clip(content.definition, 200) || undefined,
      entries: members.get(id)?.length ?? 0,
    }),
  );
  const unregistered = [...members]
    .filter(([identity]) => !isRegistered(identity))
    .map(([identity, entries]) => ({ label: labelOf(board, identity), entries: entries.length }))
    .sort((a, b) => b.entries - a.entries);
  return {
    project: board.project,
    ...page,
    patterns: rows,
    unregistered_labels: ifAny(unregistered.slice(0, MOST_UNREGISTERED)),
  };
});

const trouble = direct({ ...project, ...paging }, async (args, call) => {
  const board = await call.board(args);
  const { troubleOf } = await import('../../board/trouble.ts');
  const { spots, warnings } = await troubleOf(board, { wait: true });
  const { rows, ...page } = pageOf(spots, { ...args, limit: args.limit ?? DEFAULT_GROUPS }, ({ commits, ...spot }) => ({
    ...spot,
    fixes: commits.length,
    commits: commits.slice(0, MOST_COMMITS).map((commit) => ({ ...commit, id: shortHash(commit.id) })),
  }));
  return { project: board.project, ...page, groups: rows, warnings: ifAny(warnings) };
});

const patterns: Operation = {
  name: 'board_patterns',
  description:
    'Name kinds of trouble and assign entries to them. trouble lists recurring fixes in git history; adopt makes one group a pattern. Changes preview, then apply.',
  effect: 'changes',
  idempotent: true,
  selector: { name: 'action', fallback: 'list' },
  positional: ['action'],
  variants: {
    list,
    trouble,
    adopt: planned(
      { ...project, group: line(40), label: label.optional() },
      { ...onGraph, planner: async () => (await import('../../board/adopt-trouble.ts')).planAdoption },
    ),
    create: planned(
      {
        ...project,
        label,
        aliases: labels.optional(),
        definition: line().optional(),
        inclusion_evidence: line().optional(),
        exclusions: line().optional(),
      },
      { ...onGraph, planner: async () => (await plans()).planPattern },
    ),
    alias: planned(
      { ...project, pattern_id: id, alias: label },
      { ...onGraph, planner: async () => (await plans()).planAlias },
    ),
    assign: planned(
      { ...project, entry_id: id, pattern_id: id, reason: line().optional() },
      { ...onGraph, planner: async () => (await plans()).planAssignment },
    ),
    correct: planned(
      {
        ...project,
        entry_id: id,
        replace: label.describe('Wrong pattern id or label'),
        reason: line(),
        with: id.optional().describe('Right pattern id'),
        pattern_id: id.optional(),
      },
      { ...onGraph, planner: async () => (await plans()).planCorrection },
    ),
  },
};

export const patternOperations = [patterns];
