import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { cli, cliJson, connect, proposal } from '../support/product.ts';
import {
  commitAll,
  commitOnDay,
  filesUnder,
  git,
  readFile,
  repository,
  scratchFolder,
  writeFiles,
} from '../support/scratch.ts';
import { SECRETS } from '../support/secrets.ts';

const wrap = (name, ...lines) => `export function ${name}(order) {\n${lines.map((line) => `  ${line}\n`).join('')}}\n`;
const listGroups = (root) => cliJson(root, ['setup']) && cliJson(root, ['trouble']).groups;

function replace(root, day, path, [before, after], message) {
  return commitOnDay(writeFiles(root, { [path]: readFile(root, path).replace(before, after) }), day, message);
}

/** Three of four modules stop using the working directory, under titles that share no word. */
function repeatCorrection(days = [0, 20, 40], extra = '') {
  const names = ['export', 'backup', 'report', 'upload'];
  const root = repository(
    Object.fromEntries(names.map((name) => [`src/${name}.ts`, wrap(`${name}Order`, 'const base = process.cwd();')])),
  );
  const titles = ['Fix empty archives', 'Fix a crash in nested folders', 'Find templates from anywhere'];
  const swap = ['process.cwd();', `findRepoRoot();${extra}`];
  const hashes = titles.map((title, at) => replace(root, days[at], `src/${names[at]}.ts`, swap, title));
  return { root, hashes };
}

function mendRounding(root, name, start) {
  const path = `src/${name}.ts`;
  commitOnDay(writeFiles(root, { [path]: wrap(name, 'let sum = 0;', 'return sum;') }), start, `Add ${name}`);
  for (const [at, place] of ['refunds', 'invoices', 'coupons'].entries()) {
    const edit = ['return sum;', `sum += ${name}Cents(order.${place}, ${name}Precision);\n  return sum;`];
    replace(root, start + 10 * (at + 1), path, edit, `SHOP-${at} - Fix ${name}Cents rounding in ${place}`);
  }
}

test('the same correction in different files is a group, which names the place that still needs it', () => {
  const { root } = repeatCorrection();
  const [group, ...others] = listGroups(root);
  assert.deepEqual([group.title, group.fixes, others], ['process.cwd() replaced by findRepoRoot()', 3, []]);
  assert.deepEqual(group.unfixed, ['src/upload.ts:2']);
  for (const command of ['setup', 'backtest'])
    assert.match(cli(root, [command]).stdout, /same correction was made 3 times[\s\S]*src\/upload.ts:2/);
  writeFiles(root, { 'src/upload.ts': wrap('uploadOrder', 'const base = findRepoRoot();') });
  writeFiles(root, {
    'src/root.ts': wrap('findRepoRoot', 'const base = process.cwd();'),
    'src/show.ts': wrap('showFolder', 'print(process.cwd());'),
  });
  git(root, 'add', 'src');
  assert.equal(listGroups(root)[0].unfixed, undefined);
});

test('one sitting is one fix, and one week is no recurrence', () => {
  assert.deepEqual(listGroups(repeatCorrection([0, 0, 1]).root), []);
  assert.deepEqual(listGroups(repeatCorrection([0, 2, 4]).root), []);
});

test('a function that is mended for one reason is a group, and the active one comes first', () => {
  const root = repository();
  mendRounding(root, 'total', 0);
  mendRounding(root, 'tax', 900);
  const groups = listGroups(root).filter(({ fixes }) => fixes === 3);
  assert.deepEqual(
    groups.map(({ why }) => why),
    ['All 3 fixes changed tax in src/tax.ts.', 'All 3 fixes changed total in src/total.ts.'],
  );
  assert.doesNotMatch(groups[0].title, /SHOP/);
});

test('unrelated fixes to one function are no group, though they share a ticket prefix', () => {
  const root = repository({ 'src/cart.ts': wrap('checkout', 'return order;') });
  const fixes = { 'expired coupons': 'dropExpired', 'the wrong currency': 'convertMoney', 'a slow page': 'cachePage' };
  for (const [at, [title, call]] of Object.entries(fixes).entries())
    replace(root, at * 20, 'src/cart.ts', ['return', `${call}();\n  return`], `SHOP-${at} - Fix ${title}`);
  assert.match(cli(root, ['setup']).stdout, /No recurring trouble/);
});

test('a fix that rewrote an earlier one for the same reason is a group, across a rename', () => {
  const root = repository({ 'src/a.ts': 'export const text = raw;\n' });
  replace(root, 0, 'src/a.ts', ['raw', 'raw.split(NEWLINE)'], 'Fix multiline help in completions');
  git(root, 'mv', 'src/a.ts', 'src/b.ts');
  commitOnDay(root, 5, 'Move a file');
  replace(root, 30, 'src/b.ts', ['split(NEWLINE)', 'trim()'], 'Fix multiline help in completions again');
  assert.equal(listGroups(root)[0].why, 'The later fix rewrote lines of the earlier one in src/b.ts.');
});

test('a workaround and its removal are no recurrence', () => {
  const root = repository({ 'src/walk.ts': wrap('walk', 'return order;') });
  const workaround = 'if (isReparsePoint(order)) followJunction(order.target, driveLetter, volumeFlags);\n  return';
  replace(root, 0, 'src/walk.ts', ['return', workaround], 'Fix junction traversal with a workaround');
  replace(root, 60, 'src/walk.ts', [workaround, 'return'], 'Remove the junction traversal workaround');
  assert.deepEqual(listGroups(root), []);
});

test('changes to one function are a group only when their titles describe fixes', () => {
  const countGroups = (verb) => {
    const root = repository({ 'src/total.ts': wrap('total', 'return sum;') });
    for (const [at, place] of ['refunds', 'invoices', 'coupons'].entries()) {
      const edit = ['return sum;', `sum += order.${place} * centPrecision * centScale;\n  return sum;`];
      replace(root, at * 20, 'src/total.ts', edit, `${verb} cent rounding in ${place}\n\nFixes #${at + 1}`);
    }
    return listGroups(root).length;
  };
  assert.deepEqual(['Fix', 'Offer'].map(countGroups), [1, 0]);
});

test('fixes that state one cause are a group', () => {
  const names = ['mail', 'report', 'billing'];
  const root = repository(Object.fromEntries(names.map((name) => [`src/${name}.ts`, 'const day = now;\n'])));
  for (const [at, name] of names.entries()) {
    const message = `Fix ${name}\n\nCause: midnight was taken in the local timezone of the server.`;
    replace(root, at * 20, `src/${name}.ts`, ['now', 'now - utcOffset'], message);
  }
  assert.match(listGroups(root)[0].why, /All 3 fixes state a cause/);
});

test('a secret in a fix reaches neither the output nor a cache', () => {
  const { root } = repeatCorrection(undefined, `\n  const token = '${SECRETS.github}';`);
  const groups = listGroups(root);
  assert.equal(groups.length, 1);
  const kept = JSON.stringify([groups, filesUnder(join(root, '.git', 'engineering-board'))]);
  assert.ok(kept.includes('findRepoRoot') && !kept.includes(SECRETS.github));
});

test('a shallow or partial clone shows what it can', () => {
  const { root } = repeatCorrection();
  git(root, 'config', 'uploadpack.allowFilter', 'true');
  for (const flag of ['--depth=1', '--filter=blob:none', '--filter=tree:0']) {
    const clone = scratchFolder();
    git(clone, 'clone', '-q', flag, pathToFileURL(root).href, '.');
    assert.deepEqual(listGroups(clone), [], flag);
  }
});

test('a group can be adopted and given a hypothesis', async (t) => {
  const { root } = repeatCorrection();
  const [{ id }] = listGroups(root);
  commitAll(root, 'Add the board');
  assert.match(cli(root, ['trouble', id]).stdout, /Would adopt/);
  assert.equal(git(root, 'status', '--porcelain'), '');
  assert.equal(cliJson(root, ['trouble', id, '--yes']).entries.length, 3);
  assert.equal(cliJson(root, ['trouble', id, '--yes']).disposition, 'already_applied');
  assert.deepEqual(cliJson(root, ['trouble']).groups, []);
  assert.match(cli(root, ['trouble', 't-0']).stderr, /No group/);
  const { call, apply } = await connect(t, root);
  const [cluster] = (await call('board_insights')).ranked_clusters;
  assert.equal((await apply('board_hypotheses', proposal(cluster.cluster_fingerprint, cluster.members))).applied, true);
  assert.equal(cli(root, ['doctor']).status, 0);
});

test('an agent reads a group, and records the part that it believes as one plan', async (t) => {
  const { root } = repeatCorrection();
  cli(root, ['setup']);
  const { call, apply } = await connect(t, root);
  const [{ commits }] = (await call('board_patterns', { action: 'trouble' })).groups;
  assert.match((await call('board_get_entry', { entry_id: commits[0].id })).diff, /findRepoRoot/);
  const members = commits.slice(0, 2).map(({ id }) => id);
  const decision = { scratch_id: 'cause-cwd', members, label: 'cwd-as-root', cause: 'Paths start from the cwd.' };
  await apply('board_promote_findings', { decisions: [decision] });
  assert.match(JSON.stringify(await call('board_hypotheses')), /H001/);
  assert.deepEqual((await call('board_patterns', { action: 'trouble' })).groups, []);
});

test('a fix is not said to have held when the same trouble came back after it', async (t) => {
  const { root, hashes } = repeatCorrection();
  cli(root, ['setup']);
  const { call } = await connect(t, root);
  const decision = {
    scratch_id: 'cause-cwd',
    members: hashes,
    label: 'working-directory',
    cause: 'Paths start at cwd.',
  };
  const { due } = await call('board_promote_findings', { decisions: [decision] });
  const outcomes = due.filter(({ kind }) => kind === 'outcome');
  assert.deepEqual(
    outcomes.map(({ why }) => why.split(' (')[0]),
    ['Find templates from anywhere'],
  );
});
