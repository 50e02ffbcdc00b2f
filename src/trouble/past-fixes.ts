import { isSourceFile } from '../common/file-kinds.ts';
import { loadAftermath } from '../history/history.ts';
import type { Commit, HistoryIndex } from '../history/history-index.ts';
import { isPlainlyFix } from '../history/message.ts';
import type { Checkout } from '../store/checkout.ts';
import { loadMends, type Mend } from './mends.ts';

/** A commit that fixed code which still exists, with its paths as they are today. */
export interface PastFix extends Commit {
  mends: Mend[];
}

const MOST_FIXES = 1500;
/** Other commits matter only where they repeat a fix's correction. */
const MOST_OTHER_CHANGES = 500;
const MOST_SOURCE_FILES = 12;
const MOST_FILES = 40;
/** Further down, a squash lists the slips of its own branch. */
const OPENING_LENGTH = 300;
const NEW_WORK =
  /(?:^|[-:\]] )(?:add(?:s|ed)?|implement(?:s|ed)?|introduced?|document(?:ed)?|refactor(?:ed)?|perf|feat)\b/i;

function isRepair({ title, body }: Commit): boolean {
  return !NEW_WORK.test(title) && isPlainlyFix({ title, body: body.slice(0, OPENING_LENGTH) });
}

function listLatestChanges(index: HistoryIndex): Commit[] {
  const [fixes, others]: [Commit[], Commit[]] = [[], []];
  const seen = new Set<string>();
  for (const hash of index.hashes.toReversed()) {
    if (fixes.length === MOST_FIXES) break;
    const commit = index.get(hash);
    if (!commit || commit.files.length > MOST_FILES || index.traces.get(hash)?.undid) continue;
    const sources = commit.files.filter(isSourceFile);
    // A fix that was cherry-picked or landed again counts once.
    const key = `${commit.title.replace(/(?: \(#\d+\))+$/, '')} ${sources}`;
    if (sources.length === 0 || sources.length > MOST_SOURCE_FILES || seen.has(key)) continue;
    seen.add(key);
    if (commit.isFix && isRepair(commit)) fixes.push(commit);
    else if (others.length < MOST_OTHER_CHANGES && !NEW_WORK.test(commit.title))
      others.push({ ...commit, isFix: false });
  }
  return [...fixes, ...others];
}

/** The latest fixes, oldest first. Among them, without `isFix`, are the latest other changes. */
export async function loadPastFixes(checkout: Checkout, index: HistoryIndex): Promise<PastFix[]> {
  const aftermath = loadAftermath(checkout);
  const commits = listLatestChanges(index);
  const hashes = commits.map(({ hash }) => hash);
  const known = await loadMends(checkout, hashes, index.store.origin.shallow);
  return commits
    .map((commit) => ({
      ...commit,
      files: commit.files.flatMap((path) => aftermath.findSurvivor(path, commit) ?? []),
      mends: (known.get(commit.hash) ?? []).flatMap((mend) => {
        const path = aftermath.findSurvivor(mend.path, commit);
        return path ? { ...mend, path } : [];
      }),
    }))
    .filter(({ mends }) => mends.length > 0)
    .sort((a, b) => a.time - b.time || a.order - b.order);
}
