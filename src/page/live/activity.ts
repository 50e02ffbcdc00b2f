import { describeHolder, liveClaims } from '../../entries/claims.ts';
import { findStatedFixes } from '../../entries/stated-fixes.ts';
import { shortHash } from '../../records/ids.ts';
import { maskDeep } from '../../records/secrets/mask.ts';
import { listSessions } from '../../sessions/resuming/in-flight.ts';
import type { Board } from '../../store/board.ts';
import type { Activity } from '../model.ts';

export async function readLiveActivity(board: Board): Promise<Activity> {
  const { sessions, unreadable } = listSessions(board.ref.checkout);
  const fixes = await findStatedFixes(board);
  const activity: Activity = {
    claims: liveClaims(board.ref).map((claim) => ({ entry: claim.entry, ...describeHolder(claim) })),
    fixed: [...fixes.values()].map(({ entry, commit }) => ({ entry: entry.id, commit: shortHash(commit) })),
    sessions: sessions.map(({ session_id: id, state, mode, entry, worktree, last_activity: lastActive }) => {
      return { id, state, mode, entry, worktree, lastActive };
    }),
    notices: unreadable,
  };
  return maskDeep(activity).value;
}
