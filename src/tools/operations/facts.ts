import { type Board, inventoryOf, sourceFingerprint } from '../../store/board.ts';
import { cacheName } from '../../store/cache.ts';
import { statePath } from '../../store/checkout.ts';
import type { Result } from '../../store/plans.ts';

/* Result keys by which a program can tell whether a board has changed. */

export function cachePathOf({ ref }: Board): string {
  return statePath(ref.checkout, 'cache', cacheName(ref, 'records'));
}

export function graphFacts(board: Board): Result {
  return { source_fingerprint: sourceFingerprint(board) };
}

export async function graphWritten(board: Board): Promise<Result> {
  return { graph: 'GRAPH.yml', cache: cachePathOf(board) };
}

export function hypothesisFacts(board: Board): Result {
  return {
    graph_source_fingerprint: sourceFingerprint(board),
    hypothesis_inventory_fingerprint: inventoryOf(board.hypotheses),
  };
}
