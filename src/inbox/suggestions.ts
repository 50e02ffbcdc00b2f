import { clip } from '../common/text.ts';
import { getLabel, isRegistered, patternsNamedIn, resolveIdentities } from '../knowledge/patterns/identity.ts';
import { describeState, isEntry } from '../records/record.ts';
import { rank } from '../search/rank.ts';
import { indexRecords, recordsByKey } from '../search/record-index.ts';
import type { Board } from '../store/board.ts';

export interface Suggestions {
  duplicates: { id: string; title: string; status: string; why: string }[];
  /** A label that no pattern owns has no id. */
  patterns: { id?: string; label: string; why: string }[];
}

const MOST_SUGGESTIONS = 3;

/** Entries and patterns that a new report may belong with. Similar wording is only a hint, so nothing is assigned. */
export function suggestionsFor(
  board: Board,
  report: { title: string; evidence: string; files: string[] },
): Suggestions {
  const hits = rank([indexRecords(board)], { text: report.title, files: report.files }, { limit: MOST_SUGGESTIONS });
  const alike = hits.flatMap(({ key, strong, why }) => {
    const record = recordsByKey(board).get(key);
    return strong && record && isEntry(record) ? [{ entry: record, why }] : [];
  });
  const patterns = new Map<string, string>();
  for (const { entry } of alike)
    for (const identity of resolveIdentities(board, entry)) patterns.set(identity, `it resembles ${entry.id}`);
  for (const [identity, name] of patternsNamedIn(board, `${report.title}\n${report.evidence}`))
    patterns.set(identity, `it mentions "${name}"`);
  return {
    duplicates: alike.map(({ entry, why }) => ({
      id: entry.id,
      title: clip(entry.title, 120),
      status: describeState(entry),
      why,
    })),
    patterns: [...patterns].slice(0, MOST_SUGGESTIONS).map(([identity, why]) => ({
      id: isRegistered(identity) ? identity : undefined,
      label: getLabel(board, identity),
      why,
    })),
  };
}
