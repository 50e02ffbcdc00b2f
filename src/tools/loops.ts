import { describeMatch, matchMemories } from '../memory/recall.ts';
import { BoardError } from '../records/board-error.ts';
import type { Discipline } from '../records/kinds.ts';
import { AN_ENTRY } from '../records/record.ts';
import type { EntryRef, Step } from '../sessions/events.ts';
import { record, sessionState } from '../sessions/journal.ts';
import { journalText } from '../sessions/journal-text.ts';
import { modeName, pauseNotice, readModes, sessionMode } from '../sessions/modes.ts';
import { nextStage, passSummary } from '../sessions/pm-pass.ts';
import { isSameEntry } from '../sessions/session-state.ts';
import type { StepResult } from '../sessions/step-results.ts';
import { nextEntry } from '../sessions/work-queue.ts';
import { finishStep, releaseOwn, runStepOf, startStep } from '../sessions/worker-steps.ts';
import type { Board } from '../store/board.ts';
import { repoPath } from '../store/boards.ts';
import type { Result } from '../store/plans.ts';
import { briefOf, MOST_IN_A_BRIEF } from '../views/brief.ts';
import type { Call } from './call.ts';
import { dropRun, giveUp } from './give-back.ts';

/* The PM, worker and run loops. Code picks each step and ends each loop; an agent only does the step. */

export const AGENTS = {
  extract: 'finding-extractor',
  consolidate: 'consolidator',
  tidy: 'tidier',
  curate: 'learnings-curator',
  tdd: 'tdd-builder',
  review: 'code-reviewer',
  validate: 'validator',
} as const;

const MOST_WORKER_STEPS = 20;
const MOST_RUN_ROUNDS = 5;
const MOST_IDLE_STEPS = 3;
const MOST_OFFERS = 3;

function delegate(stage: keyof typeof AGENTS): Result {
  return { done: false, step: stage, agent: `engineering-board:${AGENTS[stage]}` };
}

function endLoop(call: Call, session: string, reason: string, more: Result = {}): Result {
  record(call.checkout, session, { type: 'loop_end', reason });
  return { done: true, reason, ...more };
}

function handOut(call: Call, session: string, step: Step): Result {
  const board = call.written as Board;
  const entry = board.require(step.entry, AN_ENTRY);
  const matches = matchMemories(board, { task: entry.title, paths: [], entries: [entry], claimsOnly: true }).slice(
    0,
    MOST_IN_A_BRIEF,
  );
  record(call.checkout, session, { type: 'step', ...step });
  return {
    ...delegate(step.discipline),
    input: {
      project: step.project,
      entry_id: entry.id,
      title: entry.title,
      file: repoPath(board.ref, entry.file),
      memory:
        briefOf(
          `what is known about ${entry.id}.`,
          matches.map((match) => describeMatch(board, match)),
        ) || undefined,
    },
    afterwards: 'Call action "report" with the result and notes.',
  };
}

async function nextForPm(call: Call, session: string): Promise<Result> {
  const pass = {
    checkout: call.checkout,
    boards: await call.boards(undefined),
    state: sessionState(call.checkout, session),
  };
  const work = await nextStage(pass);
  if (!work)
    return endLoop(call, session, pass.state.loop.stages.size > 0 ? 'The pass is complete.' : 'Nothing is new.', {
      summary: await passSummary(pass),
    });
  record(call.checkout, session, { type: 'stage', stage: work.stage, ids: work.ids });
  return { ...delegate(work.stage), input: work.input, afterwards: 'Call action "next" again.' };
}

async function nextForWorker(
  call: Call,
  session: string,
  discipline: Discipline,
  project: string | undefined,
): Promise<Result> {
  const state = sessionState(call.checkout, session);
  const { step: open } = state;
  const ofStep = open && (await call.boards(undefined)).find(({ project }) => project === open.project);
  const begun = ofStep && (await nextEntry(ofStep, state, discipline))?.id === open?.entry ? ofStep : undefined;
  // Its entry was closed, blocked or moved on by hand, and the claim would be renewed for ever.
  if (open && !begun) await giveUp(call, session, open);
  if (state.loop.idleSteps >= MOST_IDLE_STEPS)
    return endLoop(call, session, `${MOST_IDLE_STEPS} steps in a row made no progress.`);
  if (state.loop.steps >= MOST_WORKER_STEPS && !begun)
    return endLoop(call, session, `A loop does at most ${MOST_WORKER_STEPS} steps.`);
  for (const board of begun ? [begun] : await call.boards(project)) {
    if (!(await nextEntry(board, state, discipline))) continue;
    // Another worker may have been quicker, so the choice is made again under the lock.
    const step = await call.write(board.ref, async (draft) => {
      const entry = await nextEntry(draft.board, state, discipline);
      return entry && startStep(draft, entry, session, discipline);
    });
    if (step) return handOut(call, session, step);
  }
  return endLoop(call, session, `Nothing that is ready needs ${discipline}.`);
}

async function nextForRun(call: Call, session: string, run: EntryRef): Promise<Result> {
  const { loop, step: open } = sessionState(call.checkout, session);
  const outcome = await call.write({ project: run.project }, async (draft): Promise<Step | { reason: string }> => {
    const entry = draft.board.require(run.entry, AN_ENTRY);
    const next = await runStepOf(draft, entry, session);
    if (typeof next === 'string' && (open || loop.steps < MOST_RUN_ROUNDS))
      return startStep(draft, entry, session, next);
    releaseOwn(draft, entry.id, session);
    return typeof next === 'string'
      ? { reason: `${entry.id} still needs ${next} after ${MOST_RUN_ROUNDS} rounds.` }
      : next;
  });
  return 'reason' in outcome ? endLoop(call, session, outcome.reason) : handOut(call, session, outcome);
}

/** Gives up a step that was never reported. */
async function abandon(call: Call, session: string, step: Step): Promise<void> {
  await giveUp(call, session, step);
  record(call.checkout, session, {
    type: 'report',
    project: step.project,
    entry: step.entry,
    discipline: step.discipline,
    result: 'abandoned',
    next: step.discipline,
  });
}

export async function nextStep(
  call: Call,
  session: string,
  asked: { entry_id?: string; project?: string },
): Promise<Result> {
  const { checkout } = call;
  const modes = readModes(checkout);
  if (modes.isPaused) return { done: true, reason: pauseNotice(modes) };
  const mode = sessionMode(checkout, session, modes);
  const { step, loop } = sessionState(checkout, session);
  const { entry_id: entry, project = loop.run?.project ?? '' } = asked;
  if (entry && !isSameEntry({ project, entry }, loop.run)) {
    if (mode.mode !== 'passive')
      throw new BoardError(`A run needs a passive session, and this one is in ${modeName(mode)} mode.`);
    const board = await call.board({ project: asked.project, id: entry });
    const run = { project: board.project, entry: board.require(entry, AN_ENTRY).id };
    await dropRun(call, session);
    record(checkout, session, { type: 'run', ...run });
    return nextForRun(call, session, run);
  }
  if (step && step.offers >= MOST_OFFERS) {
    await abandon(call, session, step);
    return endLoop(
      call,
      session,
      `The ${step.discipline} step of ${step.entry} was never reported, so its claim was released.`,
    );
  }
  if (loop.run) return nextForRun(call, session, loop.run);
  if (mode.mode === 'worker') return nextForWorker(call, session, mode.discipline, asked.project);
  if (mode.mode === 'pm') return nextForPm(call, session);
  return { done: true, reason: 'This session is passive. Set a mode, or pass entry_id to run one entry.' };
}

export async function reportStep(
  call: Call,
  session: string,
  report: { result: StepResult; notes: string },
): Promise<Result> {
  const { step, loop } = sessionState(call.checkout, session);
  if (!step) throw new BoardError('This session has no step to report. Ask for the next one.');
  const { project, entry, discipline } = step;
  const { isPaused } = readModes(call.checkout);
  const { needs, goesOn } = await call.write({ project }, (draft) => {
    const next = finishStep(draft, step, session, report);
    // A run keeps its claim between rounds, so that no worker takes the entry from under it.
    const hasMore =
      loop.run !== undefined && !isPaused && next !== discipline && next !== 'resolved' && loop.steps < MOST_RUN_ROUNDS;
    if (!hasMore) releaseOwn(draft, entry, session);
    return { needs: next, goesOn: hasMore };
  });
  const text = isPaused ? undefined : await journalText(report.notes, 'report');
  record(call.checkout, session, {
    type: 'report',
    project,
    entry,
    discipline,
    result: report.result,
    next: needs,
    text,
  });
  const outcome = { entry_id: entry, needs, released: !goesOn };
  if (goesOn || !loop.run) return { ...outcome, done: false, afterwards: 'Call action "next".' };
  const reason =
    needs === 'resolved'
      ? `${entry} is validated. It stays open until the user closes it.`
      : `${entry} still needs ${needs} after round ${loop.steps}.`;
  return endLoop(call, session, reason, outcome);
}
