import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { DAY_MS, timestamp } from '../../src/common/dates.ts';
import { fingerprint } from '../../src/common/digest.ts';
import type { Fix } from '../../src/inbox/fixes/fix.ts';
import { readFixes, saveFixes } from '../../src/inbox/fixes/fix-store.ts';
import { openCheckout } from '../../src/store/checkout.ts';
import { exclusively } from '../../src/store/writing/transaction.ts';
import { CART, CART_FILES, CAUSE, DEAD_END, debugCart, SYMPTOM, SYMPTOM_AGAIN } from '../support/debugging.ts';
import { sessionOn } from '../support/hooks.ts';
import { BOARD, cli, cliJson, newBoard, SHARED_ONLY } from '../support/product.ts';
import { commitAll, ENV, filesUnder, git, worktreeOf, writeFiles } from '../support/scratch.ts';

const PROMOTE = 'board_promote_findings';
const ZONES = [
  [
    'Reminders come an hour late',
    'src/remind.ts',
    'the due date was built in local time and compared with a UTC timestamp',
  ],
  ['The daily report misses orders', 'src/report.ts', 'the cut-off used local time, while rows are stored in UTC'],
  ['Coupons expire early', 'src/coupon.ts', 'expiry was parsed as local time although the API sends UTC'],
];
let minute = 0;

async function keepFix(root: string, [title, path, cause]: string[], more: Partial<Fix> = {}) {
  const at = timestamp(Date.now() - 60_000 * (600 - minute++));
  const fix: Fix = {
    ...{ id: `fix-${fingerprint(title, 10)}`, revision: 0, session: 'one', startedAt: at, endedAt: at, title, cause },
    ...{ symptom: title, ruledOut: [], namedFiles: [], commits: [], sources: [fingerprint(cause)] },
    edits: [{ path, functions: ['run'], marks: [] }],
    ...more,
  };
  await exclusively(openCheckout(root), (lock) => saveFixes(lock, [fix]));
  return fix.id;
}

async function keepZoneFixes(root: string) {
  const ids: string[] = [];
  for (const zone of ZONES) ids.push(await keepFix(root, zone));
  return ids;
}

function commitAgo(root: string, days: number, path: string) {
  writeFiles(root, { [path]: `// ${days}\n` });
  git(root, 'add', path);
  const date = timestamp(Date.now() - days * DAY_MS);
  const env = { ...ENV, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
  execFileSync('git', ['commit', '-qm', `Mend ${path}`], { cwd: root, env });
  return git(root, 'rev-parse', 'HEAD');
}

const read = (root: string, id: string): string => cliJson(root, ['get', id]).markdown;
const listWaiting = (root: string) => cliJson(root, ['promote']).fixes.map(({ id }) => id);
const listKinds = ({ due = [] }) => due.map(({ kind }) => kind);

test('a debugged bug is shared as a resolved entry, from which another clone is told the cause', async (t) => {
  const board = await newBoard(t, CART_FILES);
  const { root, call } = board;
  const id = await debugCart(sessionOn(board), root);
  const commit = commitAll(root, 'Round the discount');
  assert.equal((await call('board_status')).boards[0].unpromoted_scratch, 0);
  const { fixes, findings, remaining, plan_id } = await call(PROMOTE);
  assert.deepEqual([findings, remaining], [[], undefined]);
  const [{ cause, ruled_out, files, commits, symptom }] = fixes;
  assert.deepEqual([cause, ruled_out, files, commits, symptom], [CAUSE, [DEAD_END], [CART], [commit], SYMPTOM]);
  assert.match(cli(root, ['promote']).stdout, /private now.*your own words.*\n.*resolved: The checkout total/);
  await call(PROMOTE, { apply: plan_id });
  const text = read(root, 'B001');
  for (const part of [
    'status: resolved',
    `promoted_from: [${id}]`,
    `## Cause\n\n${CAUSE}`,
    `## Ruled out\n\n- ${DEAD_END}`,
    'then passed',
  ])
    assert.ok(text.includes(part), `${part} in ${text}`);
  await call('board_init', { storage: 'shared' });
  commitAll(root);
  git(root, 'clone', '-q', '.', '../other');
  const [incident] = cliJson(`${root}/../other`, ['context', SYMPTOM_AGAIN]).incidents;
  assert.deepEqual([incident.id, incident.cause, incident.ruled_out], ['B001', CAUSE, [DEAD_END]]);
});

test('three fixes become a learning in three calls, and the hypothesis stays proposed', async (t) => {
  const { root, call } = await newBoard(t);
  await keepZoneFixes(root);
  await keepFix(root, ['The logo is blurred', 'src/report.ts', 'the image was scaled twice']);
  const first = await call(PROMOTE);
  assert.deepEqual(listKinds(first), ['shared_cause', 'learning']);
  assert.match(first.due[0].why, /local, time, UTC/);
  assert.equal(git(root, 'status', '--short'), '');
  const decisions = [
    { scratch_id: first.due[0].id, label: 'naive-times', cause: 'Times are built without a zone.' },
    { scratch_id: first.due[1].id, takeaway: 'Build every time in UTC.' },
  ];
  await call(PROMOTE, { apply: (await call(PROMOTE, { decisions })).plan_id });
  assert.match(read(root, 'H001'), /status: proposed[\s\S]*derived_from: \[B001, B002, B003\][\s\S]*without a zone/);
  assert.match(read(root, 'L001'), /naive-times[\s\S]*Build every time in UTC\./);
  assert.equal((await call('board_hypotheses')).hypotheses[0].stale, false);
  assert.equal(cli(root, ['doctor']).status, 0);
  assert.equal(cli(root, ['promote']).stdout, 'The inbox is empty.\n');

  await keepFix(root, ['Backups are skipped', 'src/backup.ts', 'the schedule was read in local time on a UTC host']);
  assert.match((await call(PROMOTE)).due[0].does, /^use pattern P001 naive-times for B001, B002, B003, B005$/);
  cliJson(root, ['promote', '--yes']);
  assert.match(read(root, 'L001'), /recurrence: 4[\s\S]*Build every time in UTC\./);
});

test('a busy file is no shared cause, a decision can make a group, and a dropped one stays dropped', async (t) => {
  const { root, call, apply, refused } = await newBoard(t);
  const members: string[] = [];
  for (const cause of ['dropped the last token', 'never closed its socket', 'sorted numbers as text'])
    members.push(
      await keepFix(root, [`It ${cause}`, 'src/cli/parser.ts', `parse_all_args in src/cli/parser.ts ${cause}`]),
    );
  assert.deepEqual(listKinds(await call(PROMOTE)), []);
  const own = { scratch_id: 'cause-own', members, label: 'haste', cause: 'It has no tests.', takeaway: 'Test it.' };
  assert.deepEqual(listKinds(await apply(PROMOTE, { decisions: [own] })), ['shared_cause', 'learning']);
  assert.match(await refused(PROMOTE, { decisions: [{ ...own, members: ['B001', 'B099'] }] }), /B099/);

  await keepZoneFixes(root);
  const [{ id }] = (await call(PROMOTE)).due;
  assert.match(await refused(PROMOTE, { decisions: [{ scratch_id: id, priority: 'P1' }] }), /cannot set priority/);
  await apply(PROMOTE, { decisions: [{ scratch_id: id, later: true }] });
  await apply(PROMOTE, { decisions: [{ scratch_id: id, discard: true }] });
  assert.deepEqual(listKinds(await call(PROMOTE)), []);
});

test('causes in commit messages are grouped too', async (t) => {
  const { root, apply } = await newBoard(t);
  for (const [title, path, cause] of ZONES)
    commitAll(writeFiles(root, { [path]: title }), `${title}\n\nCause: ${cause}`);
  assert.deepEqual(listKinds(await apply(PROMOTE)), ['shared_cause', 'learning']);
  assert.match(read(root, 'B003'), /status: resolved[\s\S]*commits: [\s\S]*## Cause\n\nexpiry was parsed/);
  assert.deepEqual(listKinds(await apply(PROMOTE)), []);
});

test('a fix that stood 14 days gets an outcome, and a reverted one reopens its entry', async (t) => {
  const { root, call, apply } = await newBoard(t);
  for (const [index, zone] of ZONES.entries()) {
    const at = timestamp(Date.now() - (30 - index) * DAY_MS);
    await keepFix(root, zone, { startedAt: at, endedAt: at, commits: [commitAgo(root, index < 2 ? 20 : 3, zone[1])] });
  }
  const { due } = await call(PROMOTE);
  assert.deepEqual(listKinds({ due }), ['shared_cause', 'outcome', 'outcome', 'learning']);
  assert.match(due[1].does, /B001 held; H001 is unchanged/);
  await apply(PROMOTE, { decisions: [{ scratch_id: due[2].id, disposition: 'confirmed' }] });
  assert.match(read(root, 'L001'), /outcome_status: supported[\s\S]*Confirmed cause/);
  git(root, 'revert', '--no-edit', 'HEAD');
  assert.deepEqual(listKinds(await apply(PROMOTE)), ['reopen', 'outcome', 'learning']);
  assert.match(read(root, 'B003'), /status: open[\s\S]*In doubt[\s\S]*reverted it/);
  assert.match(read(root, 'H001'), /status: weakened/);
  assert.deepEqual(listKinds(await call(PROMOTE)), []);
});

test('a fix resolves the entry that it fixed, and a commit alone does too', async (t) => {
  const { root, bug, apply } = await newBoard(t);
  for (const title of ['Mail is sent twice', 'Search is slow', 'Export has no header', 'Login loops']) await bug(title);
  commitAll(root);
  await keepFix(root, ['Please look at B001', 'src/mail.ts', 'the retry had no key']);
  await keepFix(root, ['Search is slow', 'src/app.ts', 'an index was missing']);
  const third = await keepFix(root, ['The CSV looks odd', 'src/csv.ts', 'the first row was skipped']);
  commitAll(writeFiles(root, { 'src/app.ts': 'x' }), 'Clear the cookie\n\nFixes B004');
  const { fixes, due } = await apply(PROMOTE, {
    decisions: [{ scratch_id: third, same_as: 'B003', cause: 'a slice began at 1' }],
  });
  assert.deepEqual(
    fixes.map((fix) => `${fix.disposition} ${fix.entry_id}`),
    ['resolved B001', 'resolved B002', 'resolved B003'],
  );
  assert.match(due[0].does, /^resolve B004/);
  assert.match(read(root, 'B003'), /status: resolved[\s\S]*src\/csv\.ts[\s\S]*## Cause\n\na slice began at 1/);
  assert.match(read(root, 'B004'), /status: resolved/);
});

test('a diagnosis and a fix that did not hold become open bugs', async (t) => {
  const { root, call, apply } = await newBoard(t);
  const { scratch_id } = await call('board_capture_finding', { kind: 'bug', title: 'The lock is never freed' });
  const diagnosis = await keepFix(root, ['Why does it hang', '', 'an early return keeps the lock'], {
    edits: [],
    findingId: scratch_id,
  });
  await keepFix(root, ZONES[0], { failure: { reason: 'its error came back', at: timestamp() } });
  await keepFix(root, ZONES[1], { commits: [commitAgo(root, 1, 'src/report.ts')] });
  git(root, 'revert', '--no-edit', 'HEAD');
  const { fixes, due } = await apply(PROMOTE, {
    decisions: [{ scratch_id: diagnosis, title: 'Sync hangs', paths: ['./src/lock.ts'] }],
  });
  assert.deepEqual(
    [fixes.map((fix) => `${fix.entry_id} ${fix.status}`), due],
    [['B001 open', 'B002 open', 'B003 open'], undefined],
  );
  assert.match(read(root, 'B001'), /title: Sync hangs[\s\S]*affects: src\/lock\.ts[\s\S]*nothing was edited/);
  for (const id of ['B002', 'B003']) {
    assert.match(read(root, id), /## Fix that did not hold/);
    assert.doesNotMatch(read(root, id), /## Cause|commits:/);
  }
});

test(
  'an apply shares only what its preview showed, once, and a lost entry brings the fix back',
  SHARED_ONLY,
  async (t) => {
    const { root, call, bug } = await newBoard(t);
    const other = worktreeOf(root, 'other');
    const shown = [await keepFix(root, ZONES[0]), await keepFix(root, ZONES[1])];
    const [here, there] = [await call(PROMOTE), cliJson(other, ['promote'])];
    const late = await keepFix(root, ZONES[2]);
    await bug('Another session took the next id');
    const applied = cliJson(other, ['promote', '--apply', there.plan_id]);
    assert.deepEqual([applied.fixes.map(({ id }) => id), applied.due], [shown, undefined]);
    assert.match(cli(root, ['promote', '--apply', here.plan_id]).stderr, /plan_stale/);
    assert.deepEqual(listWaiting(root), [late]);
    git(root, 'worktree', 'remove', '--force', other);
    assert.deepEqual(listWaiting(root), [...shown, late]);

    const { plan_id } = await call(PROMOTE);
    await bug('And again');
    assert.deepEqual(listKinds(await call(PROMOTE, { apply: plan_id })), ['shared_cause', 'learning']);
    git(root, 'clean', '-fdq');
    assert.equal(listWaiting(root).length, 3);
    cliJson(root, ['promote', '--yes']);
    commitAll(root);
    git(root, 'rm', '-rq', `${BOARD}/bugs`);
    assert.deepEqual(listWaiting(root), []);
  },
);

test('session, limit, routing, findings_only, later and discard choose the fixes', async (t) => {
  const { root, call, apply } = await newBoard(t);
  const [first, second, third] = await keepZoneFixes(root);
  const web = await keepFix(root, ['The menu flickers', 'web/menu.ts', 'two renders raced'], { session: 'two' });
  const bySession = await call(PROMOTE, { session: 'two' });
  assert.deepEqual([bySession.fixes.length, bySession.due], [1, undefined]);
  const cut = await call(PROMOTE, { limit: 1 });
  assert.deepEqual([cut.fixes.length, cut.fixes_remaining, cut.remaining], [1, 3, undefined]);
  assert.deepEqual((await apply(PROMOTE, { findings_only: true })).fixes, []);
  assert.equal(git(root, 'status', '--short'), '');

  await call('board_init', { project: 'web' });
  const listOn = async (project: string) => (await call(PROMOTE, { project })).fixes.map(({ id }) => id);
  assert.deepEqual([await listOn('web'), await listOn('shop')], [[web], [first, second, third]]);
  await apply(PROMOTE, {
    project: 'shop',
    decisions: [
      { scratch_id: first, discard: true },
      { scratch_id: second, later: true },
    ],
  });
  assert.deepEqual(await listOn('shop'), [second]);
  assert.equal(readFixes(openCheckout(root)).has(first), false);
});

test("a fix's text is masked again, and stays text", async (t) => {
  const { root, call } = await newBoard(t);
  const secret = 'q7Zr2Lm9Xw4Tb8Kd';
  const more = {
    symptom: `\`\`\` <img src=x> PASSWORD=${secret}`,
    ruledOut: ['# the cache', '![x](http://example.invalid)'],
  };
  await keepFix(root, ['It breaks', 'src/a.ts', '## a <script> tag in `List<T>`'], more);
  const preview = await call(PROMOTE);
  await call(PROMOTE, { apply: preview.plan_id });
  assert.ok(!JSON.stringify([preview, filesUnder(`${root}/${BOARD}`)]).includes(secret));
  const text = read(root, 'B001');
  for (const part of ['````text\n``` <img', '\\## a \\<script> tag in `List<T>`', '- \\# the cache', '![x\\]('])
    assert.ok(text.includes(part), `${part} in ${text}`);
});
