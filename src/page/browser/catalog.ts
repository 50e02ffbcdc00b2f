import { indexBy } from '../../common/collections.ts';
import { compareText } from '../../common/text.ts';
import { compareIds, isCommitHash, normalizeId } from '../../records/ids.ts';
import type {
  PageBoard,
  PageCluster,
  PageData,
  PageHistory,
  PageLink,
  PageRecord,
  PageTrouble,
  Shelf,
} from '../model.ts';

/** The page's data, indexed for the questions that the page asks of it. */
export interface Catalog extends Omit<PageBoard, keyof Shelf> {
  history: PageHistory;
  shelves: Shelf[];
  /** Those of every shelf. */
  records: PageRecord[];
  entries: PageRecord[];
  byKey: Map<string, PageRecord>;
  linksOf: Map<string, PageLink[]>;
  clustersOf: Map<string, PageCluster[]>;
  troubleOf: Map<string, PageTrouble[]>;
  /** The domains of the best-ranked clusters come first, because only the first few get a colour. */
  domains: string[];
  colours: Map<string | undefined, string>;
  /** By its key, by its id as people type it, or by a commit's hash of any length. */
  find: (name: string) => PageRecord | undefined;
  recordsAt: (keys: readonly string[]) => PageRecord[];
  linkedTo: (record: PageRecord) => PageRecord[];
}

const DOMAIN_COLOURS = 10;

export function keysIn({ pattern, members, hypotheses, learnings }: PageCluster): string[] {
  return [...(pattern ? [pattern] : []), ...members, ...hypotheses, ...learnings];
}

function rankDomains({ clusters, records }: PageBoard): string[] {
  const leading = new Set(clusters.slice(0, 12).flatMap(({ members }) => members));
  return [...indexBy(records, ({ domain }) => (domain ? [domain] : []))]
    .map(([name, held]) => ({ name, all: held.length, led: held.filter(({ key }) => leading.has(key)).length }))
    .sort((a, b) => b.led - a.led || b.all - a.all || compareText(a.name, b.name))
    .map(({ name }) => name);
}

function linkCommits(records: readonly PageRecord[], find: Catalog['find']): PageLink[] {
  return records.flatMap(({ key, id, commits = [] }) =>
    commits.flatMap((hash) => {
      const commit = find(hash);
      return commit ? { from: key, to: commit.key, why: `${id} lists the commit ${commit.id}` } : [];
    }),
  );
}

export function buildCatalog({ board, history, notes }: PageData): Catalog {
  const shelves = [board, history, ...(notes ? [notes] : [])];
  const records = shelves.flatMap((shelf) => shelf.records);
  const byKey = new Map(records.map((record) => [record.key, record]));
  const commitsById = indexBy(history.records, ({ id }) => [id]);
  const findCommit = (hash: string): PageRecord | undefined =>
    commitsById.get(hash.slice(0, 7))?.find(({ key }) => key.startsWith(hash.slice(0, key.length)));
  const find: Catalog['find'] = (name) =>
    byKey.get(name) ?? (isCommitHash(name) ? findCommit(name.toLowerCase()) : byKey.get(normalizeId(name)));
  const recordsAt: Catalog['recordsAt'] = (keys) => keys.flatMap((key) => byKey.get(key) ?? []);
  const linksOf = indexBy([...board.links, ...linkCommits(records, find)], ({ from, to }) => [from, to]);
  const domains = rankDomains(board);
  return {
    ...board,
    ...{ history, shelves, records, byKey, linksOf, domains, find, recordsAt },
    entries: board.records.filter(({ lane }) => lane),
    clustersOf: indexBy(board.clusters, keysIn),
    troubleOf: indexBy(history.trouble, ({ commits }) => commits),
    colours: new Map(domains.slice(0, DOMAIN_COLOURS).map((name, index) => [name, `var(--domain-${index})`])),
    linkedTo: ({ key }) => recordsAt((linksOf.get(key) ?? []).map(({ from, to }) => (from === key ? to : from))),
  };
}

export function getColour({ colours }: Catalog, domain: string | undefined): string {
  return colours.get(domain) ?? 'var(--domain-other)';
}

/** Commits and the inbox's notes are not. */
export function isOnBoard({ type }: PageRecord): boolean {
  return !['commit', 'finding', 'fix'].includes(type);
}

export function isClosed({ state }: PageRecord): boolean {
  return ['resolved', 'not_planned', 'duplicate', 'rejected', 'split', 'merged', 'retired'].includes(state);
}

export function newestFirst(a: PageRecord, b: PageRecord): number {
  return compareText(b.discovered ?? '', a.discovered ?? '') || (a.lane && b.lane ? compareIds(b.id, a.id) : 0);
}

/** The records in `preferred` come first, and each half has its newest first. */
export function sortPreferring(records: PageRecord[], preferred: Set<PageRecord>): PageRecord[] {
  return records.toSorted((a, b) => Number(preferred.has(b)) - Number(preferred.has(a)) || newestFirst(a, b));
}
