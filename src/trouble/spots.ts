import { ifAny, indexBy, unique } from '../common/collections.ts';
import { formatDay } from '../history/history-index.ts';
import { shortHash } from '../records/ids.ts';
import type { Checkout } from '../store/checkout.ts';
import { type TroubleGroup, troubleGroups } from './groups.ts';
import { listCorrections } from './ties.ts';
import { findUncorrected } from './uncorrected.ts';

/** A group as people and agents see it. */
export interface TroubleSpot {
  id: string;
  title: string;
  why: string;
  files: string[];
  fixes: number;
  /** Latest first. */
  commits: { id: string; title: string; date: string }[];
  commits_omitted?: number;
  /** Copies in today's code of lines that these fixes corrected, as `path:line`. */
  unfixed?: string[];
}

const MOST_COMMITS = 5;
const MOST_SEARCHES = 4;
const MOST_PLACES = 5;
const TOP_GROUPS = 3;

export function toSpot({ id, title, why, files, commits }: TroubleGroup): TroubleSpot {
  const rows = commits.map((fix) => ({ id: shortHash(fix.hash), title: fix.title, date: formatDay(fix) }));
  return { id, title, why, files, fixes: rows.length, commits: rows };
}

/** Only a correction that two of the fixes made belongs to the group's problem. */
async function findUnfixed(checkout: Checkout, { commits }: TroubleGroup): Promise<string[]> {
  const isShared = (key: string): boolean =>
    commits.filter((fix) => listCorrections(fix).some((made) => made.key === key)).length > 1;
  const corrections = commits.flatMap(listCorrections).filter(({ key, line }) => line && isShared(key));
  const places: string[] = [];
  for (const made of [...indexBy(corrections, ({ key }) => [key]).values()].slice(0, MOST_SEARCHES))
    for (const { path, line } of await findUncorrected(checkout, made)) places.push(`${path}:${line}`);
  return unique(places).slice(0, MOST_PLACES);
}

/** Short rows for these groups. It searches the working tree, so give it only those that will be shown. */
export async function showSpots(checkout: Checkout, groups: readonly TroubleGroup[]): Promise<TroubleSpot[]> {
  const spots: TroubleSpot[] = [];
  for (const group of groups) {
    const spot = toSpot(group);
    const unfixed = ifAny(await findUnfixed(checkout, group));
    const commits = spot.commits.slice(0, MOST_COMMITS);
    spots.push({ ...spot, commits, commits_omitted: spot.fixes - commits.length || undefined, unfixed });
  }
  return spots;
}

/** The best groups of a repository, which needs no board. */
export async function showTopSpots(checkout: Checkout): Promise<TroubleSpot[]> {
  const { groups } = await troubleGroups(checkout, { wait: true });
  return showSpots(checkout, groups.slice(0, TOP_GROUPS));
}
