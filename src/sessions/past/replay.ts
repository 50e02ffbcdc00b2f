import { resolve } from 'node:path';
import { timestamp } from '../../common/dates.ts';
import { normalizePath } from '../../common/paths.ts';
import { findSource, MOST_TURNS_BETWEEN } from '../../inbox/fixes/fold-turn.ts';
import { findMentioned, listNamedFiles, type Vantage } from '../../inbox/fixes/named-files.ts';
import { logWork, startWorkLog, type WorkLog } from '../../inbox/fixes/work-log.ts';
import { readStatements, type Statements } from '../../reading/statements/statements.ts';
import { keepsText, maskText } from '../journal/text.ts';
import type { Pause } from '../pauses.ts';
import { readPrompt } from '../work-events.ts';
import { describeToolCall, editsOnlyElsewhere, findTarget } from './call-events.ts';
import type { Harvest } from './harvest.ts';
import type { Places } from './places.ts';
import { type PlacedTurn, type Round, wasPaused } from './rounds.ts';
import type { Moment, PastTurn, ToolCall } from './transcript.ts';

export interface Replay {
  session: string;
  /** This checkout's. */
  root: string;
  places: Places;
  pauses: readonly Pause[];
  harvest: Harvest;
  readCalls: (turn: PastTurn) => ToolCall[];
}

/** Masking is slow, so the text as it stands is only used to see whether it states anything. */
async function readAnswer({ answer, own }: PlacedTurn): Promise<Statements | undefined> {
  if (!answer || own === 'pm') return undefined;
  const statements = readStatements(answer.text);
  const isEmpty = !findSource(statements) && statements.leftUnfixed.length === 0;
  return isEmpty ? statements : readStatements(await maskText(answer.text));
}

function findVantage({ root, places }: Replay, { cwd }: Moment): Vantage {
  const fromCwd = (typed: string): string | undefined => {
    const path = normalizePath(typed);
    return path.startsWith('~') ? undefined : places.locate(resolve(cwd, path))?.path;
  };
  return { root, fromCwd };
}

function keepAnswer(replay: Replay, log: WorkLog, { agent, answer }: PlacedTurn, statements: Statements): void {
  if (!answer) return;
  const { session, harvest } = replay;
  const vantage = findVantage(replay, answer);
  for (const defect of statements.leftUnfixed) {
    const files = defect.files.flatMap((file) => findMentioned(vantage, file) ?? []);
    harvest.addFinding({ ...defect, files }, session, answer.at);
  }
  const edited = log.actions.flatMap((action) => (action.type === 'edit' ? action.path : []));
  const namedFiles = listNamedFiles(vantage, statements.cause, edited);
  const endedAt = timestamp(answer.at);
  const { branch } = answer;
  const id = harvest.addTurn({ session, agent, branch, endedAt, log, statements, namedFiles });
  if (id) logWork(log, { type: 'fix', id }, endedAt);
}

async function logCall(replay: Replay, log: WorkLog, { agent }: PlacedTurn, call: ToolCall): Promise<void> {
  const place = replay.places.locate(findTarget(call));
  if (!place || wasPaused(replay.pauses, place.root, call.at)) return;
  const event = await describeToolCall(call, { root: replay.root, path: place.path }, log);
  if (event) logWork(log, { ...event, agent }, timestamp(call.at));
}

/** Plays a round's calls and answers in the order in which the hooks would have seen them. */
async function replayRound(replay: Replay, log: WorkLog, said: Map<PlacedTurn, Statements | undefined>): Promise<void> {
  const steps = [...said].flatMap(([turn, statements]) => {
    const calls = turn.own === 'pm' ? [] : replay.readCalls(turn);
    // The answer to a board command only repeats known findings, unless the turn did some work.
    const isOwn = turn.own && calls.every(({ type }) => type === 'command');
    if (isOwn || editsOnlyElsewhere(calls, replay.places)) return [];
    const played = calls.map((call) => ({ at: call.at, play: () => logCall(replay, log, turn, call) }));
    if (!turn.answer || !statements) return played;
    return [...played, { at: turn.answer.at, play: () => keepAnswer(replay, log, turn, statements) }];
  });
  for (const { play } of steps.sort((a, b) => a.at - b.at)) await play();
}

/** Gives a session to the extractor. Tool calls are read only where a turn states something or may follow up a fix. */
export async function replaySession(replay: Replay, rounds: readonly Round[]): Promise<void> {
  const log = startWorkLog();
  let logged = 0;
  for (const [index, { turns }] of rounds.entries()) {
    const said = new Map<PlacedTurn, Statements | undefined>();
    for (const turn of turns) said.set(turn, await readAnswer(turn));
    const isStated = [...said.values()].some((one) => one && (findSource(one) || one.leftUnfixed.length > 0));
    const mayFollowUp = log.fixes.some(({ turn }) => index + 1 - turn <= MOST_TURNS_BETWEEN);
    if (!isStated && !(mayFollowUp && turns.length > 0)) continue;
    for (const { at, prompt } of rounds.slice(logged, index + 1)) {
      // The bug may have been described a few prompts before its cause was found.
      const isNear = index - logged++ <= MOST_TURNS_BETWEEN;
      const reading = prompt && isNear ? readPrompt(await maskText(prompt), keepsText()) : undefined;
      logWork(log, { type: 'prompt', reading }, timestamp(at));
    }
    await replayRound(replay, log, said);
  }
}
