import { ifAny, unique } from '../../common/collections.ts';
import { isSourceFile } from '../../common/file-kinds.ts';
import { joinSome, plural } from '../../common/text.ts';
import type { Aftermath } from '../../history/aftermath.ts';
import { type HistoryOptions, type Indexing, loadAftermath, loadHistory } from '../../history/history.ts';
import { type Commit, formatDay, type HistoryIndex } from '../../history/history-index.ts';
import { readDiagnosis } from '../../reading/statements/statements.ts';
import { shortHash } from '../../records/ids.ts';
import type { Checkout } from '../../store/checkout.ts';
import { keepAlive } from '../../store/git/run.ts';
import { type TroubleGroup, troubleGroups } from '../../trouble/groups.ts';
import { showSpots } from '../../trouble/spots.ts';
import type { PageHistory, PageHunk, PageRecord, PageTrouble, RecordText } from '../model.ts';
import { packTexts } from '../pack-texts.ts';
import { readTellingHunks } from './telling-hunks.ts';

const MOST_FIXES = 1500;
/** Commits that state a cause or were reverted. */
const MOST_LESSONS = 300;
const MOST_FILES_NAMED = 20;

export function emptyHistory(notices: string[] = []): PageHistory {
  return {
    commitCount: 0,
    fixCount: 0,
    mappedFixes: 0,
    trouble: [],
    records: [],
    texts: packTexts(new Map()),
    notices,
  };
}

export function describeIndexing(indexing: Indexing | undefined): string | undefined {
  return (
    indexing &&
    `So far: the messages of ${plural(indexing.commits, 'commit')}, and the changes of ${indexing.diffs_read}.`
  );
}

function describeCommit(commit: Commit, isFix: boolean, aftermath: Aftermath): PageRecord {
  const { hash, title, body, files } = commit;
  const { cause, ruledOut } = readDiagnosis(body);
  const revert = aftermath.reverts.get(hash);
  const reason = revert?.reason ? `: ${revert.reason}` : ', which gives no reason.';
  const purpose = isFix ? 'fix' : 'change';
  return {
    key: shortHash(hash),
    id: hash.slice(0, 7),
    type: 'commit',
    title,
    state: revert ? 'reverted' : purpose,
    discovered: formatDay(commit),
    isFixed: isFix || undefined,
    files: unique(files.filter(isSourceFile).flatMap((path) => aftermath.findSurvivor(path, commit) ?? [])),
    cause,
    ruledOut: ifAny(ruledOut),
    failure: revert && `Reverted on ${formatDay(revert)} by ${revert.hash.slice(0, 7)}${reason}`,
  };
}

function textOfCommit(commit: Commit, hunks: PageHunk[] | undefined): RecordText {
  const fields = Object.entries({ date: formatDay(commit), files: joinSome(commit.files, MOST_FILES_NAMED) });
  return { fields, body: commit.body, hunks };
}

function teachesSomething({ hash, body }: Commit, aftermath: Aftermath): boolean {
  const { cause, ruledOut } = readDiagnosis(body);
  return aftermath.reverts.has(hash) || cause !== undefined || ruledOut.length > 0;
}

/** The commits that the page holds, latest first, and which of all commits are fixes. */
function selectCommits(index: HistoryIndex, groups: readonly TroubleGroup[], aftermath: Aftermath) {
  const grouped = new Set(groups.flatMap(({ commits }) => commits.map(({ hash }) => hash)));
  const all = [...index.commits()].sort((a, b) => b.time - a.time || b.order - a.order);
  // A revert is shown with the change that it undid.
  const changes = all.filter(({ hash }) => !index.traces.get(hash)?.undid);
  const fixes = changes.filter(({ hash, isFix }) => isFix || grouped.has(hash));
  const lessons = changes.filter((commit) => teachesSomething(commit, aftermath));
  const kept = new Set([...fixes.slice(0, MOST_FIXES), ...lessons.slice(0, MOST_LESSONS)]);
  return { selected: all.filter((commit) => kept.has(commit) || grouped.has(commit.hash)), fixes };
}

async function describeTrouble(checkout: Checkout, groups: readonly TroubleGroup[]): Promise<PageTrouble[]> {
  const spots = await showSpots(checkout, groups);
  return groups.map(({ id: key, title, why, commits }, at) => {
    return { key, title, why, commits: commits.map(({ hash }) => shortHash(hash)), unfixed: spots[at]?.unfixed };
  });
}

/** What git history says about trouble. It waits for messages, and of a long history only for the latest. */
export async function pageHistory(checkout: Checkout, onProgress?: HistoryOptions['onProgress']): Promise<PageHistory> {
  const options = { wait: true, messagesOnly: true, onProgress };
  const { groups, warnings: notices, indexing } = await troubleGroups(checkout, options);
  const { index } = await loadHistory(checkout, options);
  if (!index) return emptyHistory(notices);
  const aftermath = loadAftermath(checkout);
  const { selected, fixes } = selectCommits(index, groups, aftermath);
  const isFix = new Set(fixes);
  const hunks = await keepAlive(readTellingHunks(checkout, groups));
  const texts = selected.map(
    (commit) => [shortHash(commit.hash), textOfCommit(commit, hunks.get(commit.hash))] as const,
  );
  return {
    commitCount: index.size,
    fixCount: fixes.length,
    mappedFixes: fixes.slice(0, MOST_FIXES).length,
    trouble: await describeTrouble(checkout, groups),
    records: selected.map((commit) => describeCommit(commit, isFix.has(commit), aftermath)),
    texts: packTexts(new Map(texts)),
    notices,
    reading: describeIndexing(indexing),
  };
}
