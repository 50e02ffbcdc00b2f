import { basename } from 'node:path';
import { unique } from '../../common/collections.ts';
import { fingerprint } from '../../common/digest.ts';
import { clip, oneLine } from '../../common/text.ts';
import type { Statements } from '../../reading/statements/statements.ts';
import { joinEdits } from './edits.ts';
import { type FileEdit, type Fix, listFixFiles } from './fix.ts';
import type { Fixes } from './fix-store.ts';
import { countSharedTerms, findRulingOut, measureOverlap } from './resemblance.ts';
import { type FailedCommand, listActions, type WorkLog } from './work-log.ts';

/** A turn, or a subagent's task, that has just ended. */
export interface EndedTurn {
  session: string;
  agent?: string;
  branch?: string;
  endedAt: string;
  log: WorkLog;
  statements: Statements;
  /** The files of the repository that its cause names. */
  namedFiles: string[];
}

/** A turn's own part of the log. */
interface TurnWork {
  edits: FileEdit[];
  failure?: FailedCommand;
}

const LONGEST_TITLE = 120;
const MOST_RULED_OUT = 12;
/** A follow-up may come after a question or a commit, but no later. */
export const MOST_TURNS_BETWEEN = 3;
const [SAME_WORDS, RELATED_WORDS] = [0.5, 0.2];
export const STILL_BROKEN = 'the user said that it was still broken';
export const RULED_OUT = 'a later turn ruled its cause out';

/** Tells a statement from all others, in whichever session or transcript it is read. */
export function digestStatement(...texts: (string | undefined)[]): string {
  return fingerprint(texts.map((text) => oneLine(text ?? '')));
}

export function findSource({ cause, ruledOut }: Statements): string | undefined {
  return cause || ruledOut.length > 0 ? digestStatement(cause, ...ruledOut) : undefined;
}

function readWork({ log, agent }: EndedTurn): TurnWork {
  const actions = listActions(log, agent);
  const failures = actions.filter((action) => action.type === 'failure');
  // After the first edit, an error that is not specific comes from unfinished work.
  const failure = failures.find(({ errorKey }) => errorKey) ?? failures.find((one) => one === actions[0]);
  return { edits: joinEdits(actions.filter((action) => action.type === 'edit')), failure };
}

function isFollowUp(fix: Fix, turnsAgo: number, turn: EndedTurn, { edits, failure }: TurnWork): boolean {
  const { cause, ruledOut } = turn.statements;
  const { isBug, saysStillBroken, isGoAhead, symptom } = turn.log.prompt ?? {};
  const overlap = measureOverlap(cause, fix.cause);
  const isLatest = turn.log.fixes[0]?.id === fix.id;
  // Subagents of one turn may be on different bugs. The main agent restates what they found.
  if (turnsAgo === 0) return !cause || !fix.cause || overlap >= (turn.agent ? SAME_WORDS : RELATED_WORDS);
  const isSameError = failure?.errorKey !== undefined && failure.errorKey === fix.errorKey;
  const isOtherBug = isBug && !saysStillBroken && measureOverlap(symptom, fix.symptom) < SAME_WORDS;
  if (!cause && ruledOut.length === 0) {
    const isNamed = edits.some(({ path }) => fix.cause?.includes(basename(path)));
    const isOnItsFiles = isNamed || edits.some(({ path }) => listFixFiles(fix).includes(path));
    const carriesOn = fix.edits.length === 0 ? isGoAhead || isNamed : isGoAhead && isOnItsFiles;
    return isLatest && turnsAgo === 1 && !isOtherBug && !fix.failure && Boolean(carriesOn);
  }
  // A follow-up replaces the cause. So a second cause with edits of its own is a second fix, unless the first failed.
  const isInDoubt = isSameError || saysStillBroken || fix.failure || findRulingOut(ruledOut, fix.cause);
  const areBothMade = cause && fix.cause && edits.length > 0 && fix.edits.length > 0;
  if (areBothMade && !isInDoubt && overlap < SAME_WORDS) return false;
  if (isSameError || (isBug && !isOtherBug && !saysStillBroken)) return true;
  if (isOtherBug || turnsAgo > MOST_TURNS_BETWEEN) return false;
  if (overlap >= SAME_WORDS || findRulingOut(ruledOut, fix.cause)) return true;
  // "The tests still fail" may be about other tests.
  if (failure?.errorKey && fix.errorKey && !edits.some(({ path }) => listFixFiles(fix).includes(path))) return false;
  return isLatest && Boolean(saysStillBroken || isGoAhead || !cause || !fix.cause || overlap >= RELATED_WORDS);
}

function startFix(turn: EndedTurn, { failure }: TurnWork, source: string): Fix {
  const { session, branch, endedAt, log, statements } = turn;
  const { prompt, lastBug, fixes } = log;
  const isBugInHand = lastBug && log.turn - lastBug.turn <= MOST_TURNS_BETWEEN && lastBug.turn > (fixes[0]?.turn ?? -1);
  const asked = isBugInHand ? lastBug.prompt : prompt;
  const symptom = asked?.isGoAhead ? undefined : asked?.symptom;
  const isAboutCause = countSharedTerms(symptom, [statements.cause, ...statements.ruledOut].join(' ')) > 0;
  // When the prompt asked for other work, the agent met the bug on its way.
  const isSymptom = asked && (asked.isBug || (!asked.isRequest && isAboutCause));
  const title = (isSymptom && symptom) || failure?.text || statements.cause || statements.ruledOut[0];
  return {
    id: `fix-${fingerprint([session, source], 10)}`,
    revision: 0,
    ...{ session, branch, startedAt: log.startedAt ?? endedAt, endedAt },
    title: clip(oneLine(title ?? ''), LONGEST_TITLE),
    symptom,
    errorKey: asked?.errorKey,
    ...{ ruledOut: [], edits: [], namedFiles: [], commits: [], sources: [] },
  };
}

/** A new cause for a fix that did not hold starts a new attempt, and the old cause becomes a dead end. */
function restate(fix: Fix, turn: EndedTurn): Fix {
  const { cause, ruledOut, isPlain } = turn.statements;
  const rulingOut = findRulingOut(ruledOut, fix.cause);
  const isSameCause = !rulingOut && measureOverlap(cause, fix.cause) >= SAME_WORDS;
  const saysStillBroken = turn.log.prompt?.saysStillBroken && fix.edits.length > 0 && !isOfThisTurn(fix, turn);
  const reason = fix.failure?.reason ?? (rulingOut ? RULED_OUT : saysStillBroken && STILL_BROKEN);
  const restated = { ...fix, ruledOut: [...fix.ruledOut, ...ruledOut] };
  if (!cause) return reason ? { ...restated, failure: fix.failure ?? { reason, at: turn.endedAt } } : restated;
  // A cause that had its label is not replaced by one that was only read from plain words.
  if (!reason) return isPlain && fix.cause && !fix.isPlain ? restated : { ...restated, cause, isPlain };
  if (fix.cause && !rulingOut && !isSameCause) restated.ruledOut.push(`${fix.cause} (tried, but ${reason})`);
  return {
    ...restated,
    cause,
    isPlain,
    failure: undefined,
    failedEdits: fix.edits.length,
    failedCommits: fix.commits.length,
  };
}

function isOfThisTurn(fix: Fix, { log }: EndedTurn): boolean {
  return log.fixes.some(({ id, turn }) => id === fix.id && turn === log.turn);
}

/** A failure from before the last edit does not tell whether the edit helped. */
function followCheck({ check }: Fix, { actions }: WorkLog): Fix['check'] {
  if (!check || check.passed) return check;
  const ranAt = actions.findLastIndex((action) => action.type !== 'edit' && action.checkKey === check.key);
  if (actions[ranAt]?.type === 'pass') return { ...check, passed: true };
  const editedAt = actions.findLastIndex(({ type }) => type === 'edit');
  return { ...check, passed: editedAt >= 0 && ranAt > editedAt ? false : undefined };
}

function addTurn(before: Fix, turn: EndedTurn, { edits, failure }: TurnWork, source: string | undefined): Fix {
  const fix = restate(before, turn);
  const known = new Set(fix.edits.map((edit) => JSON.stringify(edit)));
  const failed = failure?.checkKey ? { key: failure.checkKey, command: failure.command } : undefined;
  const added: Fix = {
    ...fix,
    endedAt: turn.endedAt,
    error: fix.error ?? failure?.text,
    errorKey: fix.error ? fix.errorKey : (failure?.errorKey ?? fix.errorKey),
    ruledOut: unique(fix.ruledOut).slice(-MOST_RULED_OUT),
    edits: [...fix.edits, ...edits.filter((edit) => !known.has(JSON.stringify(edit)))],
    namedFiles: unique([...turn.namedFiles, ...fix.namedFiles]),
    check: failed ?? fix.check,
    sources: unique([...fix.sources, ...(source ? [source] : [])]),
  };
  return { ...added, check: followCheck(added, turn.log) };
}

/** The fix that a turn starts or adds to, as it should be saved. Undefined when the turn is about none. */
export function foldTurn(turn: EndedTurn, earlier: Fixes): Fix | undefined {
  const work = readWork(turn);
  const source = findSource(turn.statements);
  const recent = turn.log.fixes.flatMap(({ id, turn: number }) => {
    const fix = earlier.get(id);
    return fix && !fix.promoted ? [{ fix, turnsAgo: turn.log.turn - number }] : [];
  });
  const joined =
    recent.find(({ fix }) => source && fix.sources.includes(source)) ??
    recent.find(({ fix, turnsAgo }) => isFollowUp(fix, turnsAgo, turn, work));
  if (source) return addTurn(joined?.fix ?? startFix(turn, work, source), turn, work, source);
  if (joined && work.edits.length > 0 && !turn.agent) return addTurn(joined.fix, turn, work, undefined);

  const [{ fix: last, turnsAgo } = { turnsAgo: 0 }] = recent;
  if (!last || turn.agent || turnsAgo > MOST_TURNS_BETWEEN) return undefined;
  const followed = { ...restate(last, turn), check: followCheck(last, turn.log) };
  return JSON.stringify(followed) === JSON.stringify(last) ? undefined : followed;
}
