import { type BoardRef, listBoards } from '../../store/boards.ts';
import type { Errand } from '../../store/remote/exchange.ts';
import { withdrawNotice } from '../../store/remote/notices.ts';
import { sharesClaims } from '../../store/remote/settings.ts';
import { isServing } from '../../store/serving.ts';
import type { Draft } from '../../store/writing/draft.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { claimOn, setClaim } from '../claims.ts';

/* How the rest of the program uses shared claims. On a board that shares none, each of these does nothing more. */

/** Each round looks at local files, and goes to the remote only if something is due. */
const ROUND_MS = 5000;
const RETRY_MS = 60_000;
/** A worker that has lost this many entries in a row keeps the next, and is told later if it lost that too. */
const MOST_LOSSES = 100;

const renewed = new Set<string>();

/** In a server, keeps the boards' leases renewed from now on. It returns at once, so a hook may call it. */
export function renewInBackground(refs: readonly BoardRef[]): void {
  for (const ref of isServing() ? refs.filter((ref) => !renewed.has(ref.dir) && sharesClaims(ref)) : []) {
    renewed.add(ref.dir);
    const round = async (): Promise<void> => {
      if (!sharesClaims(ref)) return void renewed.delete(ref.dir);
      const errand = { checkout: ref.checkout, warnings: new Set<string>(), isBackground: true };
      // The next call that needs the remote meets the same failure, and reports it.
      const isDone = await (await import('./sync-leases.ts')).syncLeases(errand, ref).catch(() => false);
      setTimeout(round, isDone ? ROUND_MS : RETRY_MS).unref();
    };
    setTimeout(round, ROUND_MS).unref();
  }
}

async function syncBoards(errand: Errand, refs: readonly BoardRef[] | undefined, list: boolean): Promise<void> {
  const shared = (refs ?? listBoards(errand.checkout).boards).filter((ref) => sharesClaims(ref, errand.warnings));
  renewInBackground(shared);
  for (const ref of shared) await (await import('./sync-leases.ts')).syncLeases(errand, ref, list);
}

/** Sends what changed in this clone's claims. By default for every board. */
export function syncClaims(errand: Errand, refs?: readonly BoardRef[]): Promise<void> {
  return syncBoards(errand, refs, false);
}

/** Like `syncClaims`, and learns of other clones' claims, for a call that is about to read them. */
export function refreshClaims(errand: Errand, refs?: readonly BoardRef[]): Promise<void> {
  return syncBoards(errand, refs, true);
}

/** Puts a claim that was just saved to the remote. If another clone was first, the claim is gone afterwards. */
export async function contestClaim(errand: Errand, ref: BoardRef, entry: string, session: string): Promise<void> {
  if (!sharesClaims(ref)) return;
  await syncClaims(errand, [ref]);
  // The session was never told that it had the entry, so it needs no word of the loss, whichever process found it.
  withdrawNotice(ref, [entry, session]);
}

/**
 * A write that begins work on an entry. `work` calls `hold` with the entry, and changes nothing if that gives false:
 * the claim is then saved alone and put to the remote, and `work` runs again, knowing who won.
 */
export async function writeHolding<Value>(
  workspace: Workspace,
  ref: BoardRef,
  session: string,
  work: (draft: Draft, hold: (entry: string) => boolean) => Promise<Value>,
): Promise<Value> {
  let tried: string | undefined;
  for (let losses = 0; ; losses++) {
    let trying: string | undefined;
    const value = await workspace.write(ref, async (draft) => {
      const won = tried && claimOn(ref, tried)?.session === session ? tried : undefined;
      let chosen: string | undefined;
      const outcome = await work(draft, (entry) => {
        chosen = entry;
        if (entry === won) return true;
        setClaim(draft, entry, session);
        trying = sharesClaims(ref) && losses < MOST_LOSSES ? entry : undefined;
        return !trying;
      });
      if (won && won !== chosen) setClaim(draft, won, undefined);
      return outcome;
    });
    if (!trying) return value;
    await contestClaim(workspace, ref, trying, session);
    tried = trying;
  }
}
