import { quoted } from '../common/text.ts';
import { allClaims, type Claim } from '../entries/claims.ts';
import { entriesNamed } from '../knowledge/hypotheses/hypotheses.ts';
import { listPaths } from '../records/record.ts';
import { sessionState } from '../sessions/journal/journal.ts';
import { wasShown } from '../sessions/journal/session-state.ts';
import { takeNotices } from '../store/remote/notices.ts';
import { type Hook, journalTold } from './hook-context.ts';

async function listClaimedFiles({ workspace, refs }: Hook, { project, entry, session }: Claim): Promise<Set<string>> {
  const board = refs.some((ref) => ref.project === project)
    ? await workspace.board({ project }, ({ id }) => id === entry)
    : undefined;
  return new Set([
    ...sessionState(workspace.checkout, session).edited,
    ...(board ? entriesNamed(board, [entry]).flatMap(listPaths) : []),
  ]);
}

/** Says, once, that another live session is changing a file under a claim, or that another clone has the entry. */
export async function warnOfCollision(hook: Hook, edited: readonly string[]): Promise<string | undefined> {
  if (edited.length === 0) return undefined;
  // An agent that only edits would never hear that another clone has its entry.
  const notices = hook.refs.flatMap(takeNotices);
  if (notices.length > 0) return `Engineering Board: ${notices.join(' ')}`;
  const others = allClaims(hook.workspace.checkout).filter(
    ({ isLive, session }) => isLive && session !== hook.event.session,
  );
  for (const claim of others) {
    const toKey = (path: string): string => `${claim.session}:${path}`;
    const untold = edited.filter((path) => !wasShown(hook.state, undefined, toKey(path)));
    const theirs = untold.length > 0 ? await listClaimedFiles(hook, claim) : undefined;
    const shared = untold.filter((path) => theirs?.has(path));
    if (!shared[0]) continue;
    const files = quoted(shared[0], 120) + (shared.length > 1 ? ` and ${shared.length - 1} more of these files` : '');
    const text = `Engineering Board: session ${quoted(claim.session, 60)} is also changing ${files}, under its claim on ${claim.entry} in ${quoted(claim.root, 120)}. Expect to merge with it.`;
    journalTold(hook, text, { ids: shared.map(toKey) });
    return text;
  }
  return undefined;
}
