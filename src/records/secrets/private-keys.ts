import type { Range } from './range.ts';

const MARKER = /-----(BEGIN|END)[ A-Z\d]{0,20}PRIVATE KEY[ A-Z]{0,10}-----/g;
/** A line of a key's body. It has capitals, unlike a commit hash. */
const BODY_LINE = /(?<![A-Za-z\d+/])(?=[a-z\d+/]{0,80}[A-Z])[A-Za-z\d+/]{32,}={0,2}/g;
/** Room between two lines for a diff's sign, a log's prefix, a string's quotes or the key's own headers. */
const LONGEST_GAP = 300;

/** Private keys, whatever stands between their lines. One that was cut keeps only its first or last marker. */
export function findPrivateKeys(text: string): Range[] {
  if (!text.includes('PRIVATE KEY')) return [];
  const parts = [...text.matchAll(MARKER), ...text.matchAll(BODY_LINE)].sort((a, b) => a.index - b.index);
  const found: Range[] = [];
  let key = { start: 0, end: Number.NEGATIVE_INFINITY, hasMarker: false, hasBody: false };
  const finish = (start: number): void => {
    if (key.hasMarker && key.hasBody) found.push([key.start, key.end]);
    key = { start, end: Number.NEGATIVE_INFINITY, hasMarker: false, hasBody: false };
  };
  for (const { 0: part, 1: marker, index } of parts) {
    if (marker === 'BEGIN' || index - key.end > LONGEST_GAP) finish(index);
    key.end = index + part.length;
    key[marker ? 'hasMarker' : 'hasBody'] = true;
    if (marker === 'END') finish(index);
  }
  finish(0);
  return found;
}
