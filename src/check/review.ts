import { indexBy, unique } from '../common/collections.ts';
import { clip, compareText } from '../common/text.ts';
import { findRejection } from '../knowledge/hypotheses/hypotheses.ts';
import { entriesByIdentity, getLabel, type Identity, patternsNamedIn } from '../knowledge/patterns/identity.ts';
import { matchMemories } from '../recall/memories/match.ts';
import { conclusionIndex, type Memory } from '../recall/memories/memories.ts';
import { listIds } from '../records/ids.ts';
import { isBreakage } from '../records/kinds.ts';
import { type Entry, listPaths } from '../records/record.ts';
import type { Board } from '../store/board.ts';
import { repoPath } from '../store/boards.ts';
import type { BranchCommit } from './change.ts';
import type { Footprint } from './footprint.ts';
import { findRestatedRejections } from './restated.ts';

/** A cause or learning, and what ties the change to it. */
export interface Reminder extends Pick<Memory, 'id' | 'status' | 'title'> {
  project: string;
  summary: string;
  /** The entries that it cites. */
  earlier: string[];
  source: string;
  files: string[];
  patterns: string[];
  commits: string[];
  disproof?: { reason: string; evidence: string[] };
}

/** A pattern that the change touches in some places and not in others. */
export interface Spread {
  project: string;
  pattern: string;
  touched: string[];
  untouched: { file: string; entries: string[] }[];
}

export interface Review {
  rejected: Reminder[];
  confirmed: Reminder[];
  learnings: Reminder[];
  left_alone: Spread[];
}

const SUMMARY_LENGTH = 2000;

function describeSpread(
  board: Board,
  pattern: string,
  entries: readonly Entry[],
  { touched, exists }: Footprint,
): Spread {
  const byPath = indexBy(entries.filter(isBreakage), listPaths);
  return {
    project: board.project,
    pattern,
    touched: unique([...byPath.keys()].flatMap(touched)).sort(compareText),
    untouched: [...byPath]
      .filter(([file]) => touched(file).length === 0 && exists(file))
      .map(([file, struck]) => ({ file, entries: listIds(struck) }))
      .sort((a, b) => b.entries.length - a.entries.length || compareText(a.file, b.file)),
  };
}

/** What one board remembers about these files and commit messages. */
export function reviewChange(board: Board, footprint: Footprint, commits: readonly BranchCommit[]): Review {
  const { files, touched } = footprint;
  const members = entriesByIdentity(board);
  const isTouched = (entry: Entry): boolean => listPaths(entry).some((path) => touched(path).length > 0);
  const identities = new Set<Identity>([
    ...[...members].filter(([, entries]) => entries.some(isTouched)).map(([identity]) => identity),
    ...patternsNamedIn(board, commits.map(({ message }) => message).join('\n')).keys(),
  ]);
  const label = (identity: Identity): string => getLabel(board, identity);
  const restated = findRestatedRejections(board, commits);
  const task = [...identities].map(label).join('\n');
  const recalled = matchMemories(board, { task, paths: files, entries: [], conclusionsOnly: true, exactPaths: true });
  // A rejected cause that a commit message repeats comes first, and counts even if no changed file matches it.
  const repeated = conclusionIndex(board).memories.filter(
    ({ record }) => record?.type === 'hypothesis' && restated.has(record),
  );
  const matches = unique([...repeated, ...recalled.map(({ memory }) => memory)]);

  // Recall's description is not reused: it needs the whole graph to find stale hypotheses, a third of a check's time.
  const remind = (memory: Memory): Reminder => {
    const { id, status, title, record, members: cited, identities: own } = memory;
    const hypothesis = record?.type === 'hypothesis' ? record : undefined;
    const rejection = hypothesis && findRejection(hypothesis);
    const scopes = [...cited.flatMap(listPaths), ...(record?.type === 'learning' ? record.applies_to : [])];
    return {
      project: board.project,
      id,
      status,
      title,
      summary: clip(memory.summary(), SUMMARY_LENGTH),
      earlier: listIds(cited),
      source: repoPath(board.ref, record?.file ?? ''),
      files: unique(scopes.flatMap(touched)).sort(compareText),
      patterns: own.filter((identity) => identities.has(identity)).map(label),
      commits: (hypothesis && restated.get(hypothesis)) ?? [],
      disproof: rejection && { reason: rejection.reason, evidence: rejection.evidence },
    };
  };
  // Recall matches paths loosely, so keep only matches with a changed file, a pattern or a commit to show.
  const reminders = (isWanted: (memory: Memory) => boolean): Reminder[] =>
    matches
      .filter(isWanted)
      .map(remind)
      .filter((reminder) => reminder.files.length + reminder.patterns.length + reminder.commits.length > 0);
  const isConfirmed = ({ kind, status }: Memory): boolean => kind === 'hypothesis' && status === 'confirmed';
  const causesWithoutPattern = matches.filter(
    (memory) => isConfirmed(memory) && memory.identities.length === 0 && memory.members.some(isTouched),
  );
  return {
    rejected: reminders(({ kind }) => kind === 'negative_memory'),
    confirmed: reminders(isConfirmed),
    learnings: reminders(({ kind }) => kind === 'learning'),
    left_alone: [
      ...[...identities].map((identity) =>
        describeSpread(board, label(identity), members.get(identity) ?? [], footprint),
      ),
      ...causesWithoutPattern.map((memory) => describeSpread(board, memory.title, memory.members, footprint)),
    ]
      .filter(({ untouched }) => untouched.length > 0)
      .sort((a, b) => b.touched.length - a.touched.length || compareText(a.pattern, b.pattern)),
  };
}
