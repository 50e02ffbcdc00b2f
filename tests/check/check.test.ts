import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { BOARD, boardWithHypothesis, cli, cliJson, proposal } from '../support/product.ts';
import { commitAll, git, repository, scratchFolder, writeFiles } from '../support/scratch.ts';

const check = (root, base = 'main') => cliJson(root, ['check', '--base', base]);
const ids = (list) => list.map(({ id }) => id);
const bug = (id, title, discovered = '2026-01-05') =>
  `---\nid: ${id}\ntype: bug\ntitle: ${title}\ndiscovered: ${discovered}\nstatus: open\npriority: P2\naffects: a.ts\n---\n`;

function cloneOf(origin, ...options) {
  const root = scratchFolder();
  git(root, 'clone', '-q', ...options, pathToFileURL(origin).href, '.');
  return root;
}

test('check', async (t) => {
  const sources = { 'api/total.ts': 'a', 'web/cart.ts': 'b', 'total.ts': 'c', 'notes.txt': 'd' };
  const { root: origin, apply, call, cluster } = await boardWithHypothesis(t, sources);
  const cdn = {
    claim_key: 'stale-cdn',
    title: 'The CDN is stale',
    root_cause: 'The edge cache serves an outdated price list.',
  };
  await apply('board_hypotheses', proposal(cluster, ['B001', 'B002'], cdn));
  const reason = 'It happens with the CDN bypassed. <img src=x> [a](b) ~~c~~';
  const evaluate = { action: 'evaluate', actor: 'test', evidence_ids: ['B001'], reason };
  await apply('board_hypotheses', { ...evaluate, hypothesis_id: 'H001', status: 'confirmed' });
  await apply('board_hypotheses', { ...evaluate, hypothesis_id: 'H002', status: 'rejected' });
  await call('board_create_entry', {
    type: 'learning',
    subtype: 'pattern',
    title: 'Keep cents whole',
    takeaway: 'Use integers.',
    confidence: 'high',
    recurrence: 1,
    derived_from: ['B001'],
    applies_to: ['api/'],
  });
  commitAll(origin);
  const branch = () => {
    const root = cloneOf(origin);
    git(root, 'checkout', '-qb', 'work');
    return root;
  };
  const onMain = (root, step) => {
    git(root, 'checkout', '-q', 'main');
    step();
    commitAll(root);
    git(root, 'checkout', '-q', 'work');
  };

  await t.test('an uncommitted edit brings back causes, learnings and the files left alone', () => {
    const root = writeFiles(branch(), { 'api/total.ts': 'changed' });
    const report = check(root);
    assert.deepEqual([report.rejected, report.confirmed, report.learnings].map(ids), [['H002'], ['H001'], ['L001']]);
    assert.deepEqual(report.rejected[0].disproof, { reason, evidence: ['B001'] });
    assert.deepEqual(report.left_alone[0].untouched, [{ file: 'web/cart.ts', entries: ['B002'] }]);
    assert.deepEqual(JSON.parse(cli(root, ['check', '--base', 'main', '--format', 'json']).stdout), report);
    assert.match(cli(join(root, 'web'), ['check', '--base', 'main']).stdout, /Not changed: web\/cart\.ts \(B002\)/);
    const markdown = cli(root, ['check', '--base', 'main', '--format', 'markdown']).stdout;
    assert.match(markdown, /^### Causes that were ruled out$/m);
    assert.doesNotMatch(markdown, /(?<!\\)(?:<img|\[a\]|~~)/);
    assert.deepEqual(check(writeFiles(root, { 'web/cart.ts': 'changed' })).left_alone, []);
  });

  await t.test("a namesake, the symptom's words and the base's later work bring back nothing", () => {
    const root = writeFiles(branch(), { 'total.ts': 'changed' });
    commitAll(root, 'Show the checkout total beside the cart price');
    onMain(root, () => writeFiles(root, { 'api/total.ts': 'changed' }));
    const report = check(root);
    assert.deepEqual(report.files, ['total.ts']);
    assert.deepEqual([...report.rejected, ...report.confirmed, ...report.learnings, ...report.left_alone], []);
  });

  await t.test('a commit message that rewords a rejected cause gets the disproof', () => {
    const root = writeFiles(branch(), { 'notes.txt': 'changed' });
    const hash = commitAll(
      root,
      'Lower the TTL\n\nUsers complained. Our edge cache was serving\noutdated price lists.',
    );
    assert.deepEqual(
      check(root).rejected.map(({ id, commits }) => [id, commits]),
      [['H002', [hash]]],
    );
  });

  await t.test('a renamed file keeps its memory', () => {
    const root = branch();
    git(root, 'mv', 'web/cart.ts', 'web/basket.ts');
    assert.deepEqual(check(root).confirmed[0].files, ['web/cart.ts']);
  });

  await t.test('another record under an id that the base has since used fails', () => {
    const root = branch();
    onMain(root, () => writeFiles(root, { [`${BOARD}/bugs/B003-theirs.md`]: bug('B003', 'Theirs') }));
    writeFiles(root, { [`${BOARD}/bugs/B003-ours.md`]: bug('B003', 'Ours') });
    const { status, stdout } = cli(root, ['check', '--base', 'main']);
    assert.equal(status, 1);
    assert.match(stdout, /B003-ours\.md: main already uses B003 for .*B003-theirs\.md/);
  });

  await t.test('a record that is inherited, renamed or picked passes, and one that is replaced fails', () => {
    const root = branch();
    const file = (name) => `${BOARD}/bugs/${name}.md`;
    onMain(root, () => writeFiles(root, { [file('B003-a')]: bug('B003', 'A'), [file('B004-b')]: bug('B004', 'B') }));
    git(root, 'merge', '-q', 'main');
    onMain(root, () => {
      git(root, 'mv', file('B004-b'), file('B004-moved'));
      writeFiles(root, { [file('B005-c')]: bug('B005', 'C') });
    });
    rmSync(join(root, file('B003-a')));
    writeFiles(root, { [file('B003-new')]: bug('B003', 'Retitled'), [file('B005-c')]: bug('B005', 'C') });
    assert.deepEqual(check(root).problems, []);
    writeFiles(root, { [file('B003-new')]: bug('B003', 'Another', '2026-03-01') });
    assert.match(cli(root, ['check', '--base', 'main']).stdout, /already uses B003/);
  });

  await t.test('a shallow, detached merge commit is reviewed once its base is fetched', () => {
    const source = writeFiles(branch(), { 'api/total.ts': 'changed' });
    commitAll(source);
    onMain(source, () => writeFiles(source, { 'notes.txt': 'changed' }));
    git(source, 'checkout', '-qb', 'merged', 'main');
    git(source, 'merge', '-q', '--no-edit', 'work');
    const fetchBase = (root) => git(root, 'fetch', '-q', '--depth=1', 'origin', 'main:refs/remotes/origin/main');
    const root = cloneOf(source, '--depth=1');
    git(root, 'checkout', '-q', '--detach');
    const missing = cli(root, ['check', '--base', 'main']);
    assert.equal(missing.status, 2);
    assert.match(missing.stderr, /fetch-depth: 0/);
    fetchBase(root);
    const report = check(root);
    assert.deepEqual(report.files, ['api/total.ts']);
    assert.match(report.warnings[0], /some commit messages were not read/);
    const unmerged = cloneOf(source, '--depth=1', '--branch=work');
    fetchBase(unmerged);
    assert.match(check(unmerged).warnings[0], /no commit that the branch shares/);
  });

  await t.test('every project is checked, and has ids of its own', () => {
    const root = branch();
    cliJson(root, ['init', '--project', 'admin']);
    writeFiles(root, { 'engineering-board/admin/bugs/B001-own.md': bug('B001', 'Own'), 'api/total.ts': 'changed' });
    assert.match(cli(root, ['check', '--base', 'main']).stdout, /valid.*H002 of shop/s);
    writeFiles(root, { 'engineering-board/admin/bugs/B002-broken.md': 'No frontmatter' });
    assert.equal(cli(root, ['check', '--base', 'main']).status, 1);
    assert.equal(cli(root, ['check', '--base', 'main', '--project', 'shop']).status, 0);
  });
});

test('a board below the top of the repository has its ids checked', () => {
  const top = repository({ 'app/a.ts': 'a' });
  const board = 'app/docs/board/bugs';
  commitAll(writeFiles(top, { [`${board}/B001-a.md`]: bug('B001', 'A') }));
  commitAll(writeFiles(top, { [`${board}/B002-b.md`]: bug('B002', 'B') }));
  git(top, 'checkout', '-qb', 'work', 'HEAD~');
  commitAll(writeFiles(top, { [`${board}/B002-c.md`]: bug('B002', 'C'), 'app/a.ts': 'b', 'outside.ts': 'c' }));
  const report = JSON.parse(cli(join(top, 'app'), ['check', '--base', 'main', '--json']).stdout);
  assert.deepEqual([report.files, ids(report.problems)], [['a.ts'], ['B002']]);
});

test('bad arguments are named, and a repository without a board is told so', () => {
  const root = repository();
  assert.match(cli(root, ['check']).stdout, /against main\./);
  assert.match(cli(root, ['check', '--base', 'main', '--format', 'xml']).stderr, /text, json or markdown/);
  assert.match(cli(scratchFolder(), ['check', '--base', 'main']).stderr, /not in a git repository/);
  assert.match(check(root).warnings[0], /has no board/);
});
