/*
 * How readFailure reads the commands of real sessions: tsx bench/failures.ts <folder of sets> [samples]
 * The sets' flags are rules too, not labels, so read the samples where the two disagree.
 */
import { addTo } from '../src/common/collections.ts';
import { quoted, share } from '../src/common/text.ts';
import { type Failure, mayHaveFailed, readFailure } from '../src/reading/failure.ts';
import { readSessionSets } from './real/sessions.ts';

interface Row {
  command: string;
  output: string;
  failure?: Failure;
}

const samples = Number(process.argv[3] ?? 0);
const events = readSessionSets(process.argv[2]).flatMap((set) => set.events.filter(({ type }) => type === 'command'));
const groups = new Map<string, Row[]>();
const started = performance.now();
for (const { command, output, error, showsFailure } of events) {
  const flags = `${showsFailure ? 'a runner shows a failure' : 'no runner shows one'}, ${error ? 'error' : 'no error'}`;
  addTo(groups, flags, { command, output, failure: readFailure({ command, output, hasFailed: Boolean(error) }) });
}
console.log(`${events.length} commands, ${((performance.now() - started) / events.length).toFixed(3)} ms each`);

for (const [flags, rows] of [...groups].sort(([a], [b]) => a.localeCompare(b))) {
  console.log(
    `${flags}: may have failed ${share(rows.filter(({ output }) => mayHaveFailed(output)).length, rows.length)}`,
  );
  for (const [name, isSpecific] of [
    ['specific', true],
    ['not specific', false],
    ['no failure', undefined],
  ] as const) {
    const some = rows.filter(({ failure }) => failure?.isSpecific === isSpecific);
    console.log(`  ${name}: ${share(some.length, rows.length)}`);
    const step = Math.ceil(some.length / samples);
    for (const { command, output, failure } of some.filter((_, at) => samples > 0 && at % step === 0)) {
      console.log(`    ${quoted(command, 90)} -> ${quoted(failure?.signature.join(' | ') || output.slice(-220), 260)}`);
    }
  }
}
