import { unique } from '../../common/collections.ts';
import { DAY_MS, timestamp } from '../../common/dates.ts';
import { fingerprint } from '../../common/digest.ts';
import { clip } from '../../common/text.ts';
import type { Commit } from '../../history/history-index.ts';
import { SHORTEST_HASH } from '../../history/reverts.ts';
import { listScope } from '../../knowledge/hypotheses/hypotheses.ts';
import { planOutcome } from '../../knowledge/outcomes/plans.ts';
import { shortHash } from '../../records/ids.ts';
import { isBreakage } from '../../records/kinds.ts';
import { type Entry, type Hypothesis, isFixed } from '../../records/record.ts';
import type { Board } from '../../store/board.ts';
import { type Fix, isFixId, listStandingCommits } from '../fixes/fix.ts';
import { readFixes } from '../fixes/fix-store.ts';
import { type BranchHistory, explainFailure, explainRevert } from '../sharing/fix-standing.ts';
import type { Agenda } from './agenda.ts';
import { PROMOTION_ACTOR } from './shared-cause.ts';
import { nameEntry } from './stated-causes.ts';

interface Verdict {
  result: 'held' | 'failed';
  summary: string;
  commits: string[];
}

const DAYS_TO_HOLD = 14;

/** The latest fix that went into an entry, if this clone has it. */
export function findFixOf({ ref }: Board, { promoted_from }: Entry): Fix | undefined {
  const id = promoted_from.findLast(isFixId);
  return id ? readFixes(ref.checkout).get(id) : undefined;
}

function findCommits(hashes: readonly string[], { index }: BranchHistory): Commit[] {
  return unique(hashes.map((hash) => (hash.length < SHORTEST_HASH ? undefined : index?.complete(hash.toLowerCase()))))
    .flatMap((hash) => index?.get(hash ?? '') ?? [])
    .sort((a, b) => a.order - b.order);
}

/**
 * Whether an entry's fix failed, or has stood long enough. Undefined while it is too early to tell, and when one of
 * `kin`, the bugs that are put down to the same cause, came after it.
 */
function judgeFix(
  board: Board,
  entry: Entry,
  kin: readonly Entry[],
  history: BranchHistory,
  day: string,
): Verdict | undefined {
  const fix = findFixOf(board, entry);
  const commits = findCommits([...entry.commits, ...(fix ? listStandingCommits(fix) : [])], history);
  const last = commits.at(-1);
  const hashes = last ? [last.hash] : [];
  const repeat =
    isFixed(entry) && board.entries.find((later) => isBreakage(later) && later.recurrence_of.includes(entry.id));
  // A commit that the entry lists and the fix does not is a later attempt.
  const isLatest = fix && fix.edits.length > 0 && (!last || fix.commits.includes(last.hash));
  const failure =
    (isLatest && explainFailure(fix, history)) ||
    explainRevert(hashes, history) ||
    (repeat && `it came back as ${repeat.id}`);
  if (failure) return { result: 'failed', summary: `The fix did not hold: ${failure}.`, commits: hashes };
  // An edit that never reached a commit may have been thrown away.
  if (!isFixed(entry) || (!last && entry.promoted_from.some(isFixId))) return undefined;
  const since = last ? timestamp(last.time).slice(0, 10) : (entry.resolved ?? '');
  if (!(Date.parse(day) - Date.parse(since) >= DAYS_TO_HOLD * DAY_MS)) return undefined;
  if (kin.some((other) => other !== entry && (other.discovered ?? '') > since)) return undefined;
  const what = last ? `${clip(last.title, 300)} (${shortHash(last.hash)})` : 'Its fix';
  return {
    result: 'held',
    summary: `${what} has stood since ${since}, with no revert or recurrence on record.`,
    commits: hashes,
  };
}

function isRecorded({ content }: Hypothesis, entry: Entry, { result }: Verdict): boolean {
  const recorded = content.outcomes.filter(({ entry_id }) => entry_id === entry.id);
  return recorded.some(({ fix_result }) =>
    result === 'held' ? fix_result !== 'inconclusive' : fix_result === 'failed',
  );
}

/** Offers an outcome for each fix under a live hypothesis. Time alone confirms nothing: that takes a decision. */
export async function offerOutcomes(
  agenda: Agenda,
  history: BranchHistory,
  day: string,
  isWanted: (entry: Entry) => boolean,
): Promise<void> {
  const { draft } = agenda;
  const board = draft.boardWithChanges;
  for (const hypothesis of board.hypotheses.filter(({ status }) =>
    ['proposed', 'weakened', 'confirmed'].includes(status),
  )) {
    const kin = listScope(board, hypothesis).filter(isBreakage);
    for (const entry of kin.filter(isWanted)) {
      const verdict = judgeFix(board, entry, kin, history, day);
      if (!verdict || isRecorded(hypothesis, entry, verdict)) continue;
      const { result, summary, commits } = verdict;
      // The id must survive a new label for a hypothesis that this plan drafts.
      const name = (claim: string): string => `outcome-${fingerprint([nameEntry(draft, entry), claim, result], 10)}`;
      await agenda.offer({
        id: name(draft.board.find(hypothesis.id) ? hypothesis.id : ''),
        dropKeys: [name(hypothesis.id)],
        kind: 'outcome',
        why: summary,
        choices: ['disposition'],
        carryOut: async (layer, { disposition = result === 'held' ? 'unchanged' : 'weakened' }) => {
          await planOutcome(layer, {
            entry_id: entry.id,
            hypothesis_id: hypothesis.id,
            fix_result: result,
            hypothesis_disposition: disposition,
            fix_summary: summary,
            evidence_ids: [entry.id, ...commits],
            observed_until: day,
            actor: PROMOTION_ACTOR,
          });
          return { does: `record that the fix of ${entry.id} ${result}; ${hypothesis.id} is ${disposition}` };
        },
      });
    }
  }
}
