import { basename } from 'node:path';
import { compareText } from '../../common/text.ts';
import { evidenceMark, formerEvidenceMark } from '../../knowledge/hypotheses/hypotheses.ts';
import type { BoardCommit, BoardHistory } from './board-history.ts';
import type { Mention } from './mentions.ts';
import type { Source } from './sources.ts';

/** One of the records that share an id. */
export interface Namesake {
  source: Source;
  /** The commits that added it: more than one after a rebase. */
  origins: BoardCommit[];
  /** The hashes of the commits that contain this record. */
  presentIn: Set<string>;
}

/** A rebase without conflicts creates all its commits within this many seconds. */
const ONE_REBASE_SECONDS = 5;

/** Sorts by author date and then file name, so that every clone picks the same oldest record, even after a rebase. */
export function orderByAge(history: BoardHistory, sharing: readonly Source[]): Namesake[] {
  const addedAt = ({ origins }: Namesake): number => Math.min(...origins.map(({ authoredAt }) => authoredAt));
  const getSortName = ({ source }: Namesake): string => `${source.record.file} ${source.side}`;
  return sharing
    .map((source) => {
      const origins = history.findOrigins(`${source.record.id} id`, history.listVersions(source));
      return { source, origins, presentIn: history.findDescendants(origins) };
    })
    .sort((a, b) => addedAt(a) - addedAt(b) || compareText(getSortName(a), getSortName(b)));
}

function findOnly(namesakes: readonly Namesake[], isIt: (namesake: Namesake) => boolean): Namesake | undefined {
  const found = namesakes.filter(isIt);
  return found.length === 1 ? found[0] : undefined;
}

/** The record that a commit's author was looking at: the only one in that commit, or else the one that it added. */
function findSeenRecord(commit: BoardCommit, namesakes: readonly Namesake[]): Namesake | undefined {
  return (
    findOnly(namesakes, ({ presentIn }) => presentIn.has(commit.hash)) ??
    findOnly(namesakes, ({ origins }) => origins.includes(commit))
  );
}

/**
 * After a rebase a commit contains both records, though its author saw only one. If the same rebase also replayed the
 * commit that added one of them, that is the one.
 */
function findSeenBeforeRebase(
  history: BoardHistory,
  commit: BoardCommit,
  namesakes: readonly Namesake[],
): Namesake | undefined {
  const { author, authoredAt, committer, committedAt } = commit;
  const earlierOrigins = namesakes
    .flatMap(({ origins }) => origins)
    .filter((origin) => history.findDescendants([origin]).has(commit.hash));
  const firstWithAll = earlierOrigins.find(({ hash }) => namesakes.every(({ presentIn }) => presentIn.has(hash)));
  if (!firstWithAll || authoredAt >= firstWithAll.committedAt) return undefined;
  const isSameRebase =
    author === firstWithAll.author &&
    committer === firstWithAll.committer &&
    committedAt - firstWithAll.committedAt <= ONE_REBASE_SECONDS;
  return isSameRebase ? findSeenRecord(firstWithAll, namesakes) : undefined;
}

/**
 * Which of the records that share an id a mention refers to. Empty if nothing shows which, and several if two branches
 * each wrote the same mention for their own record.
 */
export function traceMeaning(
  history: BoardHistory,
  source: Source,
  mention: Mention,
  namesakes: readonly Namesake[],
): Namesake[] {
  // A file name or an evidence mark identifies one record. Otherwise a record that names its own id means itself.
  const written = mention.id + mention.suffix;
  const named =
    findOnly(namesakes, ({ source: { record } }) =>
      [basename(record.file), evidenceMark(record), formerEvidenceMark(record)].includes(written),
    ) ?? findOnly(namesakes, (namesake) => namesake.source === source);
  if (named) return [named];
  const meant = history
    .findOrigins(mention.key, history.listVersions(source))
    .flatMap((commit) => findSeenRecord(commit, namesakes) ?? findSeenBeforeRebase(history, commit, namesakes) ?? []);
  if (meant.length > 0) return namesakes.filter((namesake) => meant.includes(namesake));
  const marks = source.record.type === 'hypothesis' ? source.record.evidence_digests : [];
  const cited = findOnly(namesakes, (namesake) => marks.includes(evidenceMark(namesake.source.record)));
  return cited ? [cited] : [];
}
