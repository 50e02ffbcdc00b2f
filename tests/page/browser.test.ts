import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import type { Browser, Page } from 'puppeteer-core';
import { BROWSERS } from './browser.ts';
import { edgeCases } from './cases/edges.ts';
import { graphCases } from './cases/graph.ts';
import { historyCases } from './cases/history.ts';
import { knowledgeCases } from './cases/knowledge.ts';
import { testLivePage } from './cases/live.ts';
import { placeCases } from './cases/place.ts';
import { searchCases } from './cases/search.ts';
import { EVERY_WAY, readerOf } from './reader.ts';
import { writeSamplePages } from './sample-pages.ts';

/* Each browser starts once, and all cases share its one tab and a few pages. */

const pages = await writeSamplePages();
const cases = [historyCases, knowledgeCases, searchCases, placeCases, graphCases, edgeCases].flatMap((list) =>
  list(pages),
);

describe('the page', { concurrency: true }, () => {
  after(pages.close);
  for (const { name, skip, launch } of BROWSERS) {
    describe(`in ${name}`, { skip, concurrency: 1 }, () => {
      let browser: Browser;
      let page: Page;
      const errors: string[] = [];
      before(async () => {
        browser = await launch();
        page = await browser.newPage();
        page.on('pageerror', (error) => errors.push(String(error)));
        page.on('console', (message) => /Content.Security/.test(message.text()) && errors.push(message.text()));
      });
      after(() => browser.close());
      for (const way of EVERY_WAY) {
        for (const { name, run } of cases.filter(({ ways }) => ways.includes(way))) {
          test(`${name} (${way})`, async () => {
            await run(readerOf(page, way));
            assert.deepEqual(errors.splice(0), []);
          });
        }
      }
      test('the served page', async (t) => {
        await testLivePage(t, page);
        assert.deepEqual(errors.splice(0), []);
      });
    });
  }
});
