import { findFileNames } from '../../common/paths-in-text.ts';
import type { Finding } from '../../records/finding.ts';
import type { Board } from '../../store/board.ts';
import type { Checkout } from '../../store/checkout.ts';
import { indexFindings } from '../unreviewed.ts';
import type { Fix } from './fix.ts';
import { findFixesBy } from './fix-lookups.ts';
import { measureOverlap, SAME_DEFECT } from './resemblance.ts';

/**
 * A later fix that edits a finding's file and describes its defect. That is only a likeness, so the finding is kept
 * until someone decides.
 */
export function findMendingFix(checkout: Checkout, { title, evidence, files, capturedAt }: Finding): Fix | undefined {
  const text = evidence || title;
  const defect = findFileNames(text).reduce((rest, path) => rest.replaceAll(path, ' '), text);
  return [...findFixesBy('edit', checkout, files.slice(0, 1)).values()].findLast(
    ({ startedAt, failure, symptom, cause }) =>
      !failure &&
      Date.parse(startedAt) >= Date.parse(capturedAt) &&
      measureOverlap(defect, [symptom, cause].join(' ')) >= SAME_DEFECT,
  );
}

export function isMendedFinding(board: Board, id: string): boolean {
  const waiting = [...indexFindings(board).notes.values()].find(({ finding }) => finding.id === id);
  return waiting !== undefined && findMendingFix(board.ref.checkout, waiting.finding) !== undefined;
}
