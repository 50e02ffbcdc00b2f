import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import axe from 'axe-core';
import type { ElementHandle, Page } from 'puppeteer-core';

export const WAYS = {
  mouse: { width: 1440, height: 900 },
  phone: { width: 390, height: 780 },
  keyboard: { width: 1200, height: 800 },
};
export type Way = keyof typeof WAYS;

const PATIENCE_MS = 30_000;
let loads = 0;

export const section = (name: string) => `section[aria-label="${name}"]`;
export const linkTo = (id: string) => `a[href$="record=${id}"], a[href*="record=${id}&"]`;

/** Repeats a check until it passes, since the page answers in its own time. */
export async function eventually(check: () => Promise<unknown>) {
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(25)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** Someone who uses a tab in one way. */
export function readerOf(page: Page, way: Way) {
  const texts = (selector: string) =>
    page.evaluate((css) => [...document.querySelectorAll(css)].map((one) => one.textContent ?? ''), selector);
  /** Waits until what was just done has been drawn. */
  const settle = () => page.evaluate('new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))');
  const find = async (selector: string, text = '') => {
    let index = -1;
    await eventually(async () => {
      index = (await texts(selector)).findIndex((held) => held.includes(text));
      assert.ok(index >= 0, `No ${selector} has "${text}"`);
    });
    const found = await page.evaluateHandle((css, at) => document.querySelectorAll(css)[at], selector, index);
    return found as ElementHandle<HTMLElement>;
  };
  const box = async (selector: string, text?: string) =>
    (await find(selector, text)).evaluate((one) => one.getBoundingClientRect().toJSON());
  const reader = {
    ...{ page, way, texts, find, box, settle },
    async open(url: string) {
      // A new query makes it a new load, and not a move within the page.
      const address = new URL(url);
      address.searchParams.set('load', String(++loads));
      if (page.viewport()?.width !== WAYS[way].width) await page.setViewport(WAYS[way]);
      await page.goto(address.href);
    },
    text: async (selector: string) => (await texts(selector)).join('\n'),
    sees: (selector: string, pattern: RegExp) =>
      eventually(async () => assert.match(await reader.text(selector), pattern)),
    seesIds: (within: string, ids: string[]) =>
      eventually(async () => assert.deepEqual(await texts(`${within} :is(.row, .ticket) .id`), ids)),
    /** Scrolls to it and, by keyboard, goes to it. */
    async reach(selector: string, text?: string) {
      const target = await find(selector, text);
      await target.evaluate((one) => one.scrollIntoView({ block: 'center' }));
      if (way === 'keyboard') {
        assert.ok(await target.evaluate((one) => one.tabIndex >= 0), `Tab does not reach ${selector}`);
        await target.evaluate((one) => one.focus());
      }
      await settle();
      return target;
    },
    async choose(selector: string, text?: string) {
      const target = await reader.reach(selector, text);
      if (way === 'keyboard') await page.keyboard.press('Enter');
      else await (way === 'phone' ? target.tap() : target.click());
      await settle();
    },
    async closePanel() {
      if (way === 'keyboard') await page.keyboard.press('Escape');
      else await reader.choose('.panel [aria-label=Close]');
      await eventually(async () => assert.deepEqual(await texts('.panel'), []));
    },
    async search(words: string) {
      if (way === 'keyboard') await page.keyboard.press('/');
      else await reader.choose('#search');
      await page.$eval('#search', (input) => input.select());
      await page.keyboard.type(words);
    },
    seesOnScreen: (selector: string, text?: string) =>
      eventually(async () => {
        const target = await find(selector, text);
        const isOnTop = await target.evaluate((one) => {
          const { x, y, width, height } = one.getBoundingClientRect();
          return one.contains(document.elementFromPoint(x + width / 2, y + height / 2));
        });
        assert.ok(isOnTop, `${selector} is off screen or covered`);
      }),
    hasFocusOn: (text: string) =>
      eventually(async () =>
        assert.ok((await reader.text(':is(a, input):focus')).includes(text), `The focus is not on ${text}`),
      ),
    async findsItAccessible() {
      await page.evaluate(axe.source);
      const { violations } = (await page.evaluate('axe.run({ resultTypes: ["violations"] })')) as axe.AxeResults;
      const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
      assert.deepEqual(
        serious.map(({ id, nodes }) => `${page.url()} ${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
        [],
      );
      assert.ok(await page.evaluate('document.documentElement.scrollWidth <= innerWidth'), 'It scrolls sideways');
    },
  };
  return reader;
}

export type Reader = ReturnType<typeof readerOf>;

/** One behaviour, tried in each of these ways and in each browser. */
export interface Case {
  name: string;
  ways: Way[];
  run: (reader: Reader) => Promise<void>;
}

export const EVERY_WAY: Way[] = ['mouse', 'phone', 'keyboard'];
export const BOTH_WIDTHS: Way[] = ['mouse', 'phone'];
