import { indexBy } from '../../common/collections.ts';
import { getSlot } from '../index/posting.ts';
import { findHashes, findReferences } from '../terms/references.ts';
import type { Collection } from './collection.ts';

const SHORTEST_HASH = 7;
/** A ticket of more commits than this is a project, and names none of them. */
const MOST_HOLDERS = 5;
/** A text that names more is a pasted log or list. */
const MOST_NAMED = 8;

/** The documents that a text names by hash, pull request or ticket: by position, with that name. */
export function findNamed({ members }: Collection, text: string): Map<number, string> {
  const named = new Map<number, string>();
  const references = findReferences(text);
  const hashes = indexBy(findHashes(text), (hash) => [hash.slice(0, SHORTEST_HASH)]);
  for (const { corpus, offset } of members) {
    const { keys, lengths } = corpus.columns;
    for (const reference of references) {
      const slots = Array.from(corpus.terms.get(reference), getSlot).filter((slot) => lengths[slot] !== 0);
      const name = reference.includes('-') ? reference.slice(1).toUpperCase() : reference;
      if (slots.length <= MOST_HOLDERS) for (const slot of slots) named.set(offset + slot, name);
    }
    for (let slot = 0; hashes.size > 0 && slot < keys.length; slot++) {
      const key = keys[slot] as string;
      const hash = hashes.get(key.slice(0, SHORTEST_HASH))?.find((opening) => key.startsWith(opening));
      if (hash && lengths[slot] !== 0) named.set(offset + slot, hash.slice(0, SHORTEST_HASH));
    }
  }
  return named.size > MOST_NAMED ? new Map() : named;
}
