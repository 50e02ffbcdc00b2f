import { memoizeByText } from '../../common/collections.ts';
import { getFamily, listFolders, pathsMeantBy, pathsNamedIn } from '../terms/paths.ts';
import { rarity } from '../terms/specificity.ts';
import type { Candidate, Collection } from './collection.ts';

/** Each path that a query is about, with how sure that is, from 0 to 1. */
export type QueryPaths = Map<string, number>;

/** By position: the share of the query's paths that a document has, weighted by rarity, and how many they are. */
export interface Overlap {
  shares: Float64Array;
  counts: Uint32Array;
}

export interface FileMatch {
  exact: Overlap;
  /** Other files of the same family: the test of a source, or its header. */
  related: Overlap;
  /** The paths that count as exact. */
  paths: Set<string>;
}

const NAMED_IN_TEXT = 0.5;
const FOLDER_SHARE = 0.25;
/** A name that fits more files than this, such as `index.ts`, names none. */
const MOST_MEANINGS = 8;
/** A change to more files than this says little about any one of them. */
export const WIDEST_CHANGE = 32;

/** The given files, and the known files that the text names. */
export function queryPaths(collection: Collection, text: string, files: readonly string[]): QueryPaths {
  const paths: QueryPaths = new Map(files.map((file) => [file, 1]));
  const familyPaths = memoizeByText((family) => pathsInFamily(collection, family));
  for (const named of pathsNamedIn(text)) {
    const meant = pathsMeantBy(named, familyPaths(getFamily(named)));
    if (meant.length > MOST_MEANINGS) continue;
    for (const path of meant) paths.set(path, Math.max(paths.get(path) ?? 0, NAMED_IN_TEXT / meant.length));
  }
  return paths;
}

export function matchFiles(collection: Collection, paths: QueryPaths): FileMatch {
  const exact = noOverlap(collection);
  const related = noOverlap(collection);
  const matched = new Set<string>();
  const holders = memoizeByText((path) => findHolders(collection, path));
  const familyHolders = memoizeByText((family) => [...new Set(pathsInFamily(collection, family).flatMap(holders))]);
  let total = 0;
  for (const [path, certainty] of paths) total += certainty * relativeRarity(collection, holders(path).length);
  const credit = (overlap: Overlap, positions: readonly number[], share: number): void => {
    for (const position of positions) {
      (overlap.shares[position] as number) += share / total;
      (overlap.counts[position] as number)++;
    }
  };
  for (const [path, certainty] of paths) {
    const share = certainty * relativeRarity(collection, holders(path).length);
    credit(exact, holders(path), share);
    matched.add(path);
    // An entry can name a whole folder as what it affects.
    for (const folder of listFolders(path)) {
      credit(exact, holders(folder), FOLDER_SHARE * share);
      matched.add(folder);
    }
    const family = familyHolders(getFamily(path));
    const own = new Set(holders(path));
    const relatives = family.filter((position) => !own.has(position));
    credit(related, relatives, certainty * relativeRarity(collection, family.length));
  }
  return { exact, related, paths: matched };
}

/**
 * For a query without files, the best text matches tell which files it is about. Gives, by position, how much a
 * document shares of the files of those leads other than itself. A lead's score is from 0 to 1.
 */
export function inferFiles(collection: Collection, leads: readonly Candidate[]): Float64Array {
  const support = collection.scratch(Float64Array);
  for (const { corpus, offset, slot, score } of leads) {
    const count = corpus.files.countPaths(slot);
    if (count > WIDEST_CHANGE) continue;
    for (const path of corpus.files.listPaths(slot)) {
      const positions = findHolders(collection, path);
      const share = (score * score * relativeRarity(collection, positions.length)) / count;
      for (const position of positions) {
        if (position !== offset + slot) (support[position] as number) += share;
      }
    }
  }
  return support;
}

function findHolders({ members }: Collection, path: string): number[] {
  const positions: number[] = [];
  for (const { corpus, offset } of members) {
    const { lengths } = corpus.columns;
    for (const slot of corpus.files.findSlots(path)) {
      if (lengths[slot] !== 0) positions.push(offset + slot);
    }
  }
  return positions;
}

export function pathsInFamily({ members }: Collection, family: string): string[] {
  const paths = members.flatMap(({ corpus }) =>
    corpus.files
      .pathsInFamily(family)
      .filter((path) => corpus.files.findSlots(path).some((slot) => corpus.columns.lengths[slot] !== 0)),
  );
  return [...new Set(paths)].sort();
}

function relativeRarity({ size, greatestRarity }: Collection, holders: number): number {
  return rarity(holders, size) / greatestRarity;
}

function noOverlap({ scratch }: Collection): Overlap {
  return { shares: scratch(Float64Array), counts: scratch(Uint32Array) };
}
