import { timestamp } from '../common/dates.ts';
import { linkFixCommits } from '../inbox/fixes/carrying-commits.ts';
import type { Fix } from '../inbox/fixes/fix.ts';
import { readSomeFixes, saveFixes, wasForgotten } from '../inbox/fixes/fix-store.ts';
import { type EndedTurn, findSource, foldTurn, MOST_TURNS_BETWEEN } from '../inbox/fixes/fold-turn.ts';
import { noteRuledOut } from '../inbox/fixes/relapses.ts';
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

/** A diagnosis that ends with "shall I fix it?" is a defect that was left, until a later turn makes the edit. */
async function keepFindingInStep(workspace: Workspace, fix: Fix, { awaitsFix, isPlain }: Statements): Promise<void> {
  const { id, session, cause, edits, findingId, namedFiles: files } = fix;
  if (findingId && edits.length > 0) {
    const { withdrawFinding } = await import('../inbox/forget.ts');
    for (const ref of listBoards(workspace.checkout).boards)
      await workspace.write(ref, (draft) => withdrawFinding(draft, findingId));
  } else if (!findingId && edits.length === 0 && cause && awaitsFix && isPlain) {
    const { title, quote } = toLeftDefect({ text: cause, quote: cause });
    const { routeToInboxes } = await import('./capture-turns.ts');
    const [captured] = await routeToInboxes(workspace, session, [{ kind: 'bug', title, quote, files }]);
    await workspace.locked((lock) => {
      const saved = readSomeFixes(workspace.checkout, [id]).get(id);
      saveFixes(lock, saved ? [{ ...saved, findingId: captured?.finding.id }] : []);
    });
  }
}
