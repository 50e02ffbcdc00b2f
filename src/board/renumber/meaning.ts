import { basename } from 'node:path';
import { evidenceMark, formerEvidenceMark } from '../../memory/hypotheses.ts';
import { unique } from '../../records/collections.ts';
import { compareText } from '../../records/ids.ts';
import type { Commit, History } from './history.ts';
import type { Mention } from './mentions.ts';
import type { Source } from './sources.ts';

/** One of the records that share an id. */
export interface Holder {
  source: Source;
  /** The commits that added it: more than one after a rebase. */
  origins: Commit[];
  /** The hashes of the commits that have it. */
  presentIn: Set<string>;
}

/** A rebase without conflicts stamps all its commits within this time. */
const ONE_REBASE_SECONDS = 5;

export function versionsOf(history: History, { record, side }: Source): string[] {
  return side ? [side] : history.versionsOf(record.file);
}

/** Oldest first, by facts that a rebase keeps and that are the same in every clone. */
export function holdersOf(history: History, sharing: readonly Source[]): Holder[] {
  const addedAt = ({ origins }: Holder): number => Math.min(...origins.map(({ authoredAt }) => authoredAt));
  const nameOf = ({ source }: Holder): string => `${source.record.file} ${source.side}`;
  return sharing
    .map((source) => {
      const origins = history.originsOf(`${source.record.id} id`, versionsOf(history, source));
      return { source, origins, presentIn: history.since(origins) };
    })
    .sort((a, b) => addedAt(a) - addedAt(b) || compareText(nameOf(a), nameOf(b)));
}

function only(holders: readonly Holder[], isIt: (holder: Holder) => boolean): Holder | undefined {
  const found = holders.filter(isIt);
  return found.length === 1 ? found[0] : undefined;
}

/** The record that a commit's author had: the only one there, or the one that came with the commit. */
function seenIn(commit: Commit, holders: readonly Holder[]): Holder | undefined {
  return (
    only(holders, ({ presentIn }) => presentIn.has(commit.hash)) ??
    only(holders, ({ origins }) => origins.includes(commit))
  );
}

/** A rebased commit has both records, although its author had one. */
function seenBeforeRebase(history: History, commit: Commit, holders: readonly Holder[]): Holder | undefined {
  const { author, authoredAt, committer, committedAt } = commit;
  const seen = unique(history.copiesOf(commit).flatMap((original) => seenIn(original, holders) ?? []));
  if (seen.length > 0) return seen.length === 1 ? seen[0] : undefined;

  // Only the clone that rebased has the originals. Elsewhere the dates show a commit written before the two met.
  const arrivals = holders
    .flatMap(({ origins }) => origins)
    .filter((origin) => history.since([origin]).has(commit.hash));
  const meeting = arrivals.find(({ hash }) => holders.every(({ presentIn }) => presentIn.has(hash)));
  if (!meeting || authoredAt >= meeting.committedAt) return undefined;
  const isSameRebase =
    author === meeting.author &&
    committer === meeting.committer &&
    committedAt - meeting.committedAt <= ONE_REBASE_SECONDS;
  if (isSameRebase) return seenIn(meeting, holders);
  return only(holders, ({ origins }) => origins.some((origin) => origin.author === author));
}

/** The records that a mention meant: none when nothing tells, and several when each side wrote it for its own. */
export function meaningOf(history: History, source: Source, mention: Mention, holders: readonly Holder[]): Holder[] {
  const written = mention.id + mention.suffix;
  const named =
    only(holders, ({ source: { record } }) =>
      [basename(record.file), evidenceMark(record), formerEvidenceMark(record)].includes(written),
    ) ?? only(holders, (holder) => holder.source === source);
  if (named) return [named];
  const meant = history
    .originsOf(mention.key, versionsOf(history, source))
    .flatMap((commit) => seenIn(commit, holders) ?? seenBeforeRebase(history, commit, holders) ?? []);
  if (meant.length > 0) return holders.filter((holder) => meant.includes(holder));
  const marks = source.record.type === 'hypothesis' ? source.record.evidence_digests : [];
  const cited = only(holders, (holder) => marks.includes(evidenceMark(holder.source.record)));
  return cited ? [cited] : [];
}
