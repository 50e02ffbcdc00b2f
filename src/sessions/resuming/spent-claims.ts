import { unique } from '../../common/collections.ts';
import type { Claim } from '../../entries/claims.ts';
import { saysResolved } from '../../entries/progress-elsewhere.ts';
import type { Checkout } from '../../store/checkout.ts';
import { openRecordReader } from '../../store/record-reader.ts';

/** Whether a claim's entry is resolved, where it was claimed or here. */
export function isSpent(checkout: Checkout, { project, entry, root: theirs }: Claim): boolean {
  return unique([theirs, checkout.root]).some((root) =>
    saysResolved(openRecordReader({ ...checkout, root }, project)(entry) ?? ''),
  );
}
