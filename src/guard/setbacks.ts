import { memoize } from '../common/collections.ts';
import type { Aftermath } from '../history/aftermath.ts';
import type { FileMarks } from '../history/diffs/commit-marks.ts';
import { type Commit, formatDay, type HistoryIndex } from '../history/history-index.ts';
import { isUndoingTitle, readRevert } from '../history/message.ts';
import { isSameCommit } from '../history/reverts.ts';
import type { FileEdit, Fix } from '../inbox/fixes/fix.ts';
import type { Fixes } from '../inbox/fixes/fix-store.ts';
import { invertMark, type MarkedLine } from '../reading/line-marks.ts';
import { shortHash } from '../records/ids.ts';
import { type ChangedLines, type EarlierKind, findUndoing } from './undoing.ts';

/** Earlier work that a change takes back, or an earlier failure that it repeats. */
export interface Setback {
  kind: 'undoes_fix' | 'undoes_commit' | 'repeats_reverted' | 'repeats_failed_fix';
  /** A short hash, or the id of a fix in the inbox. */
  id: string;
  title: string;
  date: string;
  /** Why the earlier change was made, or why it failed. */
  reason?: string;
  reverted_by?: string;
  files: string[];
}

/** What a change is compared with. */
export interface Past {
  index?: HistoryIndex;
  aftermath?: Aftermath;
  fixes?: Fixes;
  /** Leaves out the change's own work, and in a replay what came later. */
  skipsCommit: (commit: Commit) => boolean;
  skipsFix?: (fix: Fix) => boolean;
}

interface Match {
  setback: Setback;
  lines: MarkedLine[];
}

const MOST_REVERTS_IN_A_ROW = 8;

const findTarget = (index: HistoryIndex, { hash }: Commit): Commit | undefined =>
  index.get(index.traces.get(hash)?.undid?.[0]?.hash ?? '');

/** A revert of a revert lands the change again, and so is not one. */
export function isTakingBack(index: HistoryIndex, commit: Commit, depth = 0): boolean {
  if (!readRevert(commit) && !isUndoingTitle(commit.title)) return false;
  const target = depth < MOST_REVERTS_IN_A_ROW ? findTarget(index, commit) : undefined;
  return target ? !isTakingBack(index, target, depth + 1) : !/^(?:Reapply|Revert "Revert)\b/i.test(commit.title);
}

function classifyCommit(index: HistoryIndex, commit: Commit): EarlierKind {
  if (isTakingBack(index, commit)) return 'revert';
  return commit.isFix ? 'fix' : 'other';
}

function describeCommit(index: HistoryIndex, commit: Commit, kind: EarlierKind): Omit<Setback, 'files'> {
  const name = (named: Commit) => ({ id: shortHash(named.hash), title: named.title, date: formatDay(named) });
  if (kind !== 'revert') {
    return { kind: kind === 'fix' ? 'undoes_fix' : 'undoes_commit', ...name(commit), reason: commit.body || undefined };
  }
  const reason = (readRevert(commit)?.reason ?? commit.body) || undefined;
  return {
    kind: 'repeats_reverted',
    ...name(findTarget(index, commit) ?? commit),
    reason,
    reverted_by: shortHash(commit.hash),
  };
}

/** Some lines go back and forth, as a flag does at each release. To change them once more takes nothing back. */
function isOftenUndone(index: HistoryIndex, commit: Commit, skipsCommit: Past['skipsCommit']): boolean {
  const own = index.store.getMarks(commit);
  const inverse = new Map(own.map(({ path, marks }) => [path, marks.split(' ').map(invertMark)]));
  const size = [...inverse.values()].flat().length;
  const undoers = [...index.findMarks(inverse.keys())].filter(([hash, files]) => {
    const undone = files.flatMap(({ path, marks }) => inverse.get(path)?.filter((mark) => marks.includes(mark)) ?? []);
    const later = 2 * undone.length >= size && index.get(hash);
    return later && later.order > commit.order && !skipsCommit(later);
  });
  // One may be a copy of this very change, from another branch.
  return undoers.length > 1;
}

/** Landing a reverted change again takes its revert back, so one comparison finds both. Newest first. */
function matchCommits(change: ChangedLines, { index, aftermath, skipsCommit }: Past): Match[] {
  if (!index) return [];
  const byAnyName = new Map(change);
  for (const [path, lines] of change) {
    for (const name of aftermath?.withOtherNames([path]) ?? []) if (!byAnyName.has(name)) byAnyName.set(name, lines);
  }
  const matches: (Match & { order: number })[] = [];
  for (const [hash, marks] of index.findMarks(byAnyName.keys())) {
    // A revert has the lowest bar, so only a commit that passes it is worth parsing.
    if (!findUndoing(marks, 'revert', byAnyName)) continue;
    const commit = index.get(hash);
    if (!commit || skipsCommit(commit)) continue;
    const kind = classifyCommit(index, commit);
    const { files, lines } = findUndoing(marks, kind, byAnyName) ?? {};
    if (files && lines && !(kind === 'other' && isOftenUndone(index, commit, skipsCommit)))
      matches.push({ setback: { ...describeCommit(index, commit, kind), files }, lines, order: commit.order });
  }
  return matches.sort((a, b) => b.order - a.order);
}

function toFileMarks(edits: readonly FileEdit[], turn = (mark: string): string => mark): FileMarks[] {
  return edits
    .filter(({ marks }) => marks.length > 0)
    .map(({ path, marks }) => ({ path, size: marks.length, marks: marks.map(turn).join(' ') }));
}

/** Failed edits are inverted: to make them again is to take back their removal. */
const listAttempts = memoize((fix: Fix) => {
  const { edits, failedEdits = 0, failure, ruledOut, cause } = fix;
  const latest = edits.slice(failedEdits);
  const failed = (some: FileEdit[], reason?: string) =>
    ({ kind: 'repeats_failed_fix', marks: toFileMarks(some, invertMark), reason }) as const;
  return [
    failure
      ? failed(latest, failure.reason)
      : ({ kind: 'undoes_fix', marks: toFileMarks(latest), reason: cause } as const),
    failed(edits.slice(0, failedEdits), ruledOut.findLast((text) => text.includes('(tried, but ')) ?? ruledOut.at(-1)),
  ];
});

/** Whether the change is this very fix, which may have kept the edits of its earlier attempts. */
function isMadeBy({ edits, failedEdits, failure }: Fix, change: ChangedLines): boolean {
  return !failure && findUndoing(toFileMarks(edits.slice(failedEdits), invertMark), 'revert', change) !== undefined;
}

function matchFix(fix: Fix, change: ChangedLines): Match[] {
  const { id, title, endedAt } = fix;
  return (isMadeBy(fix, change) ? [] : listAttempts(fix)).flatMap(({ kind, marks, reason }): Match[] => {
    const { files, lines } = findUndoing(marks, kind === 'undoes_fix' ? 'fix' : 'revert', change) ?? {};
    return files && lines ? [{ setback: { kind, id, title, date: endedAt.slice(0, 10), reason, files }, lines }] : [];
  });
}

/** Each changed line is put down to one piece of earlier work: a fix in the inbox, or else the latest commit. */
export function findSetbacks(change: ChangedLines, past: Past): Setback[] {
  const fixes = [...(past.fixes?.values() ?? [])].filter(({ edits }) => edits.some(({ path }) => change.has(path)));
  const ofFixes = fixes.reverse().flatMap((fix) => (past.skipsFix?.(fix) ? [] : matchFix(fix, change)));
  // It is no setback to take back a fix that did not hold.
  const failed = fixes.flatMap(({ commits, failure, failedCommits = 0 }) =>
    failure ? commits : commits.slice(0, failedCommits),
  );
  const ofCommits = matchCommits(change, past).filter(
    ({ setback }) => setback.reverted_by || !failed.some((hash) => isSameCommit(hash, setback.id)),
  );
  const explained = new Set<MarkedLine>();
  return [...ofFixes, ...ofCommits].flatMap(({ setback, lines }) => {
    if (2 * lines.filter((line) => explained.has(line)).length >= lines.length) return [];
    for (const line of lines) explained.add(line);
    return [setback];
  });
}
