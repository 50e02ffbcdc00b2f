import { type Board, fingerprintRecords, sourceFingerprint } from '../../store/board.ts';
import { cacheName } from '../../store/cache.ts';
import { statePath } from '../../store/checkout.ts';
import type { Planning } from '../operation.ts';

/* Result keys by which a program can tell whether a board has changed. */

export function getCachePath({ ref }: Board): string {
  return statePath(ref.checkout, 'cache', cacheName(ref, 'records'));
}

/** Shared by the plans that rewrite GRAPH.yml. */
export const REWRITES_GRAPH: Omit<Planning<unknown, object, { graph: string; cache: string }>, 'planner'> = {
  views: ['GRAPH.yml'],
  facts: (board) => ({ source_fingerprint: sourceFingerprint(board) }),
  afterwards: async (board) => ({ graph: 'GRAPH.yml', cache: getCachePath(board) }),
};

export function hypothesisFacts(board: Board): Record<string, string> {
  return {
    graph_source_fingerprint: sourceFingerprint(board),
    hypothesis_inventory_fingerprint: fingerprintRecords(board.hypotheses),
  };
}
