import { identitiesOf, isRegistered, labelOf, patternsNamedIn } from '../memory/patterns.ts';
import { rank } from '../memory/ranking/rank.ts';
import { recordSource, recordsByKey } from '../memory/record-index.ts';
import { memoize } from '../records/collections.ts';
import { type Entry, isEntry, stateOf } from '../records/record.ts';
import { clip, oneLine } from '../records/text.ts';
import type { Board } from '../store/board.ts';

export interface Report {
  type: string;
  title: string;
  affects?: string;
}

/** Equal for two reports of the very same thing. */
export function sameThingKey({ type, title, affects }: Report): string {
  return `${type}\0${oneLine(title).normalize('NFKC').toLowerCase()}\0${affects ?? ''}`;
}

const keyOfEntry = memoize((entry: Entry) => sameThingKey(entry));

/** The entries with the same type, title and main path. */
export function sameThings(board: Board, report: Report): Entry[] {
  const key = sameThingKey(report);
  return board.entries.filter((entry) => entry.affects === report.affects && keyOfEntry(entry) === key);
}

export interface Suggestions {
  duplicates: { id: string; title: string; status: string; why: string }[];
  /** A label that no pattern owns has no id. */
  patterns: { id?: string; label: string; why: string }[];
}

const MOST_SUGGESTIONS = 3;

/** Entries and patterns that a new report may belong with. Wording only ever suggests: someone must assign. */
export function suggestionsFor(
  board: Board,
  report: { title: string; evidence: string; files: string[] },
): Suggestions {
  const hits = rank(
    [recordSource(board).corpus],
    { text: report.title, files: report.files },
    { limit: MOST_SUGGESTIONS },
  );
  const alike = hits.flatMap(({ key, strong, why }) => {
    const record = recordsByKey(board).get(key);
    return strong && record && isEntry(record) ? [{ entry: record, why }] : [];
  });
  const patterns = new Map<string, string>();
  for (const { entry } of alike)
    for (const identity of identitiesOf(board, entry)) patterns.set(identity, `it resembles ${entry.id}`);
  for (const [identity, name] of patternsNamedIn(board, `${report.title}\n${report.evidence}`))
    patterns.set(identity, `it mentions "${name}"`);
  return {
    duplicates: alike.map(({ entry, why }) => ({
      id: entry.id,
      title: clip(entry.title, 120),
      status: stateOf(entry),
      why,
    })),
    patterns: [...patterns].slice(0, MOST_SUGGESTIONS).map(([identity, why]) => ({
      id: isRegistered(identity) ? identity : undefined,
      label: labelOf(board, identity),
      why,
    })),
  };
}
