import { indexBy, unique } from '../../../common/collections.ts';
import { compareText } from '../../../common/text.ts';
import type { PageHistory, PageRecord } from '../../model.ts';

export type Trend = 'rising' | 'steady' | 'falling';

/** A file, or a folder with a slash at its end, and the fixes that changed it. */
export interface FixedPlace {
  key: string;
  /** Latest first. */
  fixes: PageRecord[];
  recent: number;
  /** Absent when the period shows no change. */
  trend?: Trend;
}

/** The fixes that the map is drawn from. */
export interface Period {
  fixes: PageRecord[];
  first: string;
  last: string;
  /** The day on which the latest quarter of the fixes begins. */
  recentFrom: string;
  recentShare: number;
  /** False when the fixes are too few or too close together to compare then and now. */
  showsChange: boolean;
}

/** A wider fix is a sweep, which says nothing about any one file. */
const MOST_FILES_OF_A_FIX = 12;
/** How many standard deviations a place must be from the rest of the code to count as changing. */
const LEAST_DEVIATION = 1.5;
const FEWEST_FIXES_OF_A_RISE = 3;
const FEWEST_FIXES_OF_A_CHANGE = 12;
/** A folder with a larger share of the fixes is divided into its subfolders. */
const LARGEST_SHARE_OF_AN_AREA = 0.4;

const countSince = (fixes: readonly PageRecord[], day: string): number =>
  fixes.filter(({ discovered = '' }) => discovered >= day).length;

export function measurePeriod({ records, mappedFixes }: PageHistory): Period {
  const fixes = records
    .filter(({ isFixed }) => isFixed)
    .slice(0, mappedFixes)
    .filter(({ files = [] }) => files.length > 0 && files.length <= MOST_FILES_OF_A_FIX);
  const [last = '', recentFrom = '', first = ''] = [0, Math.floor(fixes.length / 4), -1].map(
    (at) => fixes.at(at)?.discovered,
  );
  const showsChange = fixes.length >= FEWEST_FIXES_OF_A_CHANGE && recentFrom > first;
  return { fixes, first, last, recentFrom, recentShare: countSince(fixes, recentFrom) / fixes.length, showsChange };
}

function describePlace(key: string, fixes: PageRecord[], { recentFrom, recentShare, showsChange }: Period): FixedPlace {
  const recent = countSince(fixes, recentFrom);
  if (!showsChange) return { key, fixes, recent };
  const expected = fixes.length * recentShare;
  const deviation = (recent - expected) / Math.sqrt(expected * (1 - recentShare));
  const isRising = deviation >= LEAST_DEVIATION && recent >= FEWEST_FIXES_OF_A_RISE;
  const otherwise = deviation <= -LEAST_DEVIATION ? 'falling' : 'steady';
  return { key, fixes, recent, trend: isRising ? 'rising' : otherwise };
}

/** The most fixed first. */
export function listPlaces(
  fixes: readonly PageRecord[],
  period: Period,
  toPlace: (file: string) => string,
): FixedPlace[] {
  return [...indexBy(fixes, ({ files = [] }) => unique(files.map(toPlace)))]
    .map(([key, held]) => describePlace(key, held, period))
    .sort((a, b) => b.fixes.length - a.fixes.length || compareText(a.key, b.key));
}

function listFolders(file: string): string[] {
  return [...file.matchAll(/\//g)].map(({ index }) => file.slice(0, index + 1));
}

/** Gives each file its area: the topmost folder that does not hold too much, or else its own. */
export function divideIntoAreas(fixes: readonly PageRecord[]): (file: string) => string {
  const byFolder = indexBy(fixes, ({ files = [] }) => unique(files.flatMap(listFolders)));
  const isSmall = (folder: string): boolean =>
    (byFolder.get(folder)?.length ?? 0) <= fixes.length * LARGEST_SHARE_OF_AN_AREA;
  return (file) => listFolders(file).find(isSmall) ?? listFolders(file).at(-1) ?? './';
}
