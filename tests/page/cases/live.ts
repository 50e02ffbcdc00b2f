import assert from 'node:assert/strict';
import type { TestContext } from 'node:test';
import type { Page } from 'puppeteer-core';
import { CART_FILES, CAUSE, DEAD_END, debugCart, SYMPTOM_AGAIN } from '../../support/debugging.ts';
import { sessionOn } from '../../support/hooks.ts';
import { newBoard } from '../../support/product.ts';
import { commitAll, git, writeFiles } from '../../support/scratch.ts';
import { servedPage } from '../pages.ts';
import { EVERY_WAY, readerOf, section } from '../reader.ts';

const EVIDENCE = `${'The report has one row less than the table. '.repeat(12)}Row 7 is missing.`;

/** One server and one tab, through a day's events in turn. */
export async function testLivePage(t: TestContext, page: Page) {
  const agent = await newBoard(t, CART_FILES);
  const { root } = agent;
  let served = await servedPage(t, root);
  const reader = readerOf(page, 'mouse');
  const status = (word: string) => reader.sees('.masthead [role=status]', new RegExp(word));
  await reader.open(`${served.url}#view=board`);

  await t.test('follows records and commits', async () => {
    await reader.sees('main', /no entries yet/);
    await agent.bug('Totals drift overnight');
    commitAll(writeFiles(root, { 'src/app.ts': 'start();\n' }), 'Fix the start\n\nCause: nothing called it.');
    await reader.sees('.ticket', /Totals drift overnight/);
    await reader.choose('nav a', 'History');
    await reader.sees(section('Causes'), /nothing called it/);
  });

  await agent.call('board_claim', { entry_id: 'B001', session_id: 'night-shift' });
  await agent.call('board_capture_finding', { kind: 'bug', title: 'The export skips a row', evidence: EVIDENCE });
  await debugCart(sessionOn(agent), root);
  const brief = await sessionOn(agent, 'session-two').prompt(SYMPTOM_AGAIN);

  for (const way of EVERY_WAY) {
    await t.test(`shows the inbox in full, what agents were told and why, and a claim's terms (${way})`, async () => {
      const reader = readerOf(page, way);
      await reader.open(`${served.url}#view=activity`);
      for (const text of [EVIDENCE, CAUSE, DEAD_END]) await reader.find(section('Inbox'), text);
      await reader.find(section('What agents were told'), `session session-two${SYMPTOM_AGAIN}${brief}`);
      await reader.sees(section('Sessions'), /night-shift/);
      if (way === 'phone') await reader.findsItAccessible();
      await reader.choose(`${section('What agents were told')} .row`);
      await reader.sees('.panel', /expected 899 to be 900.*the failing command then passed/);
      await reader.closePanel();
      await reader.choose(`${section('Claims')} .row`);
      await reader.sees('.panel', /Held by night-shift in .*The claim expires .*\d:\d\d/);
    });
  }

  await t.test('says that the board is gone on a branch without it, and returns to the same record', async () => {
    commitAll(root);
    git(root, 'checkout', '-qb', 'before', git(root, 'rev-list', '--max-parents=0', 'HEAD'));
    await reader.sees('main', /The board is gone.*with before checked out/);
    git(root, 'checkout', '-q', 'main');
    await reader.sees('.panel h2', /Totals drift overnight/);
  });

  await t.test('says disconnected while the server is suspended', { skip: process.platform === 'win32' }, async () => {
    served.server.kill('SIGSTOP');
    await status('Disconnected');
    await reader.sees('[role=alert]', /may be out of date/);
    served.server.kill('SIGCONT');
    await status('Live');
  });

  await t.test('reconnects to a restarted server', async () => {
    const { url } = served;
    await served.stop();
    await status('Disconnected');
    await agent.call('board_update_entry', { entry_id: 'B001', title: 'Totals drift at noon' });
    served = await servedPage(t, root);
    assert.equal(served.url, url);
    await reader.sees('.panel h2', /at noon/);
    await status('Live');
    await reader.find(section('Inbox'), CAUSE);
  });
  await page.goto('about:blank');
}
