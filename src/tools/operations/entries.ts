import * as z from 'zod';
import { ifAny } from '../../common/collections.ts';
import { LIMITS } from '../../common/limits.ts';
import { refreshClaims } from '../../entries/clones/share-claims.ts';
import { denyFixes } from '../../entries/fixed-by-commits.ts';
import { getEntry, listEntries } from '../../entries/list-entries.ts';
import { findUnreviewed, searchUnreviewed } from '../../inbox/unreviewed.ts';
import { entriesNamed } from '../../knowledge/hypotheses/hypotheses.ts';
import { isCommitHash, normalizeId } from '../../records/ids.ts';
import * as kinds from '../../records/kinds.ts';
import { isResolved } from '../../records/record.ts';
import { findCommit } from '../../store/git/run.ts';
import { selectBoard } from '../../store/select-board.ts';
import {
  actor,
  commits,
  date,
  id,
  ids,
  labels,
  line,
  listOf,
  paging,
  path,
  paths,
  project,
  sessionId,
  text,
  title,
} from '../fields.ts';
import { defineOperation, direct } from '../operation.ts';

const MOST_UNREVIEWED = 10;
const status = z.enum(kinds.STATUSES).optional();
const needs = z.enum(kinds.NEEDS).optional();
const patterns = { pattern: labels.optional().describe('Pattern labels'), pattern_ids: ids.optional() };
const ofEntries = {
  priority: z.enum(kinds.PRIORITIES).optional(),
  affects: path.optional().describe('Main path'),
  files: paths.optional(),
  commits: commits.optional(),
  needs,
  blocked_by: ids.optional(),
  recurrence_of: ids.optional().describe('Resolved entries that have come back'),
};
const ofNewRecords = {
  ...project,
  title,
  body: text().optional(),
  status,
  discovered: date.optional(),
  source: line().optional(),
  parent: id.optional(),
  ...patterns,
};

const entryOfType = (type: kinds.EntryType) =>
  direct(
    { ...ofNewRecords, ...ofEntries, done_when: listOf(line()).optional() },
    async ({ project, ...request }, workspace) => {
      const { createEntry } = await import('../../entries/create-entry.ts');
      const paths = request.affects ? [request.affects] : request.files;
      return workspace.write({ project, paths }, (draft) => createEntry(draft, { ...request, type }));
    },
  );

const learning = direct(
  {
    ...ofNewRecords,
    subtype: z.enum(kinds.LEARNING_SUBTYPES),
    confidence: z.enum(kinds.CONFIDENCES),
    recurrence: z.int().min(1),
    derived_from: ids.min(1),
    takeaway: text().optional(),
    sources: listOf(line()).optional(),
    applies_to: paths.optional(),
    pattern_tag: line(120).optional(),
  },
  async ({ project, ...request }, workspace) => {
    const { createLearning } = await import('../../entries/create-entry.ts');
    return workspace.write({ project, paths: request.applies_to }, (draft) => createLearning(draft, request));
  },
);

export const create = defineOperation({
  name: 'board_create_entry',
  description:
    'Create a record at once. A bug or feature needs priority (P0 outage, P1 wrong output, P2 degraded, P3 cosmetic) and affects. A learning needs subtype, confidence, recurrence and derived_from.',
  effect: 'changes',
  idempotent: false,
  selector: { name: 'type' },
  positional: ['type', 'title'],
  variants: { ...Object.fromEntries(kinds.ENTRY_TYPES.map((type) => [type, entryOfType(type)])), learning },
});

export const list = defineOperation({
  name: 'board_list_entries',
  description: 'List or search entries and learnings, 50 to a page. A query also finds unreviewed notes.',
  effect: 'reads',
  idempotent: true,
  positional: ['query'],
  variants: {
    list: direct(
      {
        ...project,
        query: line(LIMITS.note).optional().describe('Words that must all occur; best match first'),
        type: z.enum([...kinds.ENTRY_TYPES, 'learning']).optional(),
        status,
        needs,
        ready: z.boolean().optional().describe('Open, unblocked and unclaimed, by priority'),
        ...paging,
      },
      async (args, workspace) => {
        const boards = await workspace.boards(args.project);
        const { query, type, status, needs, ready, cursor } = args;
        if (ready)
          await refreshClaims(
            workspace,
            boards.map(({ ref }) => ref),
          );
        const isPlainSearch = query && !(type ?? status ?? needs ?? ready ?? cursor);
        const { notes = [], total = 0 } = isPlainSearch ? await searchUnreviewed(boards, query, MOST_UNREVIEWED) : {};
        const unreviewed = { unreviewed: ifAny(notes), unreviewed_omitted: total - notes.length || undefined };
        return { ...(await listEntries(boards, args)), ...unreviewed };
      },
    ),
  },
});

export const get = defineOperation({
  name: 'board_get_entry',
  description:
    'Read one record whole: an entry, learning, pattern, hypothesis, finding or fix. A commit hash gives its main hunks.',
  effect: 'reads',
  idempotent: true,
  positional: ['entry_id'],
  variants: {
    // Not normalised as an id, which would turn the hash "b0123456" into B123456.
    get: direct({ ...project, entry_id: line(80) }, async ({ project, entry_id }, workspace) => {
      const hash = isCommitHash(entry_id) && (await findCommit(workspace.checkout, entry_id));
      if (hash) return (await import('../../history/show-commit.ts')).showCommit(workspace.checkout, hash);
      const note = entry_id.includes('-') && (await findUnreviewed(await workspace.boards(project), entry_id));
      if (note) return note;
      const board = await workspace.boardWith({ project, id: entry_id });
      if (entriesNamed(board, [entry_id]).some((entry) => !isResolved(entry)))
        await refreshClaims(workspace, [board.ref]);
      return getEntry(board, entry_id);
    }),
  },
});

export const update = defineOperation({
  name: 'board_update_entry',
  description:
    'Change fields, comment, or add a section. A list replaces the old one. Resolving frees its claim and unblocks dependants.',
  effect: 'changes',
  idempotent: false,
  positional: ['entry_id'],
  variants: {
    update: direct(
      {
        ...project,
        entry_id: id,
        status,
        title: title.optional(),
        ...ofEntries,
        ...patterns,
        resolution: z.enum(kinds.RESOLUTIONS).optional().describe('When resolved without a fix'),
        done_when: listOf(line()).optional(),
        applies_to: paths.optional(),
        parent: z.string().max(80).overwrite(normalizeId).optional(),
        comment: z.strictObject({ author: actor, text: text() }).optional(),
        append_section: z.strictObject({ heading: line(200), body: text().optional() }).optional(),
        session_id: sessionId.optional().describe('Yours, when the entry is claimed'),
        force: z.boolean().optional().describe("Override another session's claim"),
      },
      async ({ project, ...request }, workspace) => {
        const { updateEntry } = await import('../../entries/update-entry.ts');
        const ref = await selectBoard(workspace.checkout, { project, id: request.entry_id });
        if (request.status || request.needs) await refreshClaims(workspace, [ref]);
        return workspace.write(ref, async (draft) => {
          if (request.session_id) workspace.noteActivity(request.session_id);
          const denial = request.status === 'open' ? await denyFixes(draft.board, request.entry_id) : {};
          return updateEntry(draft, { ...request, ...denial }, workspace.caller.sessions);
        });
      },
    ),
  },
});

export const remember = defineOperation({
  name: 'board_remember',
  description: 'Keep a lesson as a learning. With applies_to it comes back whenever those paths are touched.',
  effect: 'changes',
  idempotent: false,
  positional: ['insight'],
  variants: {
    remember: direct(
      {
        ...project,
        insight: text(LIMITS.note),
        context: text().optional(),
        applies_to: paths.optional(),
        pattern: patterns.pattern,
        replaces: id.optional().describe('A learning to retire'),
      },
      async ({ project, ...request }, workspace) => {
        const { remember: keep } = await import('../../entries/remember.ts');
        return workspace.write({ project, id: request.replaces, paths: request.applies_to }, (draft) =>
          keep(draft, request),
        );
      },
    ),
  },
});
