import { ifAny } from '../common/collections.ts';
import { today } from '../common/dates.ts';
import { BoardError } from '../common/errors.ts';
import { clip, oneLine } from '../common/text.ts';
import { retireLearning } from '../knowledge/learnings/retire.ts';
import { A_LEARNING, isResolved, type Learning } from '../records/record.ts';
import { rank } from '../search/rank.ts';
import { indexRecords, recordsByKey } from '../search/record-index.ts';
import { tokenize } from '../search/terms/tokenize.ts';
import type { Board } from '../store/board.ts';
import { repoPath } from '../store/boards.ts';
import type { Draft } from '../store/writing/draft.ts';
import { createLearning } from './create-entry.ts';

interface RememberRequest {
  insight: string;
  context?: string;
  applies_to?: string[];
  pattern?: string[];
  replaces?: string;
}

type Saved = { id: string; title: string; file: string; warnings?: string[] };
type Remembered = Saved & {
  project: string;
  source: 'remember';
  replaced?: string;
  resembles?: { id: string; title: string };
};

const MOST_CANDIDATES = 5;
const LEAST_SHARED_TERMS = 3;
const LEAST_SHARE = 0.5;

/** Two short lessons can say the same in words too common for a strong match. */
function sharesMostTerms(one: string, other: string): boolean {
  const [terms, others] = [new Set(tokenize(one)), new Set(tokenize(other))];
  const shared = [...terms].filter((term) => others.has(term)).length;
  const least = Math.min(LEAST_SHARED_TERMS, Math.max(terms.size, others.size));
  return shared >= Math.max(least, LEAST_SHARE * Math.min(terms.size, others.size));
}

function findResembling(board: Board, insight: string, among: readonly Learning[]): Learning | undefined {
  if (among.length === 0) return undefined;
  const [records, candidates] = [recordsByKey(board), new Set<unknown>(among)];
  const accept = (key: string): boolean => candidates.has(records.get(key));
  return rank([indexRecords(board)], { text: insight, files: [] }, { limit: MOST_CANDIDATES, accept })
    .map(({ key, strong }) => ({ learning: records.get(key) as Learning, strong }))
    .find(({ learning, strong }) => strong || sharesMostTerms(insight, learning.content.takeaway))?.learning;
}

function saveInsight(draft: Draft, { insight, ...request }: Omit<RememberRequest, 'replaces'>): Promise<Saved> {
  return createLearning(draft, {
    title: clip(oneLine(insight), 200),
    subtype: 'finding',
    confidence: 'medium',
    recurrence: 1,
    derived_from: ['user'],
    source: 'remember',
    takeaway: insight,
    sources: [`user: remembered on ${today()}`],
    ...request,
  });
}

export async function remember(draft: Draft, { replaces, ...request }: RememberRequest): Promise<Remembered> {
  const { board } = draft;
  const old = replaces ? board.require(replaces, A_LEARNING) : undefined;
  if (old && isResolved(old)) throw new BoardError(`${old.id} is retired already. Leave out replaces.`);
  const others = board.learnings.filter((learning) => learning !== old && !isResolved(learning));
  // A caller that was told of a likeness repeats its call with `replaces`, and that must not save the lesson twice.
  const kept = old && others.findLast(({ content }) => content.takeaway === oneLine(request.insight));
  const { id, title, file, warnings }: Saved = kept
    ? { id: kept.id, title: kept.title, file: repoPath(board.ref, kept.file) }
    : await saveInsight(draft, { ...request, applies_to: request.applies_to ?? ifAny(old?.applies_to ?? []) });
  if (old) retireLearning(draft, old, `Replaced by ${id}.`);
  const like = findResembling(
    board,
    request.insight,
    others.filter((learning) => learning !== kept),
  );
  const resembles = like && { id: like.id, title: like.title };
  return { id, project: board.project, title, file, source: 'remember', replaced: old?.id, resembles, warnings };
}
