import * as z from 'zod';
import { unique } from '../../common/collections.ts';
import { captureFindings } from '../../inbox/capture.ts';
import { normalizeId } from '../../records/ids.ts';
import { DISPOSITIONS, ENTRY_TYPES, PRIORITIES } from '../../records/kinds.ts';
import { repoPath } from '../../store/boards.ts';
import { selectBoard } from '../../store/select-board.ts';
import { id, labels, line, listOf, paging, path, paths, project, text, title } from '../fields.ts';
import { defineOperation, direct, planned } from '../operation.ts';
import { REWRITES_GRAPH } from './facts.ts';

const priority = z.enum(PRIORITIES).optional();

export const capture = defineOperation({
  name: 'board_capture_finding',
  description: 'Put something that you noticed and will not fix now in the inbox. It becomes an entry when promoted.',
  effect: 'adds',
  idempotent: false,
  positional: ['kind', 'title'],
  variants: {
    capture: direct(
      {
        ...project,
        kind: z.enum(ENTRY_TYPES),
        title,
        evidence: text().optional(),
        affects: path.optional().describe('Main path'),
        files: paths.optional(),
        priority,
        pattern: labels.optional().describe('Pattern labels'),
        patterns: labels.optional().describe('Same as pattern'),
      },
      async ({ project, kind, title, evidence = '', affects, priority, ...lists }, workspace) => {
        const files = unique([...(affects ? [affects] : []), ...(lists.files ?? [])]);
        const patterns = unique([...(lists.pattern ?? []), ...(lists.patterns ?? [])]);
        const ref = await selectBoard(workspace.checkout, { project, paths: files.slice(0, 1) });
        const [captured] = await workspace.locked((lock) =>
          captureFindings(lock, ref, [{ type: kind, title, evidence, files, patterns, priority }]),
        );
        return {
          project: ref.project,
          scratch_file: repoPath(ref, captured?.file ?? ''),
          scratch_id: captured?.finding.id,
          kind,
          title,
          captured_at: captured?.finding.capturedAt,
          already_waiting: !captured?.isNew || undefined,
        };
      },
    ),
  },
});

export const forget = defineOperation({
  name: 'board_forget',
  description: 'Remove a wrong finding or fix for good, or retire a learning.',
  effect: 'changes',
  idempotent: true,
  positional: ['id'],
  variants: {
    forget: direct({ ...project, id: line(600).overwrite(normalizeId) }, async ({ project, id }, workspace) =>
      (await import('../../inbox/forget.ts')).forgetAnywhere(workspace, project, id),
    ),
  },
});

const decision = z.strictObject({
  scratch_id: line(600).describe('Or the id of a fix or due item'),
  discard: z.boolean().optional(),
  later: z.boolean().optional(),
  same_as: id.optional().describe('Entry that it duplicates or repeats'),
  title: title.optional(),
  priority,
  pattern: labels.optional(),
  done_when: listOf(line()).optional(),
  paths: paths.optional(),
  cause: line().optional(),
  label: line(120).optional(),
  members: listOf(line(80)).optional(),
  takeaway: line().optional(),
  disposition: z.enum(DISPOSITIONS).optional(),
});

export const promote = defineOperation({
  name: 'board_promote_findings',
  description:
    'Preview how waiting findings and private fixes become entries, and what is due: patterns, outcomes, learnings. Adjust with decisions, then apply.',
  effect: 'changes',
  idempotent: false,
  variants: {
    promote: planned(
      {
        ...project,
        session: line(300).optional().describe('Only this inbox file or session'),
        decisions: listOf(decision).optional(),
        findings_only: z.boolean().optional().describe('Set when no user approves'),
        limit: paging.limit,
      },
      { ...REWRITES_GRAPH, planner: async () => (await import('../../inbox/promotion.ts')).planPromotion },
    ),
  },
});
