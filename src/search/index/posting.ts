/**
 * A posting is one integer that says where a document holds a term. The document's slot is above the low byte, which
 * counts the term in each field. A list of postings ascends by slot.
 */
export interface Field {
  one: number;
  mask: number;
}

export const TITLE: Field = { one: 0b0100_0000, mask: 0b1100_0000 };
export const PATH: Field = { one: 0b0010_0000, mask: 0b0010_0000 };
export const BODY: Field = { one: 0b0000_0001, mask: 0b0001_1111 };
export const COUNT_BITS = 8;
export const COUNTS_MASK = 0xff;

export function getSlot(posting: number): number {
  return posting >>> COUNT_BITS;
}

export function postingFor(slot: number, counts: number): number {
  return ((slot << COUNT_BITS) | (counts & COUNTS_MASK)) >>> 0;
}

export function countIn(posting: number, field: Field): number {
  return (posting & field.mask) / field.one;
}

/** Counts one more occurrence, up to what the field's bits can hold. */
export function withOccurrence(posting: number, field: Field): number {
  return (posting & field.mask) === field.mask ? posting : posting + field.one;
}

export function findPosting(postings: Uint32Array, slot: number): number | undefined {
  let low = 0;
  let high = postings.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    const posting = postings[middle] as number;
    if (getSlot(posting) === slot) return posting;
    if (getSlot(posting) < slot) low = middle + 1;
    else high = middle;
  }
  return undefined;
}
