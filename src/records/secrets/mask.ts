import { indexBy, mapStrings } from '../../common/collections.ts';
import { COLOUR_CODE } from '../../common/text.ts';
import { findKnownShapes } from './known-shapes.ts';
import { findLabelledValues } from './labelled-values.ts';
import { findPrivateKeys } from './private-keys.ts';
import { MASK, maskRanges, mergeRanges, type Range } from './range.ts';

const OPENING_LENGTH = 6;
/** Plain words and commit hashes have other uses, so they are masked only beside their label. */
const HAS_OTHER_USES = /^(?:[a-z -]*|\d*|[\da-f]{7,12}|[\da-f]{40})$/;

function findMarkedSecrets(text: string): Range[] {
  // A colour code and an escaped line break separate words as a space does.
  const content = text.replace(COLOUR_CODE, toSpaces).replace(/\\{1,2}[nrt]/g, toSpaces);
  return [...findKnownShapes(content), ...findPrivateKeys(content), ...findLabelledValues(content)];
}

function toSpaces(found: string): string {
  return ' '.repeat(found.length);
}

/** Gives a function that finds these secrets again where nothing marks them. */
function createRepeatFinder(secrets: readonly string[]): (text: string) => Range[] {
  const distinctive = new Set(secrets.filter((secret) => !HAS_OTHER_USES.test(secret)));
  const byOpening = indexBy(distinctive, (secret) => [secret.slice(0, OPENING_LENGTH)]);
  return (text) => {
    const found: Range[] = [];
    for (let at = 0; distinctive.size > 0 && at < text.length; at++) {
      const sharing = byOpening.get(text.slice(at, at + OPENING_LENGTH));
      // Try at most 20, to bound the time. More with one opening are a provider's keys, which their format finds
      // anyway.
      const secret = sharing?.slice(0, 20).find((candidate) => text.startsWith(candidate, at));
      if (secret) found.push([at, at + secret.length]);
    }
    return found;
  };
}

/** The places of a text's secrets, in order. */
export function findSecrets(text: string): Range[] {
  const marked = findMarkedSecrets(text);
  if (marked.length === 0) return marked;
  return mergeRanges([...marked, ...createRepeatFinder(marked.map((range) => text.slice(...range)))(text)]);
}

export function maskSecrets(text: string): string {
  return maskRanges(text, findSecrets(text));
}

/**
 * Masks every string in a piece of JSON-like data, and says whether any held a secret. A secret that one string gives
 * away, or that `known` lists, is masked in the others too: a title may repeat it without its label.
 */
export function maskDeep<Value>(value: Value, known: readonly string[] = []): { value: Value; masked: boolean } {
  const secrets = [...known];
  const marked = mapStrings(value, (text) => {
    const ranges = mergeRanges(findMarkedSecrets(text));
    for (const range of ranges) secrets.push(text.slice(...range));
    return known.includes(text) ? MASK : maskRanges(text, ranges);
  });
  if (secrets.length === 0) return { value: marked, masked: false };
  const findRepeats = createRepeatFinder(secrets);
  return { value: mapStrings(marked, (text) => maskRanges(text, mergeRanges(findRepeats(text)))), masked: true };
}
