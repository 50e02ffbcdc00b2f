import { memoize } from '../../common/collections.ts';
import type { PageRecord, RecordText } from '../model.ts';
import { isClosed, sortPreferring } from './catalog.ts';
import { FILTERS, type Route } from './route.ts';

export type Texts = Map<string, RecordText>;

const fold = (text: string): string => text.normalize('NFKC').toLowerCase();
const readHead = memoize(({ id, title, affects }: PageRecord) => fold(`${id} ${title} ${affects ?? ''}`));
const readRest = memoize(({ fields, body }: RecordText) =>
  fold(`${fields.map(([, value]) => value).join(' ')} ${body}`),
);

export function isFiltered(route: Route): boolean {
  return FILTERS.some((filter) => route[filter]?.trim());
}

/** Whether a record passes every filter, and has every word of the search somewhere. */
export function matcherFor(
  { q, type, status, priority, domain }: Route,
  texts?: Texts,
): (record: PageRecord) => boolean {
  const words = fold(q ?? '').match(/\S+/g) ?? [];
  const has = (record: PageRecord, word: string): boolean => {
    const text = texts?.get(record.key);
    return readHead(record).includes(word) || (text !== undefined && readRest(text).includes(word));
  };
  return (record) =>
    (!type || record.type === type) &&
    (!status || isClosed(record) === (status === 'closed')) &&
    (!priority || record.priority === priority) &&
    (!domain || record.domain === domain) &&
    words.every((word) => has(record, word));
}

/** Those that match by id, title or path come before those that match only in their text. */
export function bestFirst(matches: PageRecord[], { q }: Route): PageRecord[] {
  return sortPreferring(matches, new Set(matches.filter(matcherFor({ q }))));
}
