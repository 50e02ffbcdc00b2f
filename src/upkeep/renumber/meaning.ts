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
  /** The hashes of the commits that have it. */
  presentIn: Set<string>;
}

/** A rebase without conflicts stamps all its commits within this time. */
const ONE_REBASE_SECONDS = 5;

export function listVersions(history: BoardHistory, { record, side }: Source): string[] {
  return side ? [side] : history.listVersions(record.file);
}

/** Oldest first, by facts that a rebase keeps and that are the same in every clone. */
export function orderByAge(history: BoardHistory, sharing: readonly Source[]): Namesake[] {
  const addedAt = ({ origins }: Namesake): number => Math.min(...origins.map(({ authoredAt }) => authoredAt));
  const getSortName = ({ source }: Namesake): string => `${source.record.file} ${source.side}`;
  return sharing
    .map((source) => {
      const origins = history.findOrigins(`${source.record.id} id`, listVersions(history, source));
      return { source, origins, presentIn: history.since(origins) };
    })
    .sort((a, b) => addedAt(a) - addedAt(b) || compareText(getSortName(a), getSortName(b)));
}

function only(holders: readonly Namesake[], isIt: (holder: Namesake) => boolean): Namesake | undefined {
  const found = holders.filter(isIt);
  return found.length === 1 ? found[0] : undefined;
}

/** The record that a commit's author had: the only one there, or the one that came with the commit. */
function seenIn(commit: BoardCommit, holders: readonly Namesake[]): Namesake | undefined {
  return (
    only(holders, ({ presentIn }) => presentIn.has(commit.hash)) ??
    only(holders, ({ origins }) => origins.includes(commit))
  );
}

/** A rebased commit has both records. If it was rebased together with one of them, its author had that one. */
function seenBeforeRebase(
  history: BoardHistory,
  commit: BoardCommit,
  holders: readonly Namesake[],
): Namesake | undefined {
  const { author, authoredAt, committer, committedAt } = commit;
  const arrivals = holders
    .flatMap(({ origins }) => origins)
    .filter((origin) => history.since([origin]).has(commit.hash));
  const meeting = arrivals.find(({ hash }) => holders.every(({ presentIn }) => presentIn.has(hash)));
  if (!meeting || authoredAt >= meeting.committedAt) return undefined;
  const isSameRebase =
    author === meeting.author &&
    committer === meeting.committer &&
    committedAt - meeting.committedAt <= ONE_REBASE_SECONDS;
  return isSameRebase ? seenIn(meeting, holders) : undefined;
}

/** The records that a mention meant: none when nothing tells, and several when each side wrote it for its own. */
export function traceMeaning(
  history: BoardHistory,
  source: Source,
  mention: Mention,
  holders: readonly Namesake[],
): Namesake[] {
  const written = mention.id + mention.suffix;
  const named =
    only(holders, ({ source: { record } }) =>
      [basename(record.file), evidenceMark(record), formerEvidenceMark(record)].includes(written),
    ) ?? only(holders, (holder) => holder.source === source);
  if (named) return [named];
  const meant = history
    .findOrigins(mention.key, listVersions(history, source))
    .flatMap((commit) => seenIn(commit, holders) ?? seenBeforeRebase(history, commit, holders) ?? []);
  if (meant.length > 0) return holders.filter((holder) => meant.includes(holder));
  const marks = source.record.type === 'hypothesis' ? source.record.evidence_digests : [];
  const cited = only(holders, (holder) => marks.includes(evidenceMark(holder.source.record)));
  return cited ? [cited] : [];
}
