import { memoize } from '../../../common/collections.ts';
import { findDomain } from '../../../common/paths.ts';
import type { PageRecord, RecordText, Texts } from '../../model.ts';
import { type Catalog, isClosed, isOnBoard, newestFirst } from '../catalog.ts';
import type { Route } from '../route.ts';
import { foldText, readTerms } from './terms.ts';

const readHead = memoize(({ key, id, title, affects = '', type }: PageRecord) =>
  foldText(`${type === 'commit' ? key : id} ${title} ${affects}`),
);

/** What the page says about a record that its own text may not. */
const readRemarks = memoize((catalog: Catalog) =>
  memoize((record: PageRecord): string[] => {
    const { key, lane, state, hypothesis, learning, cause, ruledOut = [], failure, files = [] } = record;
    const patterns = lane || learning ? catalog.linkedTo(record).filter(({ type }) => type === 'pattern') : [];
    const remarks = [
      hypothesis?.rejection && `Ruled out: ${hypothesis.rejection.reason}`,
      learning?.retiredBecause && `Retired: ${learning.retiredBecause}`,
      cause && `Cause: ${cause}`,
      ...ruledOut.map((deadEnd) => `Ruled out: ${deadEnd}`),
      failure,
      ...patterns.map(({ title }) => `Has the pattern ${title}`),
      ...(catalog.troubleOf.get(key) ?? []).map(({ title, why }) => `Recurring trouble: ${title}. ${why}`),
      ...files.map((file) => `In ${file}`),
      isOnBoard(record) && `Status: ${state.replaceAll('_', ' ')}`,
    ];
    return remarks.flatMap((remark) => (remark ? foldText(remark) : []));
  }),
);

const readRest = memoize(({ fields, body, hunks = [] }: RecordText) =>
  [
    body.replace(/^(?:#+|>|- \[[ x]\]) /gm, ''),
    fields.map(([, value]) => value).join(' · '),
    hunks.flatMap(({ lines }) => lines.map((line) => line.slice(1))).join(' '),
  ].map(foldText),
);

/** Where a search looks besides a record's id and title, the most telling place first. */
export function listPassages(catalog: Catalog, record: PageRecord, texts: Texts | undefined): string[] {
  const text = texts?.get(record.key);
  return [...readRemarks(catalog)(record), ...(text ? readRest(text) : [])];
}

/** A pattern, hypothesis or learning has the priorities and domains of the entries that it is about. */
function listSubjects(catalog: Catalog, record: PageRecord): PageRecord[] {
  return record.lane || !isOnBoard(record) ? [record] : [record, ...catalog.linkedTo(record)];
}

function isInDomain({ domain, domains = [], files = [] }: PageRecord, wanted: string): boolean {
  return domain === wanted || domains.includes(wanted) || files.some((file) => findDomain(file) === wanted);
}

/** The records that pass every filter, and have every term of the search somewhere. */
export function findMatching(catalog: Catalog, route: Route, texts: Texts | undefined): Set<PageRecord> {
  const { q, type, status, priority, domain } = route;
  const terms = readTerms(q);
  const has = (record: PageRecord, pattern: RegExp): boolean =>
    pattern.test(readHead(record)) || listPassages(catalog, record, texts).some((passage) => pattern.test(passage));
  const passes = (record: PageRecord): boolean =>
    (!type || record.type === type) &&
    (!status || (isOnBoard(record) && isClosed(record) === (status === 'closed'))) &&
    (!priority || listSubjects(catalog, record).some((subject) => subject.priority === priority)) &&
    (!domain || listSubjects(catalog, record).some((subject) => isInDomain(subject, domain))) &&
    terms.every(({ pattern }) => has(record, pattern));
  return new Set(catalog.records.filter(passes));
}

/** The record with that id, then those that match by title, by a remark and by text. Commits come last in each. */
export function bestFirst(catalog: Catalog, matches: Iterable<PageRecord>, search: string | undefined): PageRecord[] {
  const terms = readTerms(search);
  const isIn = (texts: string[]): boolean => terms.every(({ pattern }) => texts.some((text) => pattern.test(text)));
  const rank = memoize((record: PageRecord): number => {
    const head = readHead(record);
    const tiers = [
      terms.some(({ id }) => id === record.id),
      isIn([head]),
      isIn([head, ...readRemarks(catalog)(record)]),
    ];
    return 2 * [...tiers, true].indexOf(true) + Number(record.type === 'commit');
  });
  return [...matches].sort((a, b) => rank(a) - rank(b) || newestFirst(a, b));
}
