import type { Evidence } from './scoring/evidence.ts';

/** The document whose evidence is judged, and its place among the others. */
interface DocumentPlace {
  /** The prior surprise of the whole title. */
  titleSurprise: number;
  newerDocuments: number;
  documents: number;
}

/** A match on two short words, such as "run" and "test", stays under this even if they are rare in the corpus. */
const LEAST_SPECIFICITY = 5.5;
const QUOTE_ON_SMALL_BOARD = 12;
const QUOTE_IN_LONG_HISTORY = 20;
/** At this many documents, the threshold for a quote is halfway between the two above. */
const HALF_GROWN = 100;
const MOST_NEWER_COUNTED = 1000;
const THRESHOLD = 4.58;

/** Whether a match is close enough to show unasked. The weights are those of a logistic regression. */
export function isStrong(evidence: Evidence, { titleSurprise, newerDocuments, documents }: DocumentPlace): boolean {
  if (evidence.specificity < LEAST_SPECIFICITY) return false;
  const growth = documents / (documents + HALF_GROWN);
  // A quoted line is enough, however long the log around it.
  if (evidence.unbroken >= (1 - growth) * QUOTE_ON_SMALL_BOARD + growth * QUOTE_IN_LONG_HISTORY) return true;
  const wording =
    1.6 * Math.log1p(evidence.passage) +
    1.2 * Math.log1p(evidence.shared) +
    0.8 * Math.log1p(evidence.corroboration) +
    1.05 * (evidence.inTitle / Math.max(1, titleSurprise)) -
    1.05 * Math.log1p(evidence.asked);
  // In a long history something old resembles almost any task. On a small board age hardly counts.
  const freshness = growth * (1.6 - 0.64 * Math.log1p(Math.min(newerDocuments, MOST_NEWER_COUNTED)));
  return wording + freshness > THRESHOLD;
}
