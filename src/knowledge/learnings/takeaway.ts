import { sha256 } from '../../common/digest.ts';
import type { Learning } from '../../records/record.ts';

export function takeawayDigest(takeaway: string): string {
  return sha256(takeaway, 8);
}

/** False once a person has reworded the takeaway that curation wrote. */
export function hasGeneratedTakeaway({ takeaway_digest, content }: Learning): boolean {
  return takeaway_digest === takeawayDigest(content.takeaway);
}
