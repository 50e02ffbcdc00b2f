import { BoardError } from '../../common/errors.ts';
import { refreshClaims, writeHolding } from '../../entries/clones/share-claims.ts';
import { findFixedEntries } from '../../entries/fixed-by-commits.ts';
import { describeMatch, matchMemories } from '../../recall/memories/match.ts';
import { MOST_IN_A_BRIEF, writeBrief } from '../../recall/unasked/brief.ts';
import type { Discipline, Needs } from '../../records/kinds.ts';
import { AN_ENTRY } from '../../records/record.ts';
import type { Board } from '../../store/board.ts';
import { repoPath } from '../../store/boards.ts';
import { selectBoard } from '../../store/select-board.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { dropRun, giveUp } from '../give-back.ts';
import type { EntryRef, Step } from '../journal/events.ts';
import { recordEvents, sessionState } from '../journal/journal.ts';
import { isSameEntry } from '../journal/session-state.ts';
import { journalText } from '../journal/text.ts';
import { modeName, pauseNotice, readModes, sessionMode } from '../modes.ts';
import { AGENTS, type LoopTask } from './agents.ts';
import { nextStage, type PassSummary, passSummary } from './pm-pass.ts';
import type { StepResult } from './step-results.ts';
import { nextEntry } from './work-queue.ts';
import { chooseRunStep, finishStep, releaseOwn, startStep } from './worker-steps.ts';

/* The PM, worker and run loops. Code picks each step and ends each loop; an agent only does the step. */

/** The next thing for an agent to do, or why the loop is over. */
export interface LoopAnswer {
  done: boolean;
  reason?: string;
  step?: LoopTask;
  agent?: string;
  /** The agent's instructions, for a host that does not have the plugin's agents. */
  method?: string;
  input?: object;
  afterwards?: string;
  summary?: PassSummary;
  /** After a report: the entry, what it needs now, and whether its claim was freed. */
  entry_id?: string;
  needs?: Needs;
  released?: boolean;
}

const MOST_WORKER_STEPS = 20;
const MOST_RUN_ROUNDS = 5;
const MOST_IDLE_STEPS = 3;
const MOST_OFFERS = 3;

function delegate(task: LoopTask): LoopAnswer {
  return { done: false, step: task, agent: `engineering-board:${AGENTS[task]}` };
}

function endLoop(workspace: Workspace, session: string, reason: string, more: Partial<LoopAnswer> = {}): LoopAnswer {
  recordEvents(workspace.checkout, session, { type: 'loop_end', reason });
  return { done: true, reason, ...more };
}

async function handOut(workspace: Workspace, session: string, step: Step): Promise<LoopAnswer> {
  const board = workspace.written as Board;
  const entry = board.require(step.entry, AN_ENTRY);
  const matches = matchMemories(board, { task: entry.title, paths: [], entries: [entry], conclusionsOnly: true });
  const memories = matches.slice(0, MOST_IN_A_BRIEF).map((match) => describeMatch(board, match));
  recordEvents(workspace.checkout, session, { type: 'step', ...step });
  const [fix] = await findFixedEntries(board, [entry]);
  return {
    ...delegate(step.discipline),
    input: {
      project: step.project,
      entry_id: entry.id,
      title: entry.title,
      file: repoPath(board.ref, entry.file),
      probably_fixed:
        fix && !fix.isCertain ? `${fix.why} Check that the problem is still there before you change code.` : undefined,
      memory:
        writeBrief(
          `what is known about ${entry.id}.`,
          memories.map((item) => ({ item, isRecurrence: item.earlier.length > 0 })),
        ).text || undefined,
    },
    afterwards: 'Call action "report" with the result and notes.',
  };
}

async function nextForPm(workspace: Workspace, session: string): Promise<LoopAnswer> {
  const pass = {
    checkout: workspace.checkout,
    boards: await workspace.boards(undefined),
    state: sessionState(workspace.checkout, session),
  };
  const work = await nextStage(pass);
  if (!work) {
    const reason = pass.state.loop.stages.size > 0 ? 'The pass is complete.' : 'Nothing is new.';
    return endLoop(workspace, session, reason, { summary: await passSummary(pass) });
  }
  recordEvents(workspace.checkout, session, { type: 'stage', stage: work.stage, ids: work.ids });
  return { ...delegate(work.stage), input: work.input, afterwards: 'Call action "next" again.' };
}

async function nextForWorker(
  workspace: Workspace,
  session: string,
  discipline: Discipline,
  project: string | undefined,
): Promise<LoopAnswer> {
  const state = sessionState(workspace.checkout, session);
  const { step: open } = state;
  const boardOfStep = open && (await workspace.boards(undefined)).find(({ project }) => project === open.project);
  const canGoOn = boardOfStep && (await nextEntry(boardOfStep, state, discipline))?.id === open?.entry;
  // The entry was closed, blocked or moved on by hand. Free its claim, or this session would renew it for ever.
  if (open && !canGoOn) await giveUp(workspace, session, open);
  if (state.loop.idleSteps >= MOST_IDLE_STEPS)
    return endLoop(workspace, session, `${MOST_IDLE_STEPS} steps in a row made no progress.`);
  if (state.loop.steps >= MOST_WORKER_STEPS && !canGoOn)
    return endLoop(workspace, session, `A loop does at most ${MOST_WORKER_STEPS} steps.`);
  for (const board of canGoOn ? [boardOfStep] : await workspace.boards(project)) {
    if (!(await nextEntry(board, state, discipline))) continue;
    // Another worker may have been quicker, so the choice is made again under the lock.
    const step = await writeHolding(workspace, board.ref, session, async (draft, hold) => {
      const entry = await nextEntry(draft.board, state, discipline);
      return entry && hold(entry.id) && startStep(draft, entry, session, discipline);
    });
    if (step) return handOut(workspace, session, step);
  }
  return endLoop(workspace, session, `Nothing that is ready needs ${discipline}.`);
}

async function nextForRun(workspace: Workspace, session: string, run: EntryRef): Promise<LoopAnswer> {
  const { loop, step: open } = sessionState(workspace.checkout, session);
  const ref = await selectBoard(workspace.checkout, { project: run.project });
  const outcome = await writeHolding(
    workspace,
    ref,
    session,
    async (draft, hold): Promise<Step | { reason: string }> => {
      const entry = draft.board.require(run.entry, AN_ENTRY);
      const next = await chooseRunStep(draft, entry, session);
      if (typeof next === 'string' && (open || loop.steps < MOST_RUN_ROUNDS))
        return hold(entry.id) ? startStep(draft, entry, session, next) : { reason: `${entry.id} is not claimed yet.` };
      releaseOwn(draft, entry.id, session);
      return typeof next === 'string'
        ? { reason: `${entry.id} still needs ${next} after ${MOST_RUN_ROUNDS} rounds.` }
        : next;
    },
  );
  return 'reason' in outcome ? endLoop(workspace, session, outcome.reason) : handOut(workspace, session, outcome);
}

/** Ends the loop because its step was handed out `MOST_OFFERS` times and never reported. */
async function abandon(workspace: Workspace, session: string, step: Step): Promise<LoopAnswer> {
  await giveUp(workspace, session, step);
  recordEvents(workspace.checkout, session, { type: 'report', ...step, result: 'abandoned', next: step.discipline });
  const reason = `The ${step.discipline} step of ${step.entry} was never reported, so its claim was released.`;
  return endLoop(workspace, session, reason);
}

async function chooseStep(
  workspace: Workspace,
  session: string,
  asked: { entry_id?: string; project?: string },
): Promise<LoopAnswer> {
  const { checkout } = workspace;
  const modes = readModes(checkout);
  if (modes.isPaused) return { done: true, reason: pauseNotice(modes) };
  await refreshClaims(workspace);
  const mode = sessionMode(checkout, session, modes);
  const { step, stepOffers, loop } = sessionState(checkout, session);
  const { entry_id: entry, project = loop.run?.project ?? '' } = asked;
  if (entry && !isSameEntry({ project, entry }, loop.run)) {
    if (mode.mode !== 'passive')
      throw new BoardError(`A run needs a passive session, and this one is in ${modeName(mode)} mode.`);
    const board = await workspace.board({ project: asked.project, id: entry });
    const run = { project: board.project, entry: board.require(entry, AN_ENTRY).id };
    await dropRun(workspace, session);
    recordEvents(checkout, session, { type: 'run', ...run });
    return nextForRun(workspace, session, run);
  }
  if (step && stepOffers >= MOST_OFFERS) return abandon(workspace, session, step);
  if (loop.run) return nextForRun(workspace, session, loop.run);
  if (mode.mode === 'worker') return nextForWorker(workspace, session, mode.discipline, asked.project);
  if (mode.mode === 'pm') return nextForPm(workspace, session);
  return { done: true, reason: 'This session is passive. Set a mode, or pass entry_id to run one entry.' };
}

export async function nextStep(...asked: Parameters<typeof chooseStep>): Promise<LoopAnswer> {
  const [{ checkout }, session] = asked;
  const answer = await chooseStep(...asked);
  if (!answer.step || sessionState(checkout, session).host === 'claude') return answer;
  const method = (await import('./methods.ts')).describeMethod(answer.step);
  return { ...answer, method, afterwards: `Follow "method", yourself or in a subagent. ${answer.afterwards}` };
}

export async function reportStep(
  workspace: Workspace,
  session: string,
  report: { result: StepResult; notes: string },
): Promise<LoopAnswer> {
  const { step, loop } = sessionState(workspace.checkout, session);
  if (!step) throw new BoardError('This session has no step to report. Ask for the next one.');
  const { project, entry, discipline } = step;
  const { isPaused } = readModes(workspace.checkout);
  await refreshClaims(workspace);
  const { needs, goesOn } = await workspace.write({ project }, (draft) => {
    const next = finishStep(draft, step, session, report);
    const needsAnotherDiscipline = next !== discipline && next !== 'resolved';
    // A run keeps its claim between rounds, so that no worker takes the entry from under it.
    const hasMore = loop.run !== undefined && !isPaused && needsAnotherDiscipline && loop.steps < MOST_RUN_ROUNDS;
    if (!hasMore) releaseOwn(draft, entry, session);
    return { needs: next, goesOn: hasMore };
  });
  const text = isPaused ? undefined : await journalText(report.notes, 'report');
  recordEvents(workspace.checkout, session, { type: 'report', ...step, result: report.result, next: needs, text });
  const outcome = { entry_id: entry, needs, released: !goesOn };
  if (goesOn || !loop.run) return { ...outcome, done: false, afterwards: 'Call action "next".' };
  const reason =
    needs === 'resolved'
      ? `${entry} is validated. It stays open until the user closes it.`
      : `${entry} still needs ${needs} after round ${loop.steps}.`;
  return endLoop(workspace, session, reason, outcome);
}
