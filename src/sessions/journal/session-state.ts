import { sha256 } from '../../common/digest.ts';
import { logWork, startWorkLog, type WorkEvent, type WorkLog } from '../../inbox/fixes/work-log.ts';
import type { EntryRef, HostName, Mode, PmStage, Recorded, Step } from './events.ts';

/** What has happened since the last loop ended. */
export interface Loop {
  /** The entry that `/board-run` is taking through every discipline. */
  run?: EntryRef;
  steps: number;
  /** Steps in a row after which the entry still needed the same discipline. */
  idleSteps: number;
  stages: Map<PmStage, string[]>;
}

/** A session as its journal tells it. */
export interface SessionState {
  session: string;
  /** The run id of resumed work. Empty for a session that resumed nothing: see `getRunId`. */
  run: string;
  root: string;
  host?: HostName;
  /** False when no hook has fired for it, as with a plain MCP client. */
  hasHooks: boolean;
  mode: Mode;
  /** The checkout whose mode file holds its mode. */
  modeRoot?: string;
  firstAt: string;
  lastAt: string;
  /** Why the session stopped. Its next event clears this. */
  closed?: 'ended' | 'cancelled' | 'handed over';
  /** The turn that has a prompt and no answer yet. */
  turn?: { isCommand: boolean; edited: Set<string>; opened: string[]; hadLeads?: boolean; hadLoop: boolean };
  /** Whether the last Stop started a loop. */
  isContinued: boolean;
  /** Whether it has taken a step or edited a file since the last prompt or answer. */
  hasWorked: boolean;
  task?: string;
  lastResult?: string;
  touched: Set<string>;
  edited: Set<string>;
  /** What each agent of the session has been told. The main agent's id is undefined. */
  shown: Map<string | undefined, Set<string>>;
  /** The quotes of the findings that were taken from it. */
  captured: Set<string>;
  briefs: { main: number; subagents: number };
  /** The step that was handed out and is not reported yet. */
  step?: Step;
  /** How many times in a row `step` was handed out. */
  stepOffers: number;
  /** How often each step was started, by `stepKey`. Infinity for one that the session could not do. */
  attempts: Map<string, number>;
  /** The findings and problems that a PM pass has already shown to an agent. */
  offered: Set<string>;
  loop: Loop;
  work: WorkLog;
  /** How much has happened since the note that asks for labels. */
  sinceNote: { prompts: number; events: number; isReminded?: boolean };
}

const newLoop = (): Loop => ({ steps: 0, idleSteps: 0, stages: new Map() });

export const isSameEntry = (a: EntryRef, b: EntryRef | undefined): boolean =>
  a.project === b?.project && a.entry === b.entry;

export const stepKey = ({ project, entry, discipline }: Step): string => `${project} ${entry} ${discipline}`;

export function newState(session: string, root = ''): SessionState {
  return {
    session,
    run: '',
    root,
    hasHooks: false,
    mode: { mode: 'passive' },
    firstAt: '',
    lastAt: '',
    isContinued: false,
    hasWorked: false,
    touched: new Set(),
    edited: new Set(),
    shown: new Map(),
    captured: new Set(),
    briefs: { main: 0, subagents: 0 },
    stepOffers: 0,
    attempts: new Map(),
    offered: new Set(),
    loop: newLoop(),
    work: startWorkLog(),
    sinceNote: { prompts: 0, events: 0 },
  };
}

export function wasShown({ shown }: SessionState, agent: string | undefined, key: string): boolean {
  return shown.get(agent)?.has(key) ?? false;
}

export function getRunId({ run, session }: SessionState): string {
  return run || `run-${sha256(session, 8)}`;
}

/** Events that others write to a journal, and that do not show its session to be active. */
const FROM_OUTSIDE = new Set(['read', 'captured', 'torn', 'release']);

const WORK_EVENTS = new Set(['prompt', 'shell', 'edit', 'failure', 'pass', 'fix']);

const isWorkEvent = (event: Recorded): event is Recorded & WorkEvent => WORK_EVENTS.has(event.type);

export function applyEvent(state: SessionState, event: Recorded): void {
  if (event.type === 'captured') for (const quote of event.quotes) state.captured.add(quote);
  if (FROM_OUTSIDE.has(event.type)) return;
  state.firstAt ||= event.at;
  state.lastAt = event.at;
  const { closed } = state;
  state.closed = undefined;
  state.sinceNote.events += 1;
  if (isWorkEvent(event)) logWork(state.work, event, event.at);
  switch (event.type) {
    case 'note':
      state.sinceNote = { prompts: 0, events: 0, isReminded: event.isReminder };
      break;
    case 'start':
      Object.assign(state, { session: event.session, root: event.root, host: event.host ?? state.host });
      state.hasHooks ||= event.source !== undefined;
      break;
    case 'prompt':
      state.turn = { isCommand: Boolean(event.isCommand), edited: new Set(), opened: [], hadLoop: false };
      state.task = event.text ?? state.task;
      state.sinceNote.prompts += 1;
      state.isContinued = false;
      state.hasWorked = false;
      state.hasHooks = true;
      break;
    case 'answer':
      state.turn = undefined;
      state.hasWorked = false;
      state.lastResult = event.text ?? state.lastResult;
      break;
    case 'file':
      state.touched.add(event.path);
      state.hasWorked ||= Boolean(event.edited);
      if (event.edited) for (const paths of [state.edited, state.turn?.edited]) paths?.add(event.path);
      break;
    case 'opened':
      state.turn?.opened.push(event.path);
      if (state.turn) state.turn.hadLeads = event.gaveLeads;
      break;
    case 'failure':
      if (event.command) state.lastResult = ['Failed', event.command, event.text].filter(Boolean).join(': ');
      break;
    case 'shown':
      state.shown.set(event.agent, new Set([...(state.shown.get(event.agent) ?? []), ...event.ids]));
      if (event.isBrief) state.briefs[event.agent ? 'subagents' : 'main'] += 1;
      break;
    case 'mode':
      state.mode = event.mode === 'worker' ? { mode: 'worker', discipline: event.discipline } : { mode: event.mode };
      state.modeRoot = event.root;
      break;
    case 'resumed':
      Object.assign(state, { run: event.run, task: event.task ?? state.task, lastResult: event.result });
      break;
    case 'end':
      state.closed = closed ?? 'ended';
      break;
    case 'cancelled':
    case 'handed_over':
      Object.assign(state, { turn: undefined, step: undefined, loop: newLoop(), mode: { mode: 'passive' } });
      state.closed = event.type === 'cancelled' ? 'cancelled' : 'handed over';
      break;
    default:
      applyLoopEvent(state, event);
  }
}

function applyLoopEvent(state: SessionState, event: Recorded): void {
  switch (event.type) {
    case 'run':
      state.loop = { ...newLoop(), run: { project: event.project, entry: event.entry } };
      break;
    case 'step': {
      const { project, entry, discipline } = event;
      const key = stepKey(event);
      const isRepeat = state.step !== undefined && stepKey(state.step) === key;
      state.step = { project, entry, discipline };
      state.stepOffers = isRepeat ? state.stepOffers + 1 : 1;
      state.hasWorked = true;
      if (isRepeat) break;
      state.attempts.set(key, (state.attempts.get(key) ?? 0) + 1);
      state.loop.steps += 1;
      break;
    }
    case 'report': {
      const hasMoved = event.next !== event.discipline;
      state.step = undefined;
      state.lastResult = `${event.discipline} on ${event.entry}: ${event.result}. ${event.text ?? ''}`.trim();
      state.loop.idleSteps = hasMoved ? 0 : state.loop.idleSteps + 1;
      if (!hasMoved) state.attempts.set(stepKey(event), Number.POSITIVE_INFINITY);
      break;
    }
    case 'stage':
      state.loop.stages.set(event.stage, event.ids ?? []);
      for (const id of event.ids ?? []) state.offered.add(id);
      break;
    case 'loop_start':
      state.isContinued = true;
      break;
    case 'loop_end':
      state.loop = newLoop();
      state.step = undefined;
      if (state.turn) state.turn.hadLoop = true;
      break;
  }
}
