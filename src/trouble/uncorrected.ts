import { extname } from 'node:path';
import { unique } from '../common/collections.ts';
import { isSourceFile } from '../common/file-kinds.ts';
import { splitLines } from '../common/text.ts';
import { type Correction, findCorrection } from '../history/corrections.ts';
import { findEnclosingFunction } from '../reading/code.ts';
import type { Replacement } from '../reading/patch.ts';
import type { Checkout } from '../store/checkout.ts';
import { readCode } from '../store/files/source-file.ts';
import { gitIfAble } from '../store/git/run.ts';

export type MadeCorrection = Correction & { path: string };

export interface Place {
  path: string;
  line: number;
}

const MOST_LINES_SOUGHT = 50;
const MOST_PLACES = 5;
/** A line with more copies than this is the normal way to write it. */
const MOST_COPIES = 8;

export function listMadeCorrections(replacements: readonly Replacement[]): MadeCorrection[] {
  return replacements.flatMap(({ path, removed, added }) => {
    const correction = findCorrection(removed, added);
    return correction ? { ...correction, path } : [];
  });
}

/** Copies of the corrected lines in today's source. `made` has each time that one correction was made. */
export async function findUncorrected(checkout: Checkout, made: readonly MadeCorrection[]): Promise<Place[]> {
  const known = made.filter(({ line }) => line);
  const newCall = known[0]?.newCall;
  const paths = unique(known.map(({ path }) => path));
  // A call that is swapped in one file was mostly wrong for that file alone.
  if (paths.length < (newCall ? 2 : 1)) return [];
  const lines = unique(known.flatMap(({ line }) => line ?? [])).slice(0, MOST_LINES_SOUGHT);
  const grep = ['grep', '-z', '-n', '-I', '-F', '--no-color', '--no-column', '--no-full-name'];
  const languages = unique(paths.map((path) => `*${extname(path)}`));
  const output = await gitIfAble(checkout, [...grep, ...lines.flatMap((line) => ['-e', line]), '--', ...languages]);
  const places = (output ?? '').split('\n').flatMap((row): Place[] => {
    const [path = '', line, text = ''] = row.split('\0');
    return isSourceFile(path) && lines.includes(text.trim()) ? [{ path, line: Number(line) }] : [];
  });
  // The new function often wraps the old one.
  const isInNewFunction = ({ path, line }: Place): boolean =>
    newCall !== undefined && findEnclosingFunction(splitLines(readCode(checkout.root, path)), line - 1) === newCall;
  return places.length > MOST_COPIES ? [] : places.filter((place) => !isInNewFunction(place)).slice(0, MOST_PLACES);
}
