import { timestamp } from '../common/dates.ts';
import { readFindingCopies } from '../inbox/finding-copies.ts';
import { linkFixCommits } from '../inbox/fixes/carrying-commits.ts';
import type { Fix } from '../inbox/fixes/fix.ts';
import { readSomeFixes, saveFixes, wasForgotten } from '../inbox/fixes/fix-store.ts';
import { type EndedTurn, findSource, foldTurn, MOST_TURNS_BETWEEN } from '../inbox/fixes/fold-turn.ts';
import { noteRuledOut } from '../inbox/fixes/relapses.ts';
import { measureOverlap, SAME_DEFECT } from '../inbox/fixes/resemblance.ts';
import type { WorkLog } from '../inbox/fixes/work-log.ts';
import { type Statements, toLeftDefect } from '../reading/statements/statements.ts';
import { listBoards } from '../store/boards.ts';
import { readBranch } from '../store/checkout.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { findUntoldEdits } from './untold-edits.ts';

const GIT_TIMEOUT_MS = 1500;

/** Keeps what a turn that has just ended says about a bug. Gives the fix, when one is new or has changed. */
export async function keepFix(
  workspace: Workspace,
  given: Omit<EndedTurn, 'endedAt' | 'branch'>,
): Promise<Fix | undefined> {
  const { checkout } = workspace;
  const source = findSource(given.statements);
  const [last] = given.log.fixes;
  const mayFollowUp = last !== undefined && given.log.turn - last.turn <= MOST_TURNS_BETWEEN;
  if (source ? wasForgotten(checkout, source) : !mayFollowUp) return undefined;

  const untold = source || given.log.prompt?.isGoAhead ? await findUntoldEdits(checkout, given.log, given.agent) : [];
  const edits = untold.map((edit) => ({ type: 'edit' as const, ...edit, agent: given.agent, turn: given.log.turn }));
  const log: WorkLog = { ...given.log, actions: [...given.log.actions, ...edits] };
  const turn = { ...given, log, branch: readBranch(checkout), endedAt: timestamp() };
  const fold = (): Fix | undefined => {
    const earlier = readSomeFixes(
      checkout,
      log.fixes.map(({ id }) => id),
    );
    const fix = foldTurn(turn, earlier);
    const before = fix && (earlier.get(fix.id) ?? readSomeFixes(checkout, [fix.id]).get(fix.id));
    const isRestated = before && (fix.revision === 0 || isSame(before, fix));
    return isRestated ? undefined : fix;
  };
  if (!fold()) return undefined;
  const fix = await workspace.locked((lock) => {
    const folded = fold();
    saveFixes(lock, folded ? [folded] : []);
    return folded;
  });
  if (!fix) return undefined;
  await keepFindingInStep(workspace, fix, given.statements);
  await noteRuledOut(checkout, fix);
  await linkFixCommits(checkout, [fix], GIT_TIMEOUT_MS);
  return fix;
}

function isSame(one: Fix, other: Fix): boolean {
  return JSON.stringify({ ...one, endedAt: '' }) === JSON.stringify({ ...other, endedAt: '' });
}

/** The finding that is the diagnosed bug itself: one that the answer listed, or a new one when it offers a fix. */
async function findStandIn(workspace: Workspace, fix: Fix, statements: Statements): Promise<string | undefined> {
  const { session, cause, namedFiles: files } = fix;
  const { awaitsFix, isPlain, leftUnfixed } = statements;
  const listed = leftUnfixed.filter(({ quote }) => measureOverlap(quote, cause) >= SAME_DEFECT);
  if (listed.length === 1) {
    const waiting = listBoards(workspace.checkout).boards.flatMap(readFindingCopies);
    return waiting.find(({ finding }) => finding.session === session && finding.title === listed[0]?.title)?.finding.id;
  }
  if (!cause || !awaitsFix || !isPlain) return undefined;
  const { title, quote } = toLeftDefect({ text: cause, quote: cause });
  const { routeToInboxes } = await import('./capture-turns.ts');
  return (await routeToInboxes(workspace, session, [{ kind: 'bug', title, quote, files }]))[0]?.finding.id;
}

/** A diagnosed bug waits as a finding only until a later turn makes the edit. */
async function keepFindingInStep(workspace: Workspace, fix: Fix, statements: Statements): Promise<void> {
  const { id, edits, findingId } = fix;
  const isDue = findingId ? edits.length > 0 : edits.length === 0;
  if (!isDue) return;
  if (findingId) {
    const { withdrawFinding } = await import('../inbox/forget.ts');
    for (const ref of listBoards(workspace.checkout).boards)
      await workspace.write(ref, (draft) => withdrawFinding(draft, findingId));
  }
  const standIn = findingId ? undefined : await findStandIn(workspace, fix, statements);
  if (standIn === findingId) return;
  await workspace.locked((lock) => {
    const saved = readSomeFixes(workspace.checkout, [id]).get(id);
    saveFixes(lock, saved ? [{ ...saved, findingId: standIn }] : []);
  });
}
