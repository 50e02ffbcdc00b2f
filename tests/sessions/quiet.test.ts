import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ASIDE, sessionOn } from '../support/hooks.ts';
import { newBoard } from '../support/product.ts';

test('PM mode starts no pass for talk, and the next pass reads it', async (t) => {
  const board = await newBoard(t, { 'src/a.ts': '' });
  const session = sessionOn(board);
  await session.session('mode', { mode: 'pm' });
  const prompts = ['thanks', 'Where is the cart stored?', 'Notiere bitte: der Export verliert die letzte Zeile.'];
  for (const prompt of prompts) {
    await session.prompt(prompt);
    await session.tool('Read', `${board.root}/src/a.ts`);
    assert.deepEqual(await session.stop('All right.'), {});
  }
  assert.doesNotMatch(sessionOn(board, 'other').start(), /unread/);

  await session.prompt('Rename it');
  await session.tool('Edit', `${board.root}/src/a.ts`);
  assert.match(JSON.stringify(await session.stop('Renamed.')), /there is new work/);
  assert.deepEqual((await session.session('next')).input, { unread_turns: 4 });
  assert.match(JSON.stringify(await board.call('board_session', { action: 'turns' })), /letzte Zeile/);
  await session.prompt('thanks');
  assert.deepEqual(await session.stop('You are welcome.'), {});

  await session.prompt('Run the tests');
  await session.failure('Error: the cart is empty');
  assert.match(JSON.stringify(await session.stop('One fails.')), /there is new work/);
  await session.prompt('Read the mailer');
  assert.match(JSON.stringify(await session.stop(ASIDE)), /there is new work/);
});

test('an interruption that holds no claim is said once', async (t) => {
  const board = await newBoard(t, { 'src/a.ts': '' });
  const session = sessionOn(board, 'cut-off');
  await session.prompt('Rename it');
  await session.tool('Edit', `${board.root}/src/a.ts`);
  session.end();
  assert.match(sessionOn(board, 'first').start(), /Interrupted here: session "cut-off"/);
  assert.doesNotMatch(sessionOn(board, 'second').start(), /Interrupted/);
});
