import { loadAftermath } from '../../history/history.ts';
import { findFixesBy } from '../../inbox/fixes/fix-lookups.ts';
import { findMendingFix } from '../../inbox/fixes/mended-findings.ts';
import { indexFindings } from '../../inbox/unreviewed.ts';
import type { Failure } from '../../reading/failure.ts';
import { priorityRank } from '../../records/kinds.ts';
import { isResolved, listPaths } from '../../records/record.ts';
import type { Query } from '../../search/rank.ts';
import type { Board } from '../../store/board.ts';
import { factsOfFix, findingSource } from '../incidents/inbox.ts';
import { factsOfRecord } from '../incidents/records.ts';
import { findBoardOfFix } from '../incidents/sources.ts';
import { offerForRequestedCommand } from './command-learnings.ts';
import { isSettled, offerConclusions, offerNamedIn } from './conclusions.ts';
import { type Listener, offerIncidents, type TaskInHand } from './incident-offers.ts';
import { type Offer, offerFacts } from './offers.ts';

/* Decides what to tell an agent unasked, at each moment of its work. */

const MOST_OPEN_BUGS = 2;

function offerSameError(boards: readonly Board[], errorKey: string | undefined): Offer[] {
  const [first] = boards;
  const fixes = first && errorKey ? [...findFixesBy('error', first.ref.checkout, [errorKey]).values()] : [];
  return fixes.toReversed().map((fix) => {
    const board = findBoardOfFix(boards, fix.id);
    return { ...offerFacts(board, factsOfFix(board, fix), 'the same error'), isRecurrence: true };
  });
}

export async function offerForPrompt(
  boards: readonly Board[],
  task: TaskInHand,
  paths: readonly string[],
): Promise<Offer[]> {
  const mayMatch = boards.filter(({ learnings }) => !task.isRequest || learnings.length > 0);
  return [
    ...offerSameError(boards, task.errorKey),
    ...(await offerIncidents(mayMatch, task, 'prompt')),
    ...boards.flatMap((board) => offerNamedIn(board, task.text, paths, !task.isRequest)),
    ...boards.flatMap((board) => offerForRequestedCommand(board, task.text)),
  ];
}

/** For an agent that is debugging and has opened some code. */
export async function offerForOpenCode(
  boards: readonly Board[],
  task: TaskInHand,
  open: Omit<Query, 'text'>,
): Promise<Offer[]> {
  const files = boards[0] ? loadAftermath(boards[0].ref.checkout).withOtherNames(open.files) : [];
  return offerIncidents(boards, task, 'opening', { ...open, files });
}

/** After an edit, a failure is most likely the agent's own doing, so only a note about that very error is said. */
export async function offerForFailure(
  boards: readonly Board[],
  failure: Failure,
  session: Listener,
  hasEdited: boolean,
): Promise<Offer[]> {
  const task = { text: failure.signature.join('\n'), bugChance: Number(failure.isSpecific && !hasEdited), ...session };
  return [
    ...offerSameError(boards, failure.isSpecific ? failure.key : undefined),
    ...(task.text ? await offerIncidents(boards, task, 'failure') : []),
  ];
}

/** For files that are read or edited. */
export function offerForFiles(board: Board, paths: readonly string[]): Offer[] {
  return offerConclusions(board, { task: '', paths, entries: [] }, isSettled);
}

/** For files that are edited for the first time: the bugs that are known to be in them. */
export async function offerOpenBugs(board: Board, paths: readonly string[]): Promise<Offer[]> {
  const isHere = (files: readonly string[]): boolean => paths.includes(files[0] ?? '');
  const entries = board.entries
    .filter((entry) => entry.type === 'bug' && !isResolved(entry) && entry.status !== 'in_progress')
    .filter((entry) => listPaths(entry).some((path) => paths.includes(path)))
    .sort((a, b) => priorityRank(a.priority) - priorityRank(b.priority));
  const keys = [...indexFindings(board).notes].flatMap(([key, { finding }]) =>
    finding.type === 'bug' && isHere(finding.files) && !findMendingFix(board.ref.checkout, finding) ? [key] : [],
  );
  const findings = keys.length > 0 ? await findingSource(board) : undefined;
  const facts = [
    ...entries.slice(0, MOST_OPEN_BUGS).map((entry) => factsOfRecord(board, entry)),
    ...keys.slice(-MOST_OPEN_BUGS).flatMap((key) => (findings?.accept?.(key) && findings.describe(key)) || []),
  ];
  return facts.slice(0, MOST_OPEN_BUGS).map((known) => offerFacts(board, known, 'an open bug in this file'));
}
