import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { format } from 'prettier';
import { BOARD, boardWithHypothesis, cliJson, connect, proposal } from '../support/product.ts';
import { filesUnder, readFile, repository, writeFiles } from '../support/scratch.ts';

const HYPOTHESES = 'board_hypotheses';

test('only a cause that adds nothing is refused, and every other preview lists what was ruled out', async (t) => {
  const { call, apply, cluster } = await boardWithHypothesis(t);
  const propose = (root_cause, claim_key = 'new') =>
    proposal(cluster, ['B001', 'B002'], { title: 'A cause', root_cause, claim_key });
  const rejected = [
    "The pool's idle timeout is too short",
    'The flush runs before the commit',
    'The cache is not cleared',
  ];
  for (const [at, cause] of rejected.entries()) {
    const { id } = await apply(HYPOTHESES, propose(cause, `cause-${at}`));
    await apply(HYPOTHESES, {
      action: 'evaluate',
      actor: 'test',
      hypothesis_id: id,
      status: 'rejected',
      evidence_ids: ['B001'],
      reason: `Disproof ${at}`,
    });
  }
  for (const same of [
    propose('The idle timeout of the pool is too short.'),
    propose('The cache isn’t cleared'),
    propose('Other words', 'cause-0'),
  ])
    assert.equal((await call(HYPOTHESES, same)).disposition, 'blocked_by_negative_memory');
  const others = [
    "The pool's idle timeout is too long",
    "The pool's idle timeout is not too short",
    'The flush runs after the commit',
    'The commit runs before the flush',
    'The cache is cleared',
    'Unused connections are dropped too soon',
  ];
  for (const cause of others) {
    const { plan_id, rejected_here } = await call(HYPOTHESES, propose(cause));
    assert.ok(plan_id, cause);
    assert.deepEqual(
      rejected_here.map((row) => [row.root_cause, row.rejected_because]),
      rejected.map((text, at) => [text, `Disproof ${at}`]),
    );
  }
});

test('formatting the board and resolving an entry leave its hypothesis current', async (t) => {
  const board = await boardWithHypothesis(t);
  const { root, call, apply } = board;
  const long = 'The total of *every* order with a 2*3 bundle is off, and user_id_ is logged beside it on each retry. ';
  const body = `> ${long.repeat(3)}\n\n* 1.5 < limit\n* second\n\n1) one\n1) two\n\n|a|b|\n|-|-|\n|1|2|\n\n\`\`\`js\nconst total = 'x'\n\`\`\``;
  await call('board_update_entry', { entry_id: 'B001', append_section: { heading: 'Evidence', body } });
  await call('board_update_entry', { entry_id: 'B002', status: 'resolved' });
  await apply('board_outcomes', {
    ...{ entry_id: 'B002', hypothesis_id: 'H001', fix_result: 'held', hypothesis_disposition: 'confirmed' },
    ...{ fix_summary: long, evidence_ids: ['B002'], observed_until: '2099-01-01', actor: 'test' },
  });
  const standing = async () => {
    const { hypotheses, warnings } = await call(HYPOTHESES);
    const { confirmed_systemic_fixes } = await call('board_outcomes', { action: 'report' });
    return [hypotheses[0].stale_because, warnings, confirmed_systemic_fixes];
  };
  const folder = join(root, BOARD);
  for (const [file, text] of Object.entries(filesUnder(folder)).filter(([file]) => file.endsWith('.md')))
    writeFiles(folder, { [file]: await format(text, { parser: 'markdown', proseWrap: 'always' }) });
  assert.deepEqual(await standing(), [undefined, undefined, 1]);

  const { file } = await call('board_update_entry', {
    ...{ entry_id: 'B001', status: 'resolved', files: ['api/total.ts', 'api/total.test.ts'] },
    ...{
      comment: { author: 'test', text: 'Fixed.' },
      append_section: { heading: 'Resolution', body: 'Integer cents.' },
    },
  });
  writeFiles(root, { [file]: readFile(root, file).replace('[ ]', '[x]') });
  assert.deepEqual(await standing(), [undefined, undefined, 1]);
  writeFiles(root, { [file]: readFile(root, file).replace('1.5 <', '1.5 >') });
  assert.match((await standing())[0], /B001 changed/);
});

test('a first board takes the whole repository, by the tool and by setup', async (t) => {
  const { call } = await connect(t, repository());
  assert.equal((await call('board_init', { project: 'shop' })).affects_prefix, './');
  for (const name of ['shop', 'store']) assert.equal(cliJson(repository(), ['setup', name]).affects_prefix, './');
  assert.equal((await call('board_init', { project: 'web' })).affects_prefix, 'web/');
});
