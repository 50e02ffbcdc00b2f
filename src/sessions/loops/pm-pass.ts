import { DAY_MS } from '../../common/dates.ts';
import { sha256 } from '../../common/digest.ts';
import { clip } from '../../common/text.ts';
import { allClaims } from '../../entries/claims.ts';
import { waitingFindings } from '../../inbox/inbox.ts';
import { planCuration } from '../../knowledge/learnings/plans.ts';
import { matchMemories } from '../../recall/memories/match.ts';
import { listIds } from '../../records/ids.ts';
import type { Entry } from '../../records/record.ts';
import type { Board } from '../../store/board.ts';
import type { Checkout } from '../../store/checkout.ts';
import { Draft } from '../../store/writing/draft.ts';
import { diagnose } from '../../upkeep/doctor.ts';
import { problemLine } from '../../workspace/problems.ts';
import { PM_STAGES, type PmStage } from '../journal/events.ts';
import type { SessionState } from '../journal/session-state.ts';
import { countUnreadTurns } from '../journal/turns.ts';
import { isSpent } from '../resuming/spent-claims.ts';

interface Pass {
  checkout: Checkout;
  boards: readonly Board[];
  state: SessionState;
}

/** `ids` are the findings or problems in `input`. They are journalled, so that no later pass offers them again. */
interface StageWork {
  input: object;
  ids?: string[];
}

export interface PassSummary {
  stages: PmStage[];
  promoted: { id: string; title: string }[];
  matched_learnings: { id: string; confidence?: string; takeaway: string }[];
  still_waiting: number;
}

const MOST_ROWS = 10;
/** How long a lapsed claim is left alone. It blocks nobody, and interrupted work needs it to be resumed. */
const RESUMABLE_MS = 7 * DAY_MS;

function promotedIn({ boards, state }: Pass): { board: Board; entry: Entry }[] {
  const offered = new Set(state.loop.stages.get('consolidate'));
  return boards.flatMap((board) =>
    board.entries
      .filter(({ promoted_from }) => promoted_from.some((id) => offered.has(id)))
      .map((entry) => ({ board, entry })),
  );
}

/** Each stage's work, or undefined when it has nothing new. */
const WORK: Record<PmStage, (pass: Pass) => Promise<StageWork | undefined>> = {
  extract: async ({ checkout }) => {
    const unread_turns = countUnreadTurns(checkout);
    return unread_turns > 0 ? { input: { unread_turns } } : undefined;
  },
  consolidate: async ({ boards, state }) => {
    const waiting = await Promise.all(
      boards.map(async (board) => ({ project: board.project, ids: listIds(await waitingFindings(board)) })),
    );
    const projects = waiting.filter(({ ids }) => ids.some((id) => !state.offered.has(id)));
    return projects.length > 0
      ? { input: { projects: projects.map(({ project }) => project) }, ids: projects.flatMap(({ ids }) => ids) }
      : undefined;
  },
  tidy: async (pass) => {
    const lapsed = allClaims(pass.checkout).filter(
      (claim) => !claim.isLive && (Date.now() - claim.expiresAt > RESUMABLE_MS || isSpent(pass.checkout, claim)),
    );
    const faults = [
      ...pass.boards.flatMap(diagnose).map(problemLine),
      ...lapsed.map(
        ({ project, entry, session }) => `${entry} of project ${project}: the claim of session ${session} has lapsed`,
      ),
    ];
    const problems = faults.filter((fault) => !pass.state.offered.has(sha256(fault, 8))).slice(0, MOST_ROWS);
    const promoted = promotedIn(pass).map(({ board, entry }) => ({ project: board.project, id: entry.id }));
    return problems.length + promoted.length > 0
      ? { input: { problems, promoted }, ids: problems.map((fault) => sha256(fault, 8)) }
      : undefined;
  },
  curate: async ({ boards }) => {
    const projects: string[] = [];
    for (const board of boards)
      if (!('settled' in (await planCuration(new Draft(board))))) projects.push(board.project);
    return projects.length > 0 ? { input: { projects } } : undefined;
  },
};

/** The next stage with something new. A pass goes through the stages once, in order, so it always ends. */
export async function nextStage(pass: Pass): Promise<({ stage: PmStage } & StageWork) | undefined> {
  const reached = PM_STAGES.findLastIndex((stage) => pass.state.loop.stages.has(stage));
  for (const stage of PM_STAGES.slice(reached + 1)) {
    const work = await WORK[stage](pass);
    if (work) return { stage, ...work };
  }
  return undefined;
}

/** What the pass promoted, and the medium and high confidence learnings that bear on it. */
export async function passSummary(pass: Pass): Promise<PassSummary> {
  const promoted = promotedIn(pass);
  const learnings = pass.boards.flatMap((board) => {
    const entries = promoted.filter((row) => row.board === board).map(({ entry }) => entry);
    return matchMemories(board, { task: '', paths: [], entries, conclusionsOnly: true })
      .flatMap(({ memory: { record } }) =>
        record?.type === 'learning' && ['medium', 'high'].includes(record.confidence ?? '') ? [record] : [],
      )
      .map(({ id, confidence, content }) => ({ id, confidence, takeaway: clip(content.takeaway, 200) }));
  });
  return {
    stages: [...pass.state.loop.stages.keys()],
    promoted: promoted.map(({ entry }) => ({ id: entry.id, title: clip(entry.title, 120) })),
    matched_learnings: learnings.slice(0, MOST_ROWS),
    still_waiting: (await Promise.all(pass.boards.map(waitingFindings))).flat().length,
  };
}
