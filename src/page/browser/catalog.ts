import { indexBy } from '../../common/collections.ts';
import { compareText } from '../../common/text.ts';
import type { PageBoard, PageCluster, PageLink, PageRecord } from '../model.ts';

/** The board, indexed for the questions that the page asks of it. */
export interface Catalog extends PageBoard {
  byKey: Map<string, PageRecord>;
  linksOf: Map<string, PageLink[]>;
  clustersOf: Map<string, PageCluster[]>;
  /** The domains of the best-ranked clusters come first, because only the first few get a colour. */
  domains: string[];
  colours: Map<string | undefined, string>;
  recordsAt: (keys: readonly string[]) => PageRecord[];
}

const DOMAIN_COLOURS = 10;

export function keysIn({ pattern, members, hypotheses, learnings }: PageCluster): string[] {
  return [...(pattern ? [pattern] : []), ...members, ...hypotheses, ...learnings];
}

export function buildCatalog(board: PageBoard): Catalog {
  const byKey = new Map(board.records.map((record) => [record.key, record]));
  const leading = new Set(board.clusters.slice(0, 12).flatMap(({ members }) => members));
  const domains = [...indexBy(board.records, ({ domain }) => (domain ? [domain] : []))]
    .map(([name, records]) => ({
      name,
      all: records.length,
      led: records.filter(({ key }) => leading.has(key)).length,
    }))
    .sort((a, b) => b.led - a.led || b.all - a.all || compareText(a.name, b.name))
    .map(({ name }) => name);
  return {
    ...board,
    byKey,
    domains,
    linksOf: indexBy(board.links, ({ from, to }) => [from, to]),
    clustersOf: indexBy(board.clusters, keysIn),
    colours: new Map(domains.slice(0, DOMAIN_COLOURS).map((name, index) => [name, `var(--domain-${index})`])),
    recordsAt: (keys) => keys.flatMap((key) => byKey.get(key) ?? []),
  };
}

export function getColour({ colours }: Catalog, domain: string | undefined): string {
  return colours.get(domain) ?? 'var(--domain-other)';
}

export function isClosed({ state }: PageRecord): boolean {
  return ['resolved', 'not_planned', 'duplicate', 'rejected', 'split', 'merged', 'retired'].includes(state);
}

/** The records in `preferred` come first, and each half has its newest first. */
export function sortPreferring(records: PageRecord[], preferred: Set<PageRecord>): PageRecord[] {
  return records.toSorted(
    (a, b) =>
      Number(preferred.has(b)) - Number(preferred.has(a)) || compareText(b.discovered ?? '', a.discovered ?? ''),
  );
}
