import { indexBy, unique } from '../../common/collections.ts';
import { isUnder, listScopes } from '../../common/paths.ts';
import { loadAftermath } from '../../history/history.ts';
import { distancesFrom } from '../../knowledge/clusters/clusters.ts';
import { patternsNamedIn, resolveIdentities } from '../../knowledge/patterns/identity.ts';
import { type Entry, listPaths } from '../../records/record.ts';
import type { Board } from '../../store/board.ts';
import { clusterIndex, conclusionIndex, type Memory } from './memories.ts';

export interface RecallQuery {
  task: string;
  paths: readonly string[];
  entries: readonly Entry[];
  /** Leaves clusters out. */
  conclusionsOnly?: boolean;
  /**
   * Set when the paths come from git or a tool. Otherwise one may be partial, and matches anywhere in a longer path.
   */
  exactPaths?: boolean;
}

export type Component =
  'canonical_pattern' | 'affected_path' | 'graph_proximity' | 'intent_overlap' | 'outcome_relevance';

export type SignalName =
  | 'explicit-pattern'
  | 'entry-pattern'
  | 'learning-applies-to'
  | 'affected-path'
  | 'graph-distance'
  | 'intent'
  | 'outcome';

/** One reason why a memory matched. */
interface Signal {
  name: SignalName;
  points: number;
  items: string[];
  /** For items that read `asked~known`, the known paths alone: a path may hold a tilde itself. */
  paths?: string[];
}

export type Signals = Partial<Record<Component, Signal>>;

export const MOST_ITEMS = 5;

/** The distance of an entry that matches by path: closer than one hop in the graph. */
const SAME_FILE = 0.5;
const SAME_FOLDER = 0.75;

const PROXIMITY_POINTS = [20, 12, 6];

/** The memories that a pattern, a path or the graph ties to the query. `reached` gains each entry met on the way. */
export function structuralSignals(board: Board, query: RecallQuery, reached: Map<Entry, number>): Map<Memory, Signals> {
  const found = new Map<Memory, Signals>();
  // Each component counts once: the first signal to match it wins, and gathers its own further items.
  const note = (
    memory: Memory,
    component: Component,
    name: SignalName,
    points: number,
    item: string,
    path?: string,
  ): void => {
    const signals = found.get(memory) ?? {};
    found.set(memory, signals);
    signals[component] ??= { name, points, items: [] };
    const signal = signals[component];
    if (signal.name !== name || signal.items.length === MOST_ITEMS || signal.items.includes(item)) return;
    signal.items.push(item);
    if (path !== undefined) signal.paths = [...(signal.paths ?? []), path];
  };
  const named = query.task ? [...patternsNamedIn(board, query.task).keys()] : [];
  const ofEntries = unique(query.entries.flatMap((entry) => resolveIdentities(board, entry)));
  const paths = loadAftermath(board.ref.checkout).withOtherNames([...query.paths, ...query.entries.flatMap(listPaths)]);
  const reach = (entry: Entry, distance: number): unknown =>
    reached.set(entry, Math.min(distance, reached.get(entry) ?? distance));
  const distances = query.entries.length > 0 ? distancesFrom(board, query.entries) : [];
  if (named.length + paths.length + query.entries.length === 0) return found;

  const pathsByScope = indexBy(paths, listScopes);
  const indexes = query.conclusionsOnly ? [conclusionIndex(board)] : [conclusionIndex(board), clusterIndex(board)];
  for (const index of indexes) {
    for (const identity of named) {
      for (const memory of index.byIdentity.get(identity) ?? [])
        note(memory, 'canonical_pattern', 'explicit-pattern', 35, identity);
    }
    for (const identity of ofEntries) {
      for (const memory of index.byIdentity.get(identity) ?? []) {
        note(memory, 'canonical_pattern', 'entry-pattern', memory.kind === 'learning' ? 30 : 25, identity);
      }
    }
    for (const { memory, scope, folded } of index.scopes) {
      const path = pathsByScope.get(folded)?.[0];
      if (path) note(memory, 'affected_path', 'learning-applies-to', 30, `${path}~${scope}`, scope);
    }
    for (const path of paths) {
      for (const [known, entries] of index.entriesAt(path)) {
        if (query.exactPaths && !isUnder(path, known) && !isUnder(known, path)) continue;
        for (const entry of entries) reach(entry, known === path ? SAME_FILE : SAME_FOLDER);
        for (const memory of entries.flatMap((entry) => index.byMember.get(entry) ?? [])) {
          note(memory, 'affected_path', 'affected-path', 30, `${path}~${known}`, known);
        }
      }
    }
    for (const [entry, hops] of distances) {
      reach(entry, hops);
      for (const memory of index.byMember.get(entry) ?? []) {
        if (!found.get(memory)?.graph_proximity)
          note(memory, 'graph_proximity', 'graph-distance', PROXIMITY_POINTS[hops] ?? 0, String(hops));
      }
    }
  }
  return found;
}
