import { ifAny } from '../../common/collections.ts';
import { paginate } from '../../common/paging.ts';
import { clip } from '../../common/text.ts';
import { entriesByIdentity, getLabel, isRegistered } from '../../knowledge/patterns/identity.ts';
import { id, labels, line, paging, project } from '../fields.ts';
import { defineOperation, direct, planned } from '../operation.ts';
import { REWRITES_GRAPH } from './facts.ts';

const MOST_UNREGISTERED = 20;
const DEFAULT_GROUPS = 5;
const plans = () => import('../../knowledge/patterns/plans.ts');
const label = line(120);

const list = direct({ ...project, ...paging }, async (args, workspace) => {
  const board = await workspace.board(args);
  const members = entriesByIdentity(board);
  const { rows, ...page } = paginate(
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
    .map(([identity, entries]) => ({ label: getLabel(board, identity), entries: entries.length }))
    .sort((a, b) => b.entries - a.entries);
  return {
    project: board.project,
    ...page,
    patterns: rows,
    unregistered_labels: ifAny(unregistered.slice(0, MOST_UNREGISTERED)),
  };
});

const trouble = direct({ ...project, ...paging }, async (args, workspace) => {
  const board = await workspace.board(args);
  const { findTrouble } = await import('../../trouble/groups.ts');
  const { showSpots, toSpot } = await import('../../trouble/spots.ts');
  const { groups, warnings, indexing } = await findTrouble(board, { wait: true });
  const { rows, ...page } = paginate(groups, { ...args, limit: args.limit ?? DEFAULT_GROUPS }, toSpot);
  const shown = groups.filter(({ id }) => rows.some((row) => row.id === id));
  const spots = await showSpots(board.ref.checkout, shown);
  return { project: board.project, ...page, groups: spots, indexing, warnings: ifAny(warnings) };
});

export const patterns = defineOperation({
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
      { ...REWRITES_GRAPH, planner: async () => (await import('../../trouble/adopt.ts')).planAdoption },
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
      { ...REWRITES_GRAPH, planner: async () => (await plans()).planPattern },
    ),
    alias: planned(
      { ...project, pattern_id: id, alias: label },
      { ...REWRITES_GRAPH, planner: async () => (await plans()).planAlias },
    ),
    assign: planned(
      { ...project, entry_id: id, pattern_id: id, reason: line().optional() },
      { ...REWRITES_GRAPH, planner: async () => (await plans()).planAssignment },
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
      { ...REWRITES_GRAPH, planner: async () => (await plans()).planCorrection },
    ),
  },
});
