import * as z from 'zod';
import { pageOf } from '../../board/page.ts';
import { boardsFor, noBoard } from '../../board/select-board.ts';
import { UsageError } from '../../records/board-error.ts';
import { ifAny } from '../../records/collections.ts';
import { DISCIPLINES, ENTRY_TYPES, PRIORITIES } from '../../records/kinds.ts';
import type { Mode } from '../../sessions/events.ts';
import { resumeSession } from '../../sessions/handover.ts';
import { listSessions } from '../../sessions/in-flight.ts';
import { enterMode, pauseNotice, readModes, sessionMode, setPaused } from '../../sessions/modes.ts';
import { STEP_RESULTS } from '../../sessions/step-results.ts';
import { nextBatch } from '../../sessions/turns.ts';
import type { Result } from '../../store/plans.ts';
import type { Call } from '../call.ts';
import { id, labels, line, listOf, paging, paths, project, sessionId, text, title } from '../fields.ts';
import { direct, type Operation, type Variant } from '../operation.ts';

const session_id = sessionId.describe('Your own');
const target = line(200).describe('Session id or run id to resume or cancel');

function requireBoard({ checkout }: Call): void {
  const { boards, problems } = boardsFor(checkout, undefined);
  if (boards.length === 0) throw noBoard(checkout, problems);
}

function modeResult({ checkout }: Call, session: string | undefined): Result {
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

const pausing = (isPaused: boolean): Variant =>
  direct({ session_id: session_id.optional() }, async (args, call) => {
    requireBoard(call);
    const changed = await call.locked(() => setPaused(call.checkout, isPaused));
    return { ...modeResult(call, args.session_id), changed };
  });

const finding = z.strictObject({
  kind: z.enum(ENTRY_TYPES),
  title,
  quote: text(2000).min(4).describe('Exact words from a turn'),
  files: paths.optional(),
  pattern: labels.optional(),
  priority: z.enum(PRIORITIES).optional(),
});

const session: Operation = {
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
      async (args, call) => {
        const wanted = wantedMode(args.mode, args.discipline);
        const { session_id: own } = args;
        if (wanted) {
          if (!own) throw new UsageError('session_id is required to set a mode.');
          requireBoard(call);
          call.noteActivity(own);
          const { dropRun } = await import('../give-back.ts');
          if (await call.locked(() => enterMode(call.checkout, own, wanted))) await dropRun(call, own);
        }
        return modeResult(call, own);
      },
    ),
    pause: pausing(true),
    unpause: pausing(false),
    next: direct({ ...project, session_id, entry_id: id.optional() }, async (args, call) => {
      requireBoard(call);
      call.noteActivity(args.session_id);
      return (await import('../loops.ts')).nextStep(call, args.session_id, args);
    }),
    report: direct({ session_id, result: z.enum(STEP_RESULTS), notes: text(4000) }, async (args, call) => {
      call.noteActivity(args.session_id);
      return (await import('../loops.ts')).reportStep(call, args.session_id, args);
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
    findings: direct({ batch: line(80), findings: listOf(finding) }, async ({ batch, findings }, call) =>
      (await import('../session-findings.ts')).takeExtracted(call, batch, findings),
    ),
    list: direct(paging, async (args, { checkout }) => {
      const { sessions, unreadable } = listSessions(checkout);
      const { rows, ...page } = pageOf(sessions, args, (row) => row);
      return { ...page, sessions: rows, warnings: ifAny(unreadable.slice(0, 10)) };
    }),
    resume: direct({ session_id, target, force: z.boolean().optional() }, async (args, call) => {
      const handover = await call.locked(() => resumeSession(call.checkout, args.target, args.session_id, args.force));
      call.noteActivity(args.session_id);
      return handover;
    }),
    cancel: direct({ target }, async (args, call) => (await import('../give-back.ts')).cancel(call, args.target)),
  },
};

const hook: Operation = {
  name: 'board_hook',
  description: "For the plugin's hooks only. Do not call it.",
  effect: 'adds',
  idempotent: false,
  variants: {
    hook: {
      shape: { hook_event_name: z.string().optional() },
      answer: async (payload, caller) => (await import('../hook-events/handle-hook.ts')).handleHook(payload, caller),
    },
  },
};

export const sessionOperations = [session, hook];
