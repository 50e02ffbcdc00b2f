import type { Corpus, Document } from './corpus.ts';

/** Makes a corpus hold exactly `items`, and says whether that changed it. */
export function syncCorpus<Item>(
  corpus: Corpus,
  items: ReadonlyMap<string, Item>,
  toDocument: (item: Item) => Omit<Document, 'key'>,
): boolean {
  const gone = [...corpus.keys()].filter((key) => !items.has(key));
  for (const key of gone) corpus.remove(key);
  const kept = corpus.size;
  if (kept < items.size)
    for (const [key, item] of items) if (!corpus.has(key)) corpus.add({ key, ...toDocument(item) });
  return gone.length > 0 || kept < items.size;
}
