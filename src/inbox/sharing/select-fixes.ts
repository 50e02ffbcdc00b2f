import { basename } from 'node:path';
import { paginate } from '../../common/paging.ts';
import type { Board } from '../../store/board.ts';
import { listBoards } from '../../store/boards.ts';
import { routePath } from '../../store/select-board.ts';
import type { Decisions } from '../decisions.ts';
import { type Fix, listFixFiles } from '../fixes/fix.ts';
import { readFixes } from '../fixes/fix-store.ts';
import { listWaitingFixes } from './waiting-fixes.ts';

export interface FixSelection {
  chosen: Fix[];
  remaining: number;
  /** Whether the session has left any fix, waiting or not. */
  hasAny: boolean;
  /** The findings that stand for fixes which this plan leaves out. They wait with their fix. */
  laterFindings: Set<string | undefined>;
}

interface FixRequest {
  session?: string;
  limit?: number;
  findings_only?: boolean;
  /** The ids that the preview showed. */
  only?: string[];
}

/** The part of a result's room that the fixes' own text may take. */
const SHARE_OF_PAGE = 0.5;

/** The fixes that one plan shares. One whose first file leads to no board is offered on each. */
export async function selectFixes(board: Board, request: FixRequest, decisions: Decisions): Promise<FixSelection> {
  const { session, limit, only } = request;
  const { checkout } = board.ref;
  const isOfSession = (fix: Fix): boolean =>
    !session || fix.session === basename(session).replace(/\.md$/i, '') || fix.session === session;
  const hasAny = [...readFixes(checkout).values()].some(isOfSession);
  if (request.findings_only || !hasAny) return { chosen: [], remaining: 0, hasAny, laterFindings: new Set() };

  const { boards } = listBoards(checkout);
  const belongsHere = (fix: Fix): boolean => {
    const [first] = listFixFiles(fix);
    return !first || (routePath(boards, first) ?? board).project === board.project;
  };
  const waiting = (await listWaitingFixes(board)).filter(
    (fix) => isOfSession(fix) && (belongsHere(fix) || decisions.has(fix.id)),
  );
  const listText = (fix: Fix): unknown => [
    fix.title,
    fix.symptom,
    fix.error,
    fix.cause,
    fix.ruledOut,
    listFixFiles(fix),
  ];
  const { length } = paginate(waiting, { limit }, listText, SHARE_OF_PAGE).rows;
  const chosen = waiting.filter(({ id, findingId = id }, index) =>
    only ? only.includes(id) : index < length || decisions.has(id) || decisions.has(findingId),
  );
  for (const { id, findingId, edits } of chosen) if (findingId && edits.length === 0) decisions.pair(findingId, id);
  const unseen = waiting.filter((fix) => !chosen.includes(fix));
  return { chosen, remaining: unseen.length, hasAny, laterFindings: new Set(unseen.map(({ findingId }) => findingId)) };
}
