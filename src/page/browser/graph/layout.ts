import { packSiblings } from 'd3-hierarchy';
import { indexBy } from '../../../common/collections.ts';
import { compareText } from '../../../common/text.ts';
import type { PageCluster, PageLink, PageRecord } from '../../model.ts';
import { type Catalog, isOnBoard, sortPreferring } from '../catalog.ts';
import { type Curve, curveBetween, type Point } from './curves.ts';

export interface GraphNode extends Point {
  record: PageRecord;
  island: Island;
}

/** The circle of one cluster, or of the records that are in none. Entries lie inside it, and conclusions outside. */
export interface Island extends Point {
  cluster?: PageCluster;
  title: string;
  /** The radius of the drawn circle. */
  shore: number;
  /** The radius including its conclusions and title. d3's `packSiblings` requires this name. */
  r: number;
}

export interface GraphLine {
  link: PageLink;
  from: GraphNode;
  to: GraphNode;
  curve: Curve;
}

export interface Layout {
  islands: Island[];
  nodes: GraphNode[];
  lines: GraphLine[];
  /** How many of the islands' entries were left out. */
  omitted: number;
}

/** The least distance between two nodes. */
export const SPACING = 34;
const MOST_ENTRIES_OF_A_CLUSTER = 90;
const MOST_LOOSE_ENTRIES = 36;
const MOST_CONCLUSIONS = 9;
const BEND = 0.16;

const seatsOn = (radius: number): number => Math.floor((2 * Math.PI * radius) / SPACING);
const polar = (radius: number, angle: number): Point => ({ x: radius * Math.cos(angle), y: radius * Math.sin(angle) });

export function measureExtent(islands: Island[], axis: 'x' | 'y'): { middle: number; size: number } {
  const low = Math.min(...islands.map((island) => island[axis] - island.r));
  const high = Math.max(...islands.map((island) => island[axis] + island.r));
  return { middle: (low + high) / 2, size: high - low };
}

/** Places on rings, in order of angle, so that entries sorted by domain make wedges of one colour. */
function ringPlaces(count: number): { places: Point[]; radius: number } {
  const radii: number[] = [];
  let radius = count > 9 ? SPACING / 2 : SPACING * 0.6;
  let room = 0;
  while (room < count) {
    radius += SPACING;
    radii.push(radius);
    room += seatsOn(radius);
  }
  // Fill all rings equally, so that the outer one is not left with just one or two entries.
  let left = count;
  const places = radii.flatMap((ring) => {
    const size = Math.round((left * seatsOn(ring)) / room);
    left -= size;
    room -= seatsOn(ring);
    // A pair lies on a slant, which leaves room for both titles.
    return Array.from({ length: size }, (_, index) => ({
      radius: ring,
      turn: (index + (size === 2 ? 0.3 : 0.5)) / size,
    }));
  });
  places.sort((a, b) => a.turn - b.turn);
  return { places: places.map((place) => polar(place.radius, (place.turn + 0.25) * 2 * Math.PI)), radius };
}

function buildIsland(
  title: string,
  cluster: PageCluster | undefined,
  facts: PageRecord[],
  conclusions: PageRecord[],
  hub?: PageRecord,
) {
  const { places, radius } = ringPlaces(facts.length);
  const shore = radius + SPACING * 0.7;
  const orbit = shore + SPACING * 0.7;
  const island: Island = {
    cluster,
    title,
    shore,
    r: orbit + SPACING * (conclusions.length > 0 ? 0.8 : 0.4),
    x: 0,
    y: 0,
  };
  const angleApart = Math.min((2 * SPACING) / orbit, 4.4 / conclusions.length);
  const nodes: GraphNode[] = [
    ...(hub ? [{ record: hub, island, x: 0, y: 0 }] : []),
    ...facts
      .toSorted((a, b) => compareText(a.domain ?? '', b.domain ?? ''))
      .map((record, index) => ({ record, island, ...(places[index] as Point) })),
    ...conclusions.map((record, index) => ({
      record,
      island,
      ...polar(orbit, Math.PI / 2 - (index - (conclusions.length - 1) / 2) * angleApart),
    })),
  ];
  return { island, nodes };
}

/** Packs the islands with the first in the middle, turns them to lie wide, and spreads them to the window's shape. */
function arrange(islands: Island[], aspect: number): void {
  packSiblings(islands);
  const turned = (angle: number): Island[] =>
    islands.map((island) => ({
      ...island,
      ...polar(Math.hypot(island.x, island.y), Math.atan2(island.y, island.x) + angle),
    }));
  const roomFor = (trial: Island[]): number =>
    Math.max(measureExtent(trial, 'x').size / 1.4, measureExtent(trial, 'y').size);
  const best = Array.from({ length: 12 }, (_, index) => turned((-index * Math.PI) / 12)).reduce((a, b) =>
    roomFor(b) < roomFor(a) - 1 ? b : a,
  );
  const spare = (aspect * measureExtent(best, 'y').size) / measureExtent(best, 'x').size;
  const [wider, taller] = [spare, 1 / spare].map((factor) => Math.min(1.7, Math.max(1, factor))) as [number, number];
  // Mirror the layout if needed, so that the best-ranked island is at the top left.
  const side = (axis: 'x' | 'y'): number => ((best[0]?.[axis] ?? 0) > measureExtent(best, axis).middle ? -1 : 1);
  const [across, down] = [wider * side('x'), taller * side('y')];
  for (const [index, { x, y }] of best.entries())
    Object.assign(islands[index] as Island, { x: x * across, y: y * down });
}

/** A link to a pattern is straight. The others bend around the pattern, and around other lines between the same two. */
function bendApart(lines: Omit<GraphLine, 'curve'>[]): GraphLine[] {
  const byPair = indexBy(lines, ({ from, to }) => [`${from.x} ${from.y} ${to.x} ${to.y}`]);
  return [...byPair.values()].flatMap((parallel) =>
    parallel.map((line, index) => {
      const isStraight = !line.link.isConclusion && line.to.record.type === 'pattern';
      return { ...line, curve: curveBetween(line.from, line.to, isStraight ? 0 : BEND * (1 + 2 * index)) };
    }),
  );
}

/** A record that is in several clusters is drawn in each. A link stays inside an island wherever it can. */
function linksAmong(nodes: GraphNode[], links: PageLink[]): GraphLine[] {
  const copies = indexBy(nodes, ({ record }) => [record.key]);
  const between = links.flatMap((link) => {
    const [starts = [], ends = []] = [copies.get(link.from), copies.get(link.to)];
    const pairs = starts.flatMap((from) => ends.map((to) => ({ link, from, to })));
    const inside = pairs.filter(({ from, to }) => from.island === to.island);
    return inside.length > 0 ? inside : pairs.slice(0, 1);
  });
  const bridges = [...copies].flatMap(([key, [from, ...others]]) =>
    others.map((to) => ({
      link: { from: key, to: key, why: `${to.record.id} is in both of these clusters` },
      from: from as GraphNode,
      to,
    })),
  );
  return bendApart([...between, ...bridges]);
}

interface Scene {
  catalog: Catalog;
  clusters: PageCluster[];
  matching: Set<PageRecord>;
  /** The open record, which is drawn even when its island is over the limit. */
  pinned?: PageRecord;
  /** The window's width over its height. */
  aspect: number;
}

export function layOut({ catalog, clusters, matching, pinned, aspect }: Scene): Layout {
  const seen = new Set<PageRecord>();
  const take = (records: PageRecord[], most: number): PageRecord[] => {
    for (const record of records) seen.add(record);
    return sortPreferring(records, matching).filter((record, index) => index < most || record === pinned);
  };
  const built = clusters.map((cluster) =>
    buildIsland(
      `${catalog.clusters.indexOf(cluster) + 1}. ${cluster.title}`,
      cluster,
      take(catalog.recordsAt(cluster.members), MOST_ENTRIES_OF_A_CLUSTER),
      take(catalog.recordsAt([...cluster.hypotheses, ...cluster.learnings]), MOST_CONCLUSIONS),
      catalog.byKey.get(cluster.pattern ?? ''),
    ),
  );
  const loose = [...matching].filter((record) => isOnBoard(record) && !catalog.clustersOf.has(record.key));
  const isConclusion = ({ hypothesis, learning }: PageRecord): boolean => Boolean(hypothesis ?? learning);
  if (loose.length > 0) {
    const facts = loose.filter((record) => !isConclusion(record));
    const most = clusters.length > 0 ? MOST_LOOSE_ENTRIES : MOST_ENTRIES_OF_A_CLUSTER;
    built.push(
      buildIsland('In no cluster', undefined, take(facts, most), take(loose.filter(isConclusion), MOST_CONCLUSIONS)),
    );
  }

  const islands = built.map(({ island }) => island);
  arrange(islands, aspect);
  const nodes = built.flatMap(({ island, nodes }) =>
    nodes.map((node) => ({ ...node, x: node.x + island.x, y: node.y + island.y })),
  );
  const drawn = new Set(nodes.map(({ record }) => record));
  const omitted = [...seen].filter((record) => !drawn.has(record)).length;
  return { islands, nodes, lines: linksAmong(nodes, catalog.links), omitted };
}
