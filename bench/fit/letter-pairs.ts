/* Which letters follow which, learnt from the code that agents wrote in real sessions. */
import { join } from 'node:path';
import { tally } from '../../src/common/collections.ts';
import { readSessionSets } from '../real/sessions.ts';
import type { Section } from './section.ts';

const LETTERS = [...'abcdefghijklmnopqrstuvwxyz'];
/** A rarer run of letters may be part of a hash or a key. */
const LEAST_USES = 3;

function countPairs(folder: string): Map<string, number> {
  const sets = readSessionSets(join(folder, 'sessions'));
  const code: string[] = sets.flatMap(({ events }) => events.flatMap((event) => event.new ?? []));
  const uses = tally(code.flatMap((text) => text.match(/[A-Z]?[a-z]{2,}/g) ?? []).map((word) => word.toLowerCase()));
  const counts = new Map<string, number>();
  for (const [word, count] of Object.entries(uses).filter(([, count]) => count >= LEAST_USES)) {
    for (let at = 1; at < word.length; at++) {
      const pair = word.slice(at - 1, at + 1);
      counts.set(pair, (counts.get(pair) ?? 0) + Math.log(count));
    }
  }
  return counts;
}

export const letterPairs: Section = {
  name: 'letter-pairs',
  fit: (folder) => {
    const counts = countPairs(folder);
    const rows = LETTERS.map((first) => {
      const following = LETTERS.map((second) => (counts.get(first + second) ?? 0) + 0.5);
      const total = following.reduce((sum, count) => sum + count);
      const bits = following.map((count) => Math.min(9, Math.round(-Math.log2(count / total))));
      return `  '${bits.join('')}', // ${first}`;
    });
    return `/** How surprising each letter from a to z is after another, in bits, in the words that source code is made of. */
export const LETTER_PAIR_BITS: readonly string[] = [
${rows.join('\n')}
];`;
  },
};
