import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { estimateBugChance } from '../../src/reading/bug-intent.ts';
import { readFailure } from '../../src/reading/failure.ts';
import { getCheckKey } from '../../src/reading/shell-command.ts';
import { saysStillBroken } from '../../src/reading/still-broken.ts';
import { describeSymptom } from '../../src/reading/symptom.ts';

const PIECES = [
  ...' \n\t.:/\\"\'`<>([#=a1-时',
  '<a_b>',
  '</a_b>',
  '<<A\n',
  '$(',
  'http://',
  '[Image',
  'still ',
  'Error',
  'at ',
  ' > ',
  '1) ',
  'FAIL ',
  'sh -c ',
];
const SIZE = 100_000;
/** Work that grew with the square of the size would take many seconds. */
const MOST_MICROSECONDS = 1_000_000;

test('any repeated text is read in linear time, within the stated bounds', () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 4 }), (pieces) => {
      const text = ''.padEnd(SIZE, pieces.join(''));
      const before = process.cpuUsage();
      const chance = estimateBugChance(text);
      assert.ok(chance >= 0 && chance <= 1);
      assert.ok(describeSymptom(text, 80).length <= 80);
      saysStillBroken(text);
      getCheckKey(text);
      assert.ok((readFailure({ command: 'make', output: text, hasFailed: true })?.signature.length ?? 0) <= 4);
      assert.ok(process.cpuUsage(before).user < MOST_MICROSECONDS);
    }),
    { seed: 14, numRuns: 60, examples: PIECES.map((piece): [string[]] => [[piece]]) },
  );
});
