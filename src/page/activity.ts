import { clip } from '../common/text.ts';
import { liveClaims } from '../entries/claims.ts';
import { findStatedFixes } from '../entries/stated-fixes.ts';
import { readInbox } from '../inbox/inbox.ts';
import { shortHash } from '../records/ids.ts';
import { maskDeep } from '../records/secrets/mask.ts';
import { listSessions } from '../sessions/resuming/in-flight.ts';
import type { Board } from '../store/board.ts';
import { repoPath } from '../store/boards.ts';
import { findTrouble } from '../trouble/groups.ts';
import { toSpot } from '../trouble/spots.ts';
import type { Activity } from './model.ts';

export async function readLiveActivity(board: Board): Promise<Activity> {
  const { sessions, unreadable } = listSessions(board.ref.checkout);
  const { items, problems } = await readInbox(board);
  const fixes = await findStatedFixes(board);
  const activity: Activity = {
    claims: liveClaims(board.ref).map(({ entry, session, root }) => ({ entry, session, worktree: root })),
    fixed: [...fixes.values()].map(({ entry, commit }) => ({ entry: entry.id, commit: shortHash(commit) })),
    sessions: sessions.map(({ session_id: id, state, mode, entry, worktree, last_activity: lastActive }) => {
      return { id, state, mode, entry, worktree, lastActive };
    }),
    inbox: items
      .filter(({ handled }) => !handled)
      .map(({ finding: { id, type, title, files, evidence } }) => ({ id, type, title, files, evidence })),
    // A long history is indexed in the background, so its trouble spots appear on a later poll.
    trouble: (await findTrouble(board, { wait: false })).groups.map(toSpot),
    notices: [...unreadable, ...[...problems].map(([file, cause]) => `${repoPath(board.ref, file)}: ${cause}`)],
  };
  const masked = maskDeep(activity).value;
  return { ...masked, inbox: masked.inbox.map((finding) => ({ ...finding, evidence: clip(finding.evidence, 400) })) };
}
