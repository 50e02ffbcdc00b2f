import { BoardError } from '../common/errors.ts';
import { type Entry, isEntry, isResolved } from '../records/record.ts';
import type { Board } from '../store/board.ts';

type Cycle = [Entry, ...Entry[]];

function findOpenEntry(board: Board, id: string): Entry | undefined {
  const record = board.find(id);
  return record && isEntry(record) && !isResolved(record) ? record : undefined;
}

/** Entries that wait for each other in a ring. Each entry is visited once, so rings that overlap show as one. */
export function findBlockerCycles(board: Board): Cycle[] {
  const cycles: Cycle[] = [];
  const visited = new Set<Entry>();
  for (const start of board.entries.filter((entry) => entry.blocked_by.length > 0 && !isResolved(entry))) {
    const trail: { entry: Entry; unvisited: string[] }[] = [];
    const placeOnTrail = new Map<Entry, number>();
    const visit = (entry: Entry): void => {
      const place = placeOnTrail.get(entry);
      if (place !== undefined) {
        cycles.push([entry, ...trail.slice(place + 1).map((frame) => frame.entry)]);
        for (const frame of trail.slice(place)) placeOnTrail.delete(frame.entry);
      } else if (!visited.has(entry)) {
        visited.add(entry);
        placeOnTrail.set(entry, trail.length);
        trail.push({ entry, unvisited: [...entry.blocked_by] });
      }
    };
    visit(start);
    for (let frame = trail.at(-1); frame; frame = trail.at(-1)) {
      const id = frame.unvisited.pop();
      const blocker = id && findOpenEntry(board, id);
      if (blocker) visit(blocker);
      if (id) continue;
      placeOnTrail.delete(frame.entry);
      trail.pop();
    }
  }
  return cycles;
}

/** Throws when one of these blockers waits for the entry `id`, directly or through others. */
export function refuseCycle(board: Board, id: string, blockers: readonly string[] = []): void {
  const cameFrom = new Map(blockers.map((blocker) => [blocker, blocker]));
  for (const [reached, blocker] of cameFrom) {
    if (reached === id) throw new BoardError(`${id} cannot be blocked by ${blocker}, which itself waits for ${id}.`);
    for (const next of findOpenEntry(board, reached)?.blocked_by ?? [])
      if (!cameFrom.has(next)) cameFrom.set(next, blocker);
  }
}
