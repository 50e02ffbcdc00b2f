import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { BOTH_WIDTHS, type Case, EVERY_WAY, eventually, type Reader } from '../reader.ts';
import type { SamplePages } from '../sample-pages.ts';

const mark = (id: string) => `.node[data-key="${id}"]`;

async function measureGap(reader: Reader) {
  const [a, b] = [await reader.box(`${mark('B004')} .mark`), await reader.box(`${mark('B001')} .mark`)];
  return Math.round(Math.hypot(a.x - b.x, a.y - b.y));
}

/** Two pixels beside a solid line of the open cluster, where a dashed one passes within the pointer's reach. */
const SPOT_NEAR_BOTH = `(() => {
  const { x: left, y: top } = document.querySelector('.canvas > svg').getBoundingClientRect();
  const trace = (path) => Array.from({ length: 200 }, (_, at) => path.getPointAtLength((path.getTotalLength() * at) / 199));
  const [solid, dashed] = ['.link:not(.claimed)', '.link.claimed'].map((kind) => [...document.querySelectorAll(kind)].flatMap(trace));
  const distance = (points, { x, y }) => Math.min(...points.map((point) => Math.hypot(point.x - x, point.y - y)));
  const isFree = ({ x, y }) => document.elementFromPoint(left + x, top + y)?.matches('.island circle');
  const spots = solid.map(({ x, y }) => ({ x: Math.round(left + x + 2) - left, y: Math.round(top + y) - top }));
  const spot = spots.find((one) => distance(solid, one) > 1 && distance(dashed, one) > 4 && distance(dashed, one) < 5 && isFree(one));
  return spot && [left + spot.x, top + spot.y];
})()`;

export const graphCases = ({ sample }: SamplePages): Case[] => [
  {
    name: 'a mark opens its record, with its Markdown, its file and the reason for each link',
    ways: ['mouse'],
    async run(reader) {
      await reader.open(sample);
      await reader.choose(mark('B004'));
      await reader.sees('.panel .markdown strong', /^production$/);
      await reader.sees('.connections', /B004 is a recurrence of B001.*H002 cites B004/);
      assert.ok(existsSync(new URL(await reader.page.$eval('.file a', (link) => link.href))));
      await reader.page.reload();
      await reader.sees('.panel h2', /Refund is issued twice/);
      await reader.page.evaluate('history.back()');
      await reader.sees('.panel', /^$/);
    },
  },
  {
    name: 'a view that was zoomed by hand stays beside the panel, with its labels',
    ways: EVERY_WAY,
    async run(reader) {
      await reader.open(`${sample}#q=retry-without`);
      const before = await measureGap(reader);
      if (reader.way === 'mouse') {
        await (await reader.find(mark('P001'))).hover();
        await reader.page.mouse.wheel({ deltaY: -100 });
      } else await reader.choose('[aria-label="Zoom in"]');
      await eventually(async () => assert.ok((await measureGap(reader)) > before));
      const zoomed = await measureGap(reader);
      await reader.choose(mark('P001'));
      await reader.sees('.panel h2', /retry-without-idempotency/);
      if (reader.way === 'phone') await reader.closePanel();
      await reader.settle();
      assert.equal(await measureGap(reader), zoomed);
      await reader.seesOnScreen(mark('P001'));
      await reader.sees('.node-label', /P001/);
    },
  },
  {
    name: 'a solid line beside a dashed one gives its own reason, to a pointer or a tap',
    ways: BOTH_WIDTHS,
    async run(reader) {
      await reader.open(`${sample}#q=retry-without`);
      await reader.reach('.canvas');
      const [x, y] = (await reader.page.evaluate(SPOT_NEAR_BOTH)) as number[];
      if (reader.way === 'phone') await reader.page.touchscreen.tap(x, y);
      else await reader.page.mouse.move(x, y);
      await reader.sees('.caption', /^B00\d (?:has the pattern|is a recurrence of)/);
      await reader.settle();
      assert.equal((await reader.texts('.link.lit:not(.claimed)')).length, 1);
      assert.doesNotMatch(reader.page.url(), /cluster=/);
    },
  },
];
