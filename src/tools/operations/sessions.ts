import * as z from 'zod';
import { ifAny } from '../../common/collections.ts';
import { UsageError } from '../../common/errors.ts';
import { paginate } from '../../common/paging.ts';
import { refreshClaims } from '../../entries/clones/share-claims.ts';
import { DISCIPLINES, ENTRY_TYPES, PRIORITIES } from '../../records/kinds.ts';
import type { Mode } from '../../sessions/journal/events.ts';
import { nextBatch } from '../../sessions/journal/turns.ts';
import { STEP_RESULTS } from '../../sessions/loops/step-results.ts';
import { enterMode, pauseNotice, readModes, sessionMode, setPaused } from '../../sessions/modes.ts';
import { resumeSession } from '../../sessions/resuming/handover.ts';
import { listSessions } from '../../sessions/resuming/in-flight.ts';
import { boardsFor, noBoard } from '../../store/select-board.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { id, labels, line, listOf, paging, paths, project, sessionId, text, title } from '../fields.ts';
import { defineOperation, direct } from '../operation.ts';

const session_id = sessionId.describe('Your own');
const target = line(200).describe('Session id or run id to resume or cancel');

function requireBoard({ checkout }: Workspace): void {
  const { boards, problems } = boardsFor(checkout, undefined);
  if (boards.length === 0) throw noBoard(checkout, problems);
}

function modeResult({ checkout }: Workspace, session: string | undefined): Mode & { paused: boolean; notice?: string } {
  const modes = readModes(checkout);
  return {
    ...sessionMode(checkout, session ?? '', modes),
    paused: modes.isPaused,
    notice: modes.isPaused ? pauseNotice(modes) : undefined,
  };
}

function wantedMode(mode: 'pm' | 'worker' | undefined, discipline: Mode['discipline']): Mode | undefined {
  if (mode === 'worker' && discipline) return { mode, discipline };
  if (mode !== 'worker' && !discipline) return mode && { mode };
  throw new UsageError(`mode "worker" and a discipline (${DISCIPLINES.join(', ')}) go together.`);
}

const definePause = (isPaused: boolean) =>
  direct({ session_id: session_id.optional() }, async (args, workspace) => {
    requireBoard(workspace);
    const changed = await workspace.locked((lock) => setPaused(lock, isPaused));
    return { ...modeResult(workspace, args.session_id), changed };
  });

const finding = z.strictObject({
  kind: z.enum(ENTRY_TYPES),
  title,
  quote: text(2000).min(4).describe('Exact words from a turn'),
  files: paths.optional(),
  pattern: labels.optional(),
  priority: z.enum(PRIORITIES).optional(),
});

export const session = defineOperation({
  name: 'board_session',
  description:
    'Session modes and loops. mode reads or sets one. next gives a PM or worker step, or with entry_id runs that entry; report ends a step. turns hands out unread turns; findings takes what they held. list, resume and cancel handle interrupted sessions.',
  effect: 'changes',
  idempotent: false,
  selector: { name: 'action', fallback: 'mode' },
  positional: ['action'],
  variants: {
    mode: direct(
      {
        session_id: session_id.optional(),
        mode: z.enum(['pm', 'worker']).optional(),
        discipline: z.enum(DISCIPLINES).optional(),
      },
      async (args, workspace) => {
        const wanted = wantedMode(args.mode, args.discipline);
        const { session_id: own } = args;
        if (wanted) {
          if (!own) throw new UsageError('session_id is required to set a mode.');
          requireBoard(workspace);
          workspace.noteActivity(own);
          const { dropRun } = await import('../../sessions/give-back.ts');
          if (await workspace.locked((lock) => enterMode(lock, own, wanted))) await dropRun(workspace, own);
        }
        return modeResult(workspace, own);
      },
    ),
    pause: definePause(true),
    unpause: definePause(false),
    next: direct({ ...project, session_id, entry_id: id.optional() }, async (args, workspace) => {
      requireBoard(workspace);
      workspace.noteActivity(args.session_id);
      return (await import('../../sessions/loops/loops.ts')).nextStep(workspace, args.session_id, args);
    }),
    report: direct({ session_id, result: z.enum(STEP_RESULTS), notes: text(4000) }, async (args, workspace) => {
      workspace.noteActivity(args.session_id);
      return (await import('../../sessions/loops/loops.ts')).reportStep(workspace, args.session_id, args);
    }),
    turns: direct({}, async (_args, { checkout }) => {
      const { turns, ...batch } = nextBatch(checkout);
      const rows = turns.map(({ prompt, answer, captured }) => ({
        prompt,
        answer,
        already_captured: ifAny(captured.filter((quote) => answer.includes(quote) || prompt.includes(quote))),
      }));
      return { ...batch, turns: rows };
    }),
    findings: direct({ batch: line(80), findings: listOf(finding) }, async ({ batch, findings }, workspace) =>
      (await import('../../sessions/capture-turns.ts')).takeExtracted(workspace, batch, findings),
    ),
    list: direct(paging, async (args, { checkout }) => {
      const { sessions, unreadable } = listSessions(checkout);
      const { rows, ...page } = paginate(sessions, args, (row) => row);
      return { ...page, sessions: rows, warnings: ifAny(unreadable.slice(0, 10)) };
    }),
    resume: direct({ session_id, target, force: z.boolean().optional() }, async (args, workspace) => {
      await refreshClaims(workspace);
      const handover = await workspace.locked((lock) => resumeSession(lock, args.target, args.session_id, args.force));
      workspace.noteActivity(args.session_id);
      return handover;
    }),
    cancel: direct({ target }, async (args, workspace) =>
      (await import('../../sessions/give-back.ts')).cancelAndReopen(workspace, args.target),
    ),
  },
});
