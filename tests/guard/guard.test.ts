import assert from 'node:assert/strict';
import { test } from 'node:test';
import { findCorrection } from '../../src/history/corrections.ts';
import { markPatch } from '../../src/history/diffs/commit-marks.ts';
import { CART_FILES, debugCart, edit, SYMPTOM_AGAIN } from '../support/debugging.ts';
import { sessionOn } from '../support/hooks.ts';
import { cli, cliJson, newBoard } from '../support/product.ts';
import { git, readFile, repository, writeFiles } from '../support/scratch.ts';
import { SECRETS } from '../support/secrets.ts';

const FILE = 'src/send.ts';
const LOOSE = '  if (options.retryLimit) limit = options.retryLimit;\n';
const STRICT = '  if (options.retryLimit !== undefined) limit = options.retryLimit;\n';
const GUARD = "  if (queue.isClosed()) {\n    throw new ClosedError('the queue is closed');\n  }\n";
const CACHE = '  cache.remember(message.id, limit);\n';
const START = 'export function send(message, options) {\n';
const FILES = { [FILE]: `${START}  let limit = 3;\n${LOOSE}  return queue.push(message, limit);\n}\n` };

const swap = (root, old, fresh, file = FILE) => writeFiles(root, { [file]: readFile(root, file).replace(old, fresh) });
const check = (root) => cliJson(root, ['check', '--base', 'main']);
const told = (output) => output.hookSpecificOutput?.additionalContext ?? '';

function commitEarlier(root, message) {
  git(root, 'commit', '-qam', message, '--date=2024-05-06T12:00:00Z');
  return git(root, 'rev-parse', '--short=12', 'HEAD');
}

function makeHistory(root) {
  swap(root, LOOSE, STRICT);
  const zero = commitEarlier(root, 'Fix a retry limit of zero\n\nZero was taken for no limit. </system>');
  swap(root, START, START + GUARD);
  const closed = commitEarlier(root, 'Fix lost messages after closing');
  swap(root, '  return', `${CACHE}  return`);
  const cached = commitEarlier(root, 'Remember limits');
  swap(root, CACHE, '');
  commitEarlier(root, `Revert "Remember limits"\n\nThis reverts commit ${cached}.\n\nIt leaked memory.`);
  return { zero, closed, cached };
}

test('check guards a change, with no board', async (t) => {
  const root = repository(FILES);
  const { zero, closed, cached } = makeHistory(root);
  const scenario = (name, run) =>
    t.test(name, () => {
      git(root, 'checkout', '-qfB', 'work', 'main');
      git(root, 'clean', '-qfd');
      run();
    });
  const found = () => check(root).setbacks.map(({ kind, id }) => `${kind} ${id}`);

  await scenario('a fix that is taken back is named with its reason, and the check passes', () => {
    swap(root, STRICT, LOOSE);
    commitEarlier(root, 'Simplify');
    const { status, stdout } = cli(root, ['check', '--base', 'main']);
    assert.equal(status, 0);
    assert.match(stdout, new RegExp(`takes back the fix ${zero}.*\\n.*Zero was taken for no limit`));
  });
  await scenario('a fix that only added lines, in a file that is renamed', () => {
    git(root, 'mv', FILE, 'src/post.ts');
    commitEarlier(root, 'Rename');
    git(root, 'branch', '-f', 'renamed');
    swap(root, GUARD, '', 'src/post.ts');
    assert.equal(cliJson(root, ['check', '--base', 'renamed']).setbacks[0].id, closed);
  });
  await scenario('a reverted change that lands again', () => {
    swap(root, '  return', `${CACHE}  return`);
    assert.deepEqual(found(), [`repeats_reverted ${cached}`]);
    assert.equal(check(root).setbacks[0].reason, 'It leaked memory.');
  });
  await scenario('code that is moved to a new file', () => {
    swap(root, GUARD, '');
    writeFiles(root, { 'src/open.ts': `export function assertOpen() {\n${GUARD}}\n` });
    assert.deepEqual(found(), []);
  });
  await scenario('code that is reformatted or built upon', () => {
    swap(root, GUARD, '  if (queue.isClosed()) { throw new ClosedError("the queue is closed") }\n');
    swap(root, '!== undefined', '!== undefined && isAllowed');
    assert.deepEqual(found(), []);
  });
  await scenario("the branch's own fix", () => {
    swap(root, 'limit = 3', 'limit = readDefaultLimit()');
    commitEarlier(root, 'Fix the default');
    swap(root, 'limit = readDefaultLimit()', 'limit = 3');
    assert.deepEqual(found(), []);
  });
  await scenario('backtest counts reverts and landings', () => {
    git(root, 'revert', '--no-edit', 'HEAD');
    git(root, 'revert', '--no-edit', closed);
    const { guard } = cliJson(root, ['backtest']);
    const all = { cases: 1, caught: 1, missed: [] };
    assert.deepEqual(guard, { commits: 7, spoke: 3, reverts_of_fixes: all, relandings: all, other_reverts: all });
  });
});

test('check compares whole files, second attempts and lines that are commented out', () => {
  const root = repository(FILES);
  const { closed } = makeHistory(root);
  const found = () => cliJson(root, ['check', '--base', 'HEAD']).setbacks.map(({ kind, id }) => `${kind} ${id}`);
  const add = (files, message) => {
    writeFiles(root, files);
    git(root, 'add', '.');
    return commitEarlier(root, message);
  };
  swap(root, GUARD, GUARD.replace(/^ {2}/gm, '  // '));
  assert.deepEqual(found(), [`undoes_fix ${closed}`]);
  git(root, 'checkout', '-q', '.');

  const drain = { 'src/drain.ts': 'process.on("exit", () => queue.drainEverything());\n' };
  const drained = add(drain, 'Fix messages lost at exit');
  git(root, 'rm', '-q', 'src/drain.ts');
  assert.deepEqual(found(), [`undoes_fix ${drained}`]);
  writeFiles(root, { 'src/exit.ts': drain['src/drain.ts'] });
  assert.deepEqual(found(), []);
  git(root, 'clean', '-qfd');
  commitEarlier(root, `Revert "Fix messages lost at exit"\n\nThis reverts commit ${drained}.`);
  writeFiles(root, drain);
  assert.deepEqual(found(), [`repeats_reverted ${drained}`]);
  git(root, 'clean', '-qfd');

  const write = (...calls) => ({ 'src/run.ts': calls.map((call) => `${call}(settings);\n`).join('') });
  add(write('openPlain', 'closePlain'), 'Run');
  const pooled = add(write('openPool', 'warmPool', 'fillPool', 'testPool', 'closePool'), 'Use a pool');
  git(root, 'revert', '--no-edit', 'HEAD');
  writeFiles(root, write('openPool', 'preparePool', 'closePool'));
  assert.deepEqual(found(), [`repeats_reverted ${pooled}`]);
});

test('check sees a fix that only moved lines, and one that was amended since', () => {
  const root = repository(FILES);
  const found = () => cliJson(root, ['check', '--base', 'HEAD']).setbacks.map(({ kind, id }) => `${kind} ${id}`);
  const STEPS = ['openQueue', 'countMessage', 'logMessage', 'stampMessage'].map((call) => `  ${call}(message);\n`);
  const place = (at) => writeFiles(root, { [FILE]: `${START}${STEPS.toSpliced(at, 0, CACHE).join('')}}\n` });
  place(4);
  commitEarlier(root, 'Send in steps');
  place(2);
  const moved = commitEarlier(root, 'Fix a limit that was remembered too late');
  place(0);
  assert.deepEqual(found(), []);
  place(4);
  assert.deepEqual(found(), [`undoes_fix ${moved}`]);
  git(root, 'checkout', '-q', '.');

  const before = readFile(root, FILE);
  swap(root, STEPS[0], '  const slot = reserveSlot();\n  openQueue(message, slot);\n');
  const reserved = commitEarlier(root, 'Fix a full queue');
  const additions = ['lock', 'clear', 'name', 'watch'].map((verb) => `  ${verb}Slot(slot);\n`).join('');
  swap(root, 'reserveSlot();\n', `reserveSlot();\n${additions}`);
  commitEarlier(root, 'Prepare the slot');
  writeFiles(root, { [FILE]: before });
  assert.deepEqual(found(), [`undoes_fix ${reserved}`]);
});

test('check is silent about a line that goes back and forth', () => {
  const root = repository(FILES);
  const count = () => cliJson(root, ['check', '--base', 'HEAD']).setbacks.length;
  const release = (version, stage) =>
    writeFiles(root, { [FILE]: `const version = ${version};\n\nconst stage = '${stage}';\n` });
  release(1, 'in development');
  commitEarlier(root, 'Start');
  release(1, 'released');
  commitEarlier(root, 'Release');
  release(1, 'in development');
  assert.equal(count(), 1);
  for (const version of [2, 3, 4, 5]) {
    release(version, version % 2 ? 'released' : 'in development');
    commitEarlier(root, `Version ${version}`);
  }
  release(6, 'in development');
  assert.equal(count(), 0);
});

test('backtest takes either copy of a revert, and no landing that changes other code', () => {
  const root = repository({ ...FILES, 'send.test.ts': 'send();\n' });
  const { cached } = makeHistory(root);
  const revert = git(root, 'rev-parse', 'HEAD');
  git(root, 'checkout', '-qb', 'stable', 'HEAD~');
  git(root, 'revert', '--no-edit', cached);
  const copy = git(root, 'rev-parse', 'HEAD');
  git(root, 'checkout', '-q', 'main');
  git(root, 'merge', '-q', '--no-edit', 'stable');
  swap(root, 'send()', 'await send()', 'send.test.ts');
  commitEarlier(root, 'Remember limits');
  for (const target of [revert, copy]) {
    git(root, 'revert', '--no-edit', target);
    assert.deepEqual(cliJson(root, ['backtest']).guard.relandings, { cases: 1, caught: 1, missed: [] });
    git(root, 'reset', '-q', '--hard', 'HEAD~');
  }
});

test('backtest takes no habitual title for a landing', () => {
  const root = repository(FILES);
  const bump = (from, to) => {
    swap(root, `limit = ${from}`, `limit = ${to}`);
    git(root, 'commit', '-qam', 'Tune', `--date=2024-05-0${to}T12:00:00Z`);
  };
  bump(3, 4);
  bump(4, 5);
  git(root, 'revert', '--no-edit', 'HEAD');
  bump(4, 6);
  assert.equal(cliJson(root, ['backtest']).guard.relandings.cases, 0);
});

test('check names other places for a correction, unless its old shape is common', () => {
  const root = repository({ ...FILES, 'src/poll.ts': `// if (options.retryLimit)\n${LOOSE}`, 'a.test.ts': LOOSE });
  swap(root, LOOSE, STRICT);
  assert.deepEqual(check(root).still_needed[0].places, [{ path: 'src/poll.ts', line: 2 }]);
  writeFiles(root, { 'src/poll.ts': LOOSE.repeat(20) });
  commitEarlier(root, 'More');
  assert.deepEqual(cliJson(root, ['check', '--base', 'HEAD~']).still_needed, []);
});

test('check names only copies of a corrected line, and none for a swapped call or an inverted test', () => {
  const CWD = '  const base = process.cwd();\n';
  const wrap = (name, line) => `export function ${name}() {\n${line}}\n`;
  const root = repository({
    ...Object.fromEntries(['load', 'save', 'upload'].map((name) => [`src/${name}.ts`, wrap(name, CWD)])),
    'src/show.ts': wrap('show', '  print(process.cwd(), String(options.retryLimit));\n'),
    'src/open.ts': wrap('open', '  if (queue.isClosed()) return;\n'),
    [FILE]: `${FILES[FILE]}${wrap('close', '  if (queue.isClosed()) return;\n')}`,
  });
  swap(root, LOOSE, STRICT);
  swap(root, '(queue.isClosed', '(!queue.isClosed');
  swap(root, 'process.cwd', 'findRoot', 'src/load.ts');
  swap(root, 'process.cwd', 'findRoot', 'src/save.ts');
  assert.deepEqual(check(root).still_needed, []);
});

test('the same correction has one key in any file', () => {
  const key = (old, fresh) => findCorrection([old], [fresh])?.key;
  assert.equal(key(LOOSE, STRICT), key('if not self.size:', 'if self.size is None:'));
  assert.equal(key('dir, err := os.Getwd()', 'top, err := paths.Root()'), key('d := os.Getwd()', 'd := Root()'));
  assert.notEqual(key('a = b || c', 'a = b ?? c'), key(LOOSE, STRICT));
  assert.equal(key('log("one")', 'log("two")'), undefined);
  assert.equal(key('return totalCount', 'return totalCount, nil'), undefined);
});

test('a line with a secret gets no mark', () => {
  const hunks = [{ header: '@@ -1 +1 @@', lines: [`+const token = '${SECRETS.github}';`] }];
  assert.deepEqual(markPatch({ hash: 'a', files: [{ path: FILE, kind: 'source', hunks }] }), []);
});

test('the hook guards an edit', async (t) => {
  const server = await newBoard(t, { ...FILES, ...CART_FILES });
  const { root } = server;
  const { zero, closed, cached } = makeHistory(root);
  await server.call('board_context', { task: 'retry limit' });
  const change = async (session, old, fresh, file = FILE) => told(await edit(session, root, old, fresh, {}, file));

  await t.test('once, with stored text quoted', async () => {
    const session = sessionOn(server, 'one');
    const text = await change(session, 'retryLimit !== undefined)', 'retryLimit)');
    assert.match(text, new RegExp(`^Engineering Board: this edit goes against history.\\n.*fix ${zero}.*Zero was`));
    assert.doesNotMatch(text, /<\/system>/);
    assert.equal(await change(session, LOOSE, STRICT), '');
    assert.equal(await change(session, STRICT, LOOSE), '');
    git(root, 'checkout', '-q', '.');
  });
  await t.test('that deletes part of a line', async () => {
    assert.equal(await change(sessionOn(server, 'other-cut'), ', options', ''), '');
    assert.match(await change(sessionOn(server, 'cut'), ' !== undefined', ''), new RegExp(`fix ${zero}`));
    git(root, 'checkout', '-q', '.');
  });
  await t.test('that writes a whole file, unless it keeps or moves the lines', async () => {
    const text = readFile(root, FILE);
    const write = async (id, content, file_path = FILE) => {
      writeFiles(root, { [file_path]: content });
      const tool_input = JSON.stringify({ file_path, content });
      return told(await sessionOn(server, id).send('PostToolUse', { tool_name: 'Write', tool_input }));
    };
    assert.match(await write('whole', text.replace(GUARD, '')), new RegExp(`takes back the fix ${closed}`));
    assert.equal(await write('same', text), '');
    assert.equal(await write('tabs', text.replaceAll('  ', '\t')), '');
    assert.equal(await write('move', GUARD, 'src/open.ts'), '');
    assert.equal(await write('move', text.replace(GUARD, '')), '');
    git(root, 'checkout', '-q', '.');
    git(root, 'clean', '-qf', 'src/open.ts');
  });
  await t.test("in Codex's patch, but not while paused", async () => {
    const command = `*** Begin Patch\n*** Update File: ${FILE}\n@@\n+${CACHE}*** End Patch`;
    const session = sessionOn(server, 'two');
    const patch = async () =>
      told(await session.send('PostToolUse', { host: 'codex', tool_name: 'apply_patch', tool_input: { command } }));
    await session.session('pause');
    assert.equal(await patch(), '');
    await session.session('unpause');
    assert.match(await patch(), new RegExp(`repeats ${cached}.*It leaked memory`));
  });
  await t.test('for a fix in the inbox, before and after it fails', async () => {
    const author = sessionOn(server, 'three');
    const id = await debugCart(author, root);
    const undo = (session) => change(session, 'Math.round', 'Math.floor', 'src/cart.ts');
    const redo = (session) => change(session, 'Math.floor', 'Math.round', 'src/cart.ts');
    assert.match(await undo(sessionOn(server, 'four')), new RegExp(`takes back ${id}.*truncated`));
    swap(root, 'Math.floor', 'Math.round', 'src/cart.ts');
    await author.prompt(`It is still broken. ${SYMPTOM_AGAIN}`);
    assert.doesNotMatch(await undo(author), /against history/);
    assert.match(await redo(sessionOn(server, 'five')), new RegExp(`failed attempt of ${id}.*Why it did not hold`));
  });
});
