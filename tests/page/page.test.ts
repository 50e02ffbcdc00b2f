import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { after, before, describe, test } from 'node:test';
import axe from 'axe-core';
import type { Browser, Locator, Page } from 'playwright-core';
import { formatId } from '../../src/records/ids.ts';
import { BOARD, connect } from '../support/product.ts';
import { commitOnDay, writeFiles } from '../support/scratch.ts';
import { BROWSER, launchBrowser, servedPage, writtenPage } from './browser.ts';
import { emptyBoard, hypothesisFile, recordFile, sampleBoard } from './sample-board.ts';

const BUG = { status: 'open', priority: 'P2', discovered: '2026-06-03', affects: 'web/app.ts' };

describe('the page in a browser', { skip: !BROWSER && 'no Chromium or Chrome is on PATH' }, () => {
  let browser: Browser;
  let sample: string;
  before(async () => {
    sample = writtenPage(sampleBoard());
    browser = await launchBrowser();
  });
  after(() => browser.close());

  /** A page that must log no error, which a load that its policy refused would be. */
  async function open(t, url: string, options = {}) {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, reducedMotion: 'reduce', ...options });
    const errors: string[] = [];
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('console', (message) => /Content Security/.test(message.text()) && errors.push(message.text()));
    t.after(async () => {
      await page.close();
      assert.deepEqual(errors, []);
    });
    await page.goto(url);
    return page;
  }

  const shows = (where: Page | Locator, text: string | RegExp) => where.getByText(text).first().waitFor();
  const region = (page: Page, name: string) => page.getByRole('region', { name, exact: true });
  const panelOf = (page: Page) => page.getByRole('complementary', { name: 'Record' });
  const idsIn = (where: Locator) => where.locator('.id').allTextContents();

  async function assertAccessible(page: Page) {
    await page.evaluate(axe.source);
    const { violations } = await page.evaluate<axe.AxeResults>('axe.run({ resultTypes: ["violations"] })');
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    assert.deepEqual(
      serious.map(({ id, nodes }) => `${page.url()} ${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
      [],
    );
  }

  test('it opens on the best investigation, with its score, members, recurrence and causes', async (t) => {
    const page = await open(t, sample);
    const first = page.locator('.cluster').first();
    await shows(first, 'retry-without-idempotency');
    const parts = await first.locator('.score-parts b').allTextContents();
    assert.equal(parts.length, 5);
    assert.equal(
      parts.reduce((sum, points) => sum + Number(points), 0),
      Number(await first.locator('.score').textContent()),
    );
    assert.deepEqual(await idsIn(first), ['B005', 'B004', 'B003', 'B002', 'B001', 'H002', 'H001']);
    await shows(first, '4 came after a fix');
    await shows(first, 'The broker log shows one delivery');
    assert.equal(await page.locator('.cluster', { hasText: 'local-midnight' }).locator('.returned').count(), 0);
  });

  test('a feature of a pattern is related work, and neither an incident nor a fix', async (t) => {
    const slow = { ...BUG, pattern: ['slow'] };
    const files = {
      ...recordFile('F001', { ...slow, title: 'Add a cache', status: 'resolved', resolved: '2026-06-01' }),
      ...recordFile('B001', { ...slow, title: 'Search lags' }),
      ...recordFile('B002', { ...slow, title: 'Cart lags' }),
    };
    const card = (await open(t, writtenPage(writeFiles(emptyBoard(), files)))).locator('.cluster');
    await shows(card, 'Related work');
    assert.equal(await card.locator('.timeline .key').textContent(), '2 incidents');
  });

  test('a record opens from the graph, with its Markdown, its file and the reason for each link', async (t) => {
    const page = await open(t, sample);
    await region(page, 'Graph').getByRole('link', { name: /^B004/ }).locator('.mark').click();
    const panel = panelOf(page);
    assert.equal(await panel.locator('.markdown strong').textContent(), 'production');
    await shows(panel, 'B004 is a recurrence of B001');
    await shows(panel, 'H002 cites B004');
    assert.ok(existsSync(new URL(await panel.locator('.file a').getAttribute('href'), sample)));
    await page.reload();
    await shows(panel, 'Refund is issued twice');
    await page.goBack();
    await panel.waitFor({ state: 'detached' });
    await page.locator('.link.claimed').first().dispatchEvent('pointerenter');
    await shows(page.locator('.caption'), /^H001 cites B002: Its trace/);
  });

  test('search reaches into bodies, and filters narrow the board', async (t) => {
    const page = await open(t, sample);
    await page.getByRole('searchbox').fill('SANDBOX gateway');
    await shows(page, '1 record matches');
    assert.deepEqual(await idsIn(region(page, 'Matches')), ['Q001']);
    await page.getByRole('link', { name: 'Clear' }).click();
    await page.getByRole('link', { name: 'Board', exact: true }).click();
    await region(page, 'Review').waitFor();
    assert.deepEqual(await idsIn(region(page, 'Review')), ['B003', 'B011']);
    assert.deepEqual(await idsIn(region(page, 'Validate')), ['B008']);
    await page.getByLabel('Domain').selectOption('payments');
    await page.getByLabel('Priority').selectOption('P0');
    await shows(page, '2 records match');
    assert.deepEqual(await idsIn(region(page, 'To do')), ['B004']);
    assert.deepEqual(await idsIn(region(page, 'Done')), ['B001']);
  });

  test('knowledge shows outcomes, what was ruled out and learnings', async (t) => {
    const page = await open(t, `${sample}#view=knowledge`);
    await shows(region(page, 'Hypotheses'), 'Amounts are whole cents now.');
    await shows(region(page, 'Hypotheses'), 'It happens again once this cause is removed.');
    await shows(region(page, 'Ruled out'), 'The broker log shows one delivery');
    await shows(region(page, 'Learnings'), 'Convert to a decimal only for display.');
    assert.equal(await page.locator('.value div', { hasText: 'tested by a fix' }).locator('dd').textContent(), '1');
  });

  test('the keyboard searches, opens a record and comes back', async (t) => {
    const page = await open(t, sample);
    await page.keyboard.press('/');
    await page.keyboard.type('pick lists');
    await shows(page, '1 record matches');
    await region(page, 'Matches').getByRole('link').press('Enter');
    await page.locator('.panel:focus').waitFor();
    await page.keyboard.press('Escape');
    await region(page, 'Matches').locator('a:focus').waitFor();
    assert.equal(await panelOf(page).count(), 0);
  });

  test('axe finds nothing serious in either theme, and a narrow screen does not scroll sideways', async (t) => {
    const narrow = { colorScheme: 'dark', viewport: { width: 360, height: 740 } };
    for (const options of [{ colorScheme: 'light' }, narrow]) {
      const page = await open(t, sample, options);
      for (const [hash, ready] of [
        ['', '.node'],
        ['view=board', '.ticket'],
        ['view=knowledge', '.value'],
        ['record=H004', '.file'],
      ]) {
        await page.goto(`${sample}#${hash}`);
        await page.locator(ready).first().waitFor();
        await assertAccessible(page);
        assert.ok(await page.evaluate('document.documentElement.scrollWidth <= innerWidth'), hash);
      }
    }
  });

  test('markup stays text, images load nothing, secrets are masked, and a broken record is a notice', async (t) => {
    let requests = 0;
    const host = createServer((_request, response) => response.end(String(++requests))).listen(0, '127.0.0.1');
    t.after(() => host.close());
    await once(host, 'listening');
    const image = `http://127.0.0.1:${host.address().port}/a.png`;
    const markup = `</script><!--<script><img src="${image}" onerror="document.title='ran'">`;
    const token = `ghp_${'a1B2'.repeat(9)}`;
    const body = `${markup}\n\n![shot](${image}) [one](javascript:alert(1)) [two](JAVASCRIPT&#58;alert(1)) [three](${image}) ${token}`;
    const root = writeFiles(emptyBoard(), {
      ...recordFile(
        'B001',
        { ...BUG, title: `${markup} ${token}`, affects: markup, pattern: ['__proto__'], note: markup },
        body,
      ),
      ...recordFile('B002', { ...BUG, title: 'Plain', pattern: ['__proto__'] }),
      ...hypothesisFile('H001', 'P001', 'proposed', markup, ['B001', 'B002']),
      [`${BOARD}/bugs/B003-torn.md`]: '---\nid: B003\n',
    });
    const url = writtenPage(root);
    const page = await open(t, `${url}#record=B001`);
    await shows(panelOf(page), 'Image not loaded: shot');
    assert.equal(await panelOf(page).locator('h2').textContent(), `${markup} [masked]`);
    assert.deepEqual(await page.locator('.markdown a[href]').allTextContents(), ['three']);
    assert.ok(!(await page.content()).includes(token));
    await page.locator('.notices summary').click();
    await shows(page, /B003-torn.md: skipped: its frontmatter is not closed/);
    for (const view of ['board', 'knowledge']) {
      await page.goto(`${url}#view=${view}`);
      await shows(page.locator('.sheet'), markup);
      assert.equal(await page.locator('#page :is(img, script)').count(), 0);
    }
    assert.equal(requests, 0);
  });

  test("--link-base takes the repository's address or the board's, and an old board's archive dates its fixes", async (t) => {
    const root = writeFiles(emptyBoard(), {
      ...recordFile('B001', {
        ...BUG,
        title: 'First',
        status: 'resolved',
        discovered: '2026-01-01',
        pattern: ['leak'],
      }),
      ...recordFile('B002', { ...BUG, title: 'Second', pattern: ['leak'] }),
      [`${BOARD}/ARCHIVE.md`]: '# Archive\r\n- B001 | First | resolved: 2026-02-01\r\n',
    });
    const repository = 'https://example.invalid/shop/blob/main';
    for (const base of [repository, `${repository}/${BOARD}/`]) {
      const page = await open(t, `${writtenPage(root, '--link-base', base)}#record=b1`);
      assert.equal(await page.locator('.file a').getAttribute('href'), `${repository}/${BOARD}/bugs/B001-record.md`);
      await shows(page, '1 came after a fix');
    }
  });

  test('a large board draws its best clusters, says what it left out, and reaches the rest by search', async (t) => {
    const bugs = Array.from({ length: 300 }, (_, index) =>
      recordFile(formatId('B', index + 1), {
        ...BUG,
        title: `Fault n${index}x`,
        pattern: index < 200 ? [`kind-${index % 20}`] : [],
      }),
    );
    const page = await open(t, writtenPage(writeFiles(emptyBoard(), Object.assign({}, ...bugs))));
    await shows(page, 'Showing 12 of 20 clusters. Search to reach 64 more records.');
    await page.getByRole('searchbox').fill('n299x');
    await region(page, 'Graph').getByRole('link', { name: /^B300/ }).waitFor();
  });

  test('an empty board says what to do first, and the served page follows the files', async (t) => {
    const root = emptyBoard();
    for (const [index, cause] of ['on retry', 'after a timeout', 'on restart', 'on a double click'].entries()) {
      const code = `function charge() {\n  sendOnce(idempotencyKey, attempt${index});\n${'  markCharged();\n'.repeat(index + 1)}}\n`;
      commitOnDay(writeFiles(root, { 'pay/charge.ts': code }), index * 10, `Fix duplicate charge ${cause}`);
    }
    const page = await open(t, await servedPage(t, root));
    await shows(page, '/board-promote');
    const agent = await connect(t, root);
    await agent.bug('Totals drift overnight');
    await region(page, 'Graph').getByRole('link', { name: 'B001 Totals drift overnight' }).waitFor();

    await page.getByRole('link', { name: 'Activity' }).click();
    await agent.call('board_claim', { entry_id: 'B001', session_id: 'night-shift' });
    await agent.call('board_capture_finding', {
      kind: 'bug',
      title: 'The export skips a row',
      evidence: 'Row 7 is missing.',
    });
    await shows(region(page, 'Claims'), 'Held by night-shift');
    await shows(region(page, 'Sessions'), 'night-shift');
    await shows(region(page, 'Inbox'), 'The export skips a row');
    await shows(region(page, 'Trouble spots in git history'), 'Fix duplicate charge on restart');
    await assertAccessible(page);
  });
});
