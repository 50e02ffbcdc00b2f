import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sessionOn } from '../support/hooks.ts';
import { cli, newBoard } from '../support/product.ts';
import { readFile } from '../support/scratch.ts';

test('remember names a learning that it resembles, and can replace it', async (t) => {
  const board = await newBoard(t, { 'src/pay.ts': '' });
  const remember = (insight: string, more = {}) => board.call('board_remember', { insight, ...more });
  const old = await remember('Retry a failed payment three times.', { applies_to: ['src/pay.ts'] });
  assert.equal((await remember('Dates are stored in UTC.')).resembles, undefined);
  const insight = 'Never retry a failed payment without an idempotency key.';
  const saved = await remember(insight);
  assert.deepEqual([saved.id, saved.resembles.id], ['L003', 'L001']);

  const again = await remember(insight, { replaces: 'L001' });
  assert.deepEqual([again.id, again.replaced, again.resembles], ['L003', 'L001', undefined]);
  assert.match(readFile(board.root, old.file), /status: resolved[\s\S]*Replaced by L003/);
  assert.doesNotMatch(await sessionOn(board).tool('Read', `${board.root}/src/pay.ts`), /L001/);
  const context = await board.raw('board_context', { task: 'Retry a failed payment', files: ['src/pay.ts'] });
  assert.doesNotMatch(context.text, /three times/);

  for (const replaces of ['L001', 'L009', (await board.bug('Cart is empty')).id])
    await board.refused('board_remember', { insight: 'Anything.', replaces });
  assert.match(
    cli(board.root, ['remember', 'Dates have a zone.', '--replaces', 'l2']).stdout,
    /L004[\s\S]*L002 is retired/,
  );
});

test('curation does not bring back a learning that was replaced', async (t) => {
  const board = await newBoard(t);
  const fix = (title: string) => board.bug(title, { status: 'resolved', pattern: ['rounding'] });
  for (const title of ['One', 'Two', 'Three']) await fix(title);
  await board.apply('board_outcomes', { action: 'curate' });
  const { file } = await board.call('board_remember', { insight: 'Count in cents.', replaces: 'L001' });
  assert.match(readFile(board.root, file), /applies_to:.*src\/app\.ts/);
  await fix('Four');
  assert.deepEqual((await board.call('board_outcomes', { action: 'curate' })).learnings, []);
});
