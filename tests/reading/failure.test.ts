import assert from 'node:assert/strict';
import { test } from 'node:test';
import { type Failure, mayHaveFailed, readFailure } from '../../src/reading/failure.ts';
import { getCheckKey, listCommands, onlyReads } from '../../src/reading/shell-command.ts';

const read = (command: string, output: string, hasFailed = false): Failure | undefined =>
  readFailure({ command, output, hasFailed });

/** A runner, what it printed, and the lines that its signature begins with. */
const RUNS: [string, string, ...string[]][] = [
  [
    'go test',
    '--- FAIL: TestSum (0.01s)\n    sum_test.go:9: got 3, want 4\nFAIL\nFAIL\tshop\t0.3s',
    'TestSum',
    'sum_test.go:9: got 3, want 4',
  ],
  [
    'go test -v',
    '=== RUN   TestA\n    a_test.go:2: error is logged\n--- PASS: TestA (0s)\n=== RUN   TestB\n    b_test.go:4: want 1\n--- FAIL: TestB (0s)',
    'TestB',
    'b_test.go:4: want 1',
  ],
  [
    'pytest',
    'E   assert 3 == 4\nFAILED t/a.py::test_sum - assert 3 == 4\n=== 1 failed in 0.1s ===',
    't/a.py::test_sum',
    'E assert 3 == 4',
  ],
  [
    'python -m unittest',
    'FAIL: test_sum (a.Cart)\nAssertionError: 3 != 4\nFAILED (failures=1)',
    'test_sum (a.Cart)',
    'AssertionError: 3 != 4',
  ],
  ['jest', 'FAIL a.test.js\n  ● cart › sums\n    Expected: 4\nTests: 1 failed, 1 total', 'cart › sums', 'Expected: 4'],
  [
    'vitest',
    ' FAIL  a.test.ts > cart > sums\nAssertionError: expected 3 to be 4',
    'a.test.ts > cart > sums',
    'AssertionError: expected 3 to be 4',
  ],
  ['mocha', '  2 passing\n  1 failing\n  1) sums\n     TypeError: no total', 'sums', 'TypeError: no total'],
  ['node --test', "not ok 1 - sums\n  error: 'no total'\n# fail 1", 'sums', "error: 'no total'"],
  ['bun test', 'Expected: 4\n(fail) cart > sums [0.20ms]\n 1 fail', 'cart > sums', 'Expected: 4'],
  [
    'cargo test',
    'test cart::sums ... FAILED\n  left: 3\n right: 4\ntest result: FAILED. 0 passed',
    'cart::sums',
    'left: 3',
  ],
  [
    './gradlew test',
    'CartTest > sums() FAILED\n    java.lang.AssertionError: no total\nBUILD FAILED in 2s',
    'CartTest > sums()',
    'java.lang.AssertionError: no total',
  ],
  [
    'rspec',
    '  1) Cart sums\n     Failure/Error: total\n1 example, 1 failure\nrspec ./a_spec.rb:3 # Cart sums',
    'Cart sums',
    'Failure/Error: total',
  ],
  [
    'dotnet test',
    '  Failed Shop.Sums [3 ms]\n   Assert.Equal() Failure\nFailed!  - Failed: 1',
    'Shop.Sums',
    'Assert.Equal() Failure',
  ],
];

test('a failing run is read behind a pipe, by its own lines', () => {
  for (const [runner, output, ...lines] of RUNS) {
    const failure = read(`cat notes && ${runner} 2>&1 | tail`, output);
    assert.deepEqual(failure?.signature.slice(0, lines.length), lines, runner);
    assert.ok(failure?.isSpecific && mayHaveFailed(output), runner);
    assert.equal(read('Get-Content run.log | Select-String FAIL', output), undefined);
  }
});

test('passing runs, searches and slips are no failures', () => {
  assert.equal(read('npm test', 'TypeError: logged on purpose\n  3 passing'), undefined);
  assert.equal(read('npm test | grep FAIL', '', true), undefined);
  assert.equal(read('git -C app log', 'panic: an old one'), undefined);
  assert.equal(read('pytset', 'bash: pytset: command not found', true), undefined);
  assert.equal(read('cargo test --al', "error: unexpected argument '--al' found", true), undefined);
  assert.equal(mayHaveFailed('On branch main'), false);
});

test('compile errors and boilerplate are not specific', () => {
  assert.equal(read('go build', 'a.go:3:2: undefined: sum', true)?.isSpecific, false);
  assert.equal(read('tsc | head', "a.ts(3,2): error TS2304: Cannot find name 'sum'.")?.isSpecific, false);
  const bare = read('npm test', 'npm ERR! code 1\nFAIL\tshop\t0.3s', true);
  assert.deepEqual([bare?.signature, bare?.isSpecific], [[], false]);
});

test('a key outlasts folders, lines and ports, and tells failures apart', () => {
  const key = (root: string, number: number, what: string): string | undefined =>
    read('node app.js', `TypeError: ${what} at localhost:${number}\n    at open (${root}/src/db.js:${number}:3)`, true)
      ?.key;
  assert.equal(key('/srv/one', 4100, 'no pool'), key('/opt/trees/two', 5200, 'no pool'));
  assert.notEqual(key('/srv/one', 4100, 'no pool'), key('/srv/one', 4100, 'no user'));
});

test('a line is split into its commands', () => {
  assert.deepEqual(
    listCommands(`A=1 go test -run 'X|Y' 2>&1 >out | tail -3; cat <<'END'\nrm a\nEND\nbash -lc "ls b" # c`),
    [['go', 'test', '-run', 'X|Y'], ['tail', '-3'], ['cat'], ['ls', 'b']],
  );
  assert.ok(onlyReads('cd a && gh pr view 3 | grep error'));
  assert.ok(!onlyReads('cat a && npm test'));
});

test('a check keeps its key whatever surrounds it', () => {
  assert.equal(getCheckKey('cd a && go test -v ./cart 2>&1 | tail -20'), getCheckKey('go test ./cart'));
  assert.notEqual(getCheckKey('go test ./cart'), getCheckKey('go test ./user'));
});
