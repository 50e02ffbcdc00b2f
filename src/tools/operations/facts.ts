import { type Board, fingerprintRecords, sourceFingerprint } from '../../store/board.ts';
import { cacheName } from '../../store/cache.ts';
import { statePath } from '../../store/checkout.ts';

/* Result keys by which a program can tell whether a board has changed. */

export function getCachePath({ ref }: Board): string {
  return statePath(ref.checkout, 'cache', cacheName(ref, 'records'));
}

export function graphFacts(board: Board): Record<string, string> {
  return { source_fingerprint: sourceFingerprint(board) };
}

export async function graphWritten(board: Board): Promise<{ graph: string; cache: string }> {
  return { graph: 'GRAPH.yml', cache: getCachePath(board) };
}

export function hypothesisFacts(board: Board): Record<string, string> {
  return {
    graph_source_fingerprint: sourceFingerprint(board),
    hypothesis_inventory_fingerprint: fingerprintRecords(board.hypotheses),
  };
}
