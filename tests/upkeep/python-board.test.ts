import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { test } from 'node:test';
import { openCheckout } from '../../src/store/checkout.ts';
import { exclusively } from '../../src/store/writing/transaction.ts';
import { initBoard } from '../../src/upkeep/init.ts';
import { BOARD, cli, connect, proposal } from '../support/product.ts';
import { bugFiles, ids } from '../support/records.ts';
import { change, outcome } from '../support/results.ts';
import { git, readFile, repository, writeFiles } from '../support/scratch.ts';

const TITLES = [
  'Sync: upload #88 stalls',
  '`retry()` sleeps 0 ms',
  '"Pause" does nothing',
  '[flaky]',
  '#infra: 队列已满',
];
const OLD_ARCHIVE_ROW = '- B000 P3 | [Gone](bugs/B000.md) — resolved long ago\n';
const hashed =
  '{"affects":"sync/log.ts","discovered":"2026-02-03","evidence_quote":"","title":"Log:  rotates late","type":"bug"}';
const PROMOTED_ID = `mcp:_sessions/mcp-2026-02-03.md:${createHash('sha256').update(hashed).digest('hex').slice(0, 16)}`;

/** A board as the Python product leaves it: nothing is quoted, and its fingerprints are not today's. */
const FILES = {
  'engineering-board/BOARD-ROUTER.md': `# Board Router\n\n| project | path | affects prefix |\n|---|---|---|\n| shop | ${BOARD} | shop/ |\n`,
  ...bugFiles(
    TITLES.map(
      (title, index) =>
        `title: ${title}\nstatus: ${index ? 'open' : 'resolved'}\nneeds: done\naffects: sync/${index}.ts\npattern: [no-backoff]`,
    ),
  ),
  [`${BOARD}/ARCHIVE.md`]: `# shop — Archive\n\n${OLD_ARCHIVE_ROW}`,
  [`${BOARD}/hypotheses/H001-retries-collide.md`]: `---
id: H001
type: hypothesis
status: proposed
title: Cause: retries collide
claim_key: retries-collide
claim_fingerprint: h-0000000000000000
cluster_fingerprint: c-0000000000000000
pattern_ids: [legacy:no-backoff]
confidence: low
derived_from: [B001, B002, B003, B004, B005]
revision: 1
---

## Proposed root cause

Every client retries at the same instant.

## Falsifier

It stalls with jitter.

## Outcome history

- 2026-02-01: status \`proposed\` via explicit apply by \`agent\`; evidence [B001, B002]; New.
`,
  [`${BOARD}/learnings/L001-no-backoff.md`]:
    '---\nid: L001\ntype: learning\nsubtype: pattern\ntitle: Recurring pattern: no-backoff\nconfidence: low\nrecurrence: 1\nderived_from: [B001]\npattern_tag: no-backoff\n---\n\n## Takeaway\n\nWait longer each time.\n\n## Sources\n\n- B001\n',
  [`${BOARD}/consolidation.log`]: `${JSON.stringify({ scratch_id: PROMOTED_ID, disposition: 'promoted_B002' })}\n`,
  [`${BOARD}/_sessions/mcp-2026-02-03.md`]:
    '# MCP scratch inbox — 2026-02-03\n\n## 2026-02-03T08:00:00Z — bug: Log:  rotates late\n\n- kind: bug\n- affects: sync/log.ts\n\n## 2026-02-03T08:01:00Z — question: Why 3 tries?\n\n- kind: question\n',
  [`${BOARD}/_sessions/a1.md`]:
    '<!-- 2026-02-03T09:00:00Z -->\n{"findings": []}\n<!-- 2026-02-03T09:01:00Z -->\n{"schema_version": "0.2.1", "findings": [{"scratch_id": "S-a1-1", "type": "observation", "title": "Disk fills", "affects": null}]}\n',
};

test("the Python product's board opens whole, and can be worked on", async (t) => {
  const { call, apply, root } = await connect(t, repository(FILES));
  const { entries, warnings } = await call('board_list_entries', { type: 'bug' });
  assert.deepEqual([entries.map(({ title }) => title), warnings], [TITLES, undefined]);
  const [cluster] = (await call('board_insights')).ranked_clusters;
  assert.deepEqual(
    cluster.hypothesis_refs.map(({ id, stale }) => [id, stale]),
    [['H001', false]],
  );
  assert.equal(git(root, 'status', '--porcelain'), '');

  const { results } = await apply('board_promote_findings');
  assert.deepEqual(
    results.map(({ entry_id }) => entry_id),
    ['O001', 'Q001'],
  );
  const { learning_feedback } = await apply('board_outcomes', outcome('held', 'confirmed'));
  assert.equal(
    (await call('board_outcomes', { action: 'apply_learning', apply: learning_feedback[0].plan_token })).id,
    'L001',
  );
  const brief = await call('board_context', { files: ['sync/0.ts'] });
  assert.deepEqual(ids(brief.results).slice(0, 2).sort(), ['H001', 'L001']);
  assert.equal(brief.results.find(({ id }) => id === 'L001').summary, 'Wait longer each time.');

  await apply('board_hypotheses', change('evaluate', { status: 'rejected' }));
  const again = proposal(cluster.cluster_fingerprint, ['B001', 'B002'], {
    root_cause: 'All clients retry at the same instant.',
  });
  assert.equal((await call('board_hypotheses', again)).disposition, 'blocked_by_negative_memory');
  await call('board_update_entry', { entry_id: 'B002', status: 'resolved' });
  assert.ok(readFile(root, `${BOARD}/ARCHIVE.md`).endsWith(OLD_ARCHIVE_ROW));
  assert.equal(cli(root, ['doctor']).status, 0);
});

test("setup hides a new board's archive from git, and never an older board's, which may be the only copy", async () => {
  const archive = `${BOARD}/ARCHIVE.md`;
  const stageAfterSetup = async (files) => {
    const root = writeFiles(repository({ 'a.ts': '' }), files);
    await exclusively(openCheckout(root), (lock) => initBoard(lock, { project: 'shop' }));
    git(root, 'add', '--all');
    return git(root, 'ls-files', archive).trim();
  };
  assert.equal(await stageAfterSetup(FILES), archive);
  // This is what `git clean` leaves of a board that was never committed.
  assert.equal(await stageAfterSetup({ [archive]: '# shop — Archive\n' }), '');
});
