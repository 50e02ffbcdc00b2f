import { allClaims, type Claim } from '../../board/claims.ts';
import { entriesNamed } from '../../memory/hypotheses.ts';
import { pathsOf } from '../../records/record.ts';
import { sessionState } from '../../sessions/journal.ts';
import { quoted } from '../../views/brief.ts';
import { type Hook, journal } from './hook-context.ts';

async function filesUnder({ call, refs }: Hook, { project, entry, session }: Claim): Promise<Set<string>> {
  const board = refs.some((ref) => ref.project === project)
    ? await call.board({ project }, ({ id }) => id === entry)
    : undefined;
  return new Set([
    ...sessionState(call.checkout, session).edited,
    ...(board ? entriesNamed(board, [entry]).flatMap(pathsOf) : []),
  ]);
}

/** Says, once for each file and session, that another live session is changing a file under a claim. */
export async function collisionNotice(hook: Hook, edited: readonly string[]): Promise<string | undefined> {
  const others =
    edited.length > 0
      ? allClaims(hook.call.checkout).filter(({ isLive, session }) => isLive && session !== hook.event.session)
      : [];
  for (const claim of others) {
    const keyOf = (path: string): string => `${claim.session}:${path}`;
    const untold = edited.filter((path) => !hook.state.shown.has(` ${keyOf(path)}`));
    const theirs = untold.length > 0 ? await filesUnder(hook, claim) : undefined;
    const shared = untold.filter((path) => theirs?.has(path));
    if (!shared[0]) continue;
    journal(hook, { type: 'shown', ids: shared.map(keyOf) });
    const files = quoted(shared[0], 120) + (shared.length > 1 ? ` and ${shared.length - 1} more of these files` : '');
    return `Engineering Board: session ${quoted(claim.session, 60)} is also changing ${files}, under its claim on ${claim.entry} in ${quoted(claim.root, 120)}. Expect to merge with it.`;
  }
  return undefined;
}
