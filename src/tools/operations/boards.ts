import * as z from 'zod';
import { PAGE_CHARACTERS, pageOf } from '../../board/page.ts';
import { boardsFor, noBoard, selectBoard } from '../../board/select-board.ts';
import { statusOf } from '../../board/status.ts';
import { ifAny } from '../../records/collections.ts';
import { timestamp } from '../../records/dates.ts';
import { DEFAULT_PAGE } from '../../records/limits.ts';
import { isResolved } from '../../records/record.ts';
import type { Board } from '../../store/board.ts';
import { listBoards, repoPath } from '../../store/boards.ts';
import { relativeInside } from '../../store/files.ts';
import { reloadBoard } from '../../store/scan.ts';
import { line, paging, project } from '../fields.ts';
import { direct, type Operation } from '../operation.ts';
import { cachePathOf } from './facts.ts';

const init: Operation = {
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
      },
      async (args, call) => {
        const { initBoard } = await import('../../board/init.ts');
        const { ref, created, existed, warnings } = await call.locked(() => initBoard(call.checkout, args));
        await call.write(ref, () => undefined, { views: ['BOARD.md', 'ARCHIVE.md'] });
        return {
          project: ref.project,
          board_dir: ref.path,
          affects_prefix: ref.affectsPrefix,
          created,
          existed,
          warnings: ifAny(warnings),
        };
      },
    ),
  },
};

const listProjects: Operation = {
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
      return { router, projects, warnings: ifAny(problems) };
    }),
  },
};

const status: Operation = {
  name: 'board_status',
  description: 'Open counts, work in progress, the ready queue by priority, claims and waiting findings.',
  effect: 'reads',
  idempotent: true,
  variants: {
    status: direct(project, async (args, call) => ({
      boards: await Promise.all((await call.boards(args.project)).map(statusOf)),
    })),
  },
};

const rebuild: Operation = {
  name: 'board_rebuild',
  description: 'Regenerate BOARD.md, ARCHIVE.md and GRAPH.yml from the records.',
  effect: 'changes',
  idempotent: true,
  positional: ['project'],
  variants: {
    rebuild: direct(project, async (args, call) => {
      const { boards, problems } = boardsFor(call.checkout, args.project);
      if (boards.length === 0) throw noBoard(call.checkout, problems);
      const rebuilt = [];
      for (const ref of boards) {
        const { entries, learnings } = await call.write(ref, (draft) => draft.board, {
          views: ['BOARD.md', 'ARCHIVE.md', 'GRAPH.yml'],
        });
        const open_lines = [...entries, ...learnings].filter((record) => !isResolved(record)).length;
        rebuilt.push({ project: ref.project, open_lines, board_md: repoPath(ref, 'BOARD.md') });
      }
      return { rebuilt, warnings: ifAny(problems) };
    }),
  },
};

const graph: Operation = {
  name: 'board_graph',
  description: 'Write GRAPH.yml, and return the graph around one page of entries.',
  effect: 'changes',
  idempotent: false,
  positional: ['project'],
  variants: {
    graph: direct(
      { ...project, full: z.boolean().optional().describe('Ignore the cache'), ...paging },
      async (args, call) => {
        const { graphDocument } = await import('../../views/graph-document.ts');
        const ref = await selectBoard(call.checkout, args);
        if (args.full) await reloadBoard(ref);
        const board: Board = await call.write(ref, (draft) => draft.board, { views: ['GRAPH.yml'] });
        const graphPage = (limit: number) => {
          const { rows, ...page } = pageOf(board.entries, { ...args, limit }, (entry) => entry);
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
          cache: relativeInside(call.checkout.root, cachePathOf(board)) ?? cachePathOf(board),
        };
      },
    ),
  },
};

export const boardOperations = [status, listProjects, init, rebuild, graph];
