import * as z from 'zod';
import { ifAny } from '../../common/collections.ts';
import { timestamp } from '../../common/dates.ts';
import { DEFAULT_PAGE } from '../../common/limits.ts';
import { PAGE_CHARACTERS, paginate } from '../../common/paging.ts';
import { refreshClaims } from '../../entries/clones/share-claims.ts';
import { isResolved } from '../../records/record.ts';
import { listBoards, repoPath } from '../../store/boards.ts';
import type { Checkout } from '../../store/checkout.ts';
import { relativeInside } from '../../store/files/files.ts';
import { isPrivate } from '../../store/private-place.ts';
import { reloadBoard } from '../../store/scan.ts';
import { boardsFor, noBoard, selectBoard, warnOfUnusedBoard } from '../../store/select-board.ts';
import { countUnpromotedFixes, readStatus } from '../../upkeep/status.ts';
import { line, paging, project } from '../fields.ts';
import { defineOperation, direct } from '../operation.ts';
import { getCachePath } from './facts.ts';

const getStorage = (checkout: Checkout): string => (isPrivate(checkout) ? 'private' : 'shared');

export const init = defineOperation({
  name: 'board_init',
  description: 'Create a board, or complete one. Overwrites nothing. project defaults to the repository name.',
  effect: 'changes',
  idempotent: true,
  makesBoard: true,
  positional: ['project'],
  variants: {
    init: direct(
      {
        ...project,
        affects_prefix: line().optional().describe('Comma list of the source folders that belong to it'),
        agents_md: z.boolean().optional().describe('Keep a usage note in AGENTS.md (default true)'),
        storage: z
          .enum(['private', 'shared'])
          .optional()
          .describe('private: in .git. shared: moves it into the repository'),
      },
      async (args, workspace) => {
        const { setUpBoard } = await import('../../upkeep/set-up.ts');
        const { ref, created, existed, warnings, moved } = await setUpBoard(workspace, args);
        return {
          project: ref.project,
          board_dir: ref.path,
          affects_prefix: ref.affectsPrefix,
          storage: getStorage(workspace.checkout),
          moved,
          created,
          existed,
          warnings: ifAny(warnings),
        };
      },
    ),
  },
});

export const listProjects = defineOperation({
  name: 'board_list_projects',
  description: "List the repository's boards.",
  effect: 'reads',
  idempotent: true,
  variants: {
    list: direct({}, async (_args, { checkout }) => {
      const { router = null, boards, problems } = listBoards(checkout);
      const projects = boards.map(({ project: id, path, affectsPrefix }) => ({
        id,
        path,
        affects_prefix: affectsPrefix,
      }));
      return {
        router,
        projects,
        storage: getStorage(checkout),
        warnings: ifAny([...problems, ...warnOfUnusedBoard(checkout)]),
      };
    }),
  },
});

export const status = defineOperation({
  name: 'board_status',
  description: 'Open counts, work in progress, the ready queue by priority, claims and waiting findings.',
  effect: 'reads',
  idempotent: true,
  variants: {
    status: direct(project, async (args, workspace) => {
      const boards = await workspace.boards(args.project);
      await refreshClaims(
        workspace,
        boards.map(({ ref }) => ref),
      );
      return {
        boards: await Promise.all(boards.map(readStatus)),
        unpromoted_fixes: countUnpromotedFixes(workspace.checkout) || undefined,
        warnings: ifAny(warnOfUnusedBoard(workspace.checkout)),
      };
    }),
  },
});

export const rebuild = defineOperation({
  name: 'board_rebuild',
  description: 'Regenerate BOARD.md, ARCHIVE.md and GRAPH.yml from the records.',
  effect: 'changes',
  idempotent: true,
  positional: ['project'],
  variants: {
    rebuild: direct(project, async (args, workspace) => {
      const { boards, problems } = boardsFor(workspace.checkout, args.project);
      if (boards.length === 0) throw noBoard(workspace.checkout, problems);
      const rebuilt = [];
      for (const ref of boards) {
        const { entries, learnings } = await workspace.write(ref, (draft) => draft.board, {
          views: ['BOARD.md', 'ARCHIVE.md', 'GRAPH.yml'],
        });
        const open_lines = [...entries, ...learnings].filter((record) => !isResolved(record)).length;
        rebuilt.push({ project: ref.project, open_lines, board_md: repoPath(ref, 'BOARD.md') });
      }
      return { rebuilt, warnings: ifAny(problems) };
    }),
  },
});

export const graph = defineOperation({
  name: 'board_graph',
  description: 'Write GRAPH.yml, and return the graph around one page of entries.',
  effect: 'changes',
  idempotent: false,
  positional: ['project'],
  variants: {
    graph: direct(
      { ...project, full: z.boolean().optional().describe('Ignore the cache'), ...paging },
      async (args, workspace) => {
        const { graphDocument } = await import('../../views/graph-document.ts');
        const ref = await selectBoard(workspace.checkout, args);
        if (args.full) await reloadBoard(ref);
        const board = await workspace.write(ref, (draft) => draft.board, { views: ['GRAPH.yml'] });
        const graphPage = (limit: number) => {
          const { rows, ...page } = paginate(board.entries, { ...args, limit }, (entry) => entry);
          return { page, document: graphDocument(board, rows) };
        };
        const first = graphPage(args.limit ?? DEFAULT_PAGE);
        // Entries with many patterns and links make a page of the usual length too long for a host.
        const share = args.limit ? 1 : PAGE_CHARACTERS / JSON.stringify(first.document).length;
        const { page, document } = share < 1 ? graphPage(Math.ceil(DEFAULT_PAGE * share)) : first;
        return {
          project: ref.project,
          ...page,
          graph: {
            ...document,
            generated_at: timestamp(),
            build_mode: args.full ? 'full' : 'incremental',
          },
          output: repoPath(ref, 'GRAPH.yml'),
          cache: relativeInside(workspace.checkout.root, getCachePath(board)) ?? getCachePath(board),
        };
      },
    ),
  },
});
