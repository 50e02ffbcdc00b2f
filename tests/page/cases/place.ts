import assert from 'node:assert/strict';
import { type Case, EVERY_WAY, eventually, type Reader, section } from '../reader.ts';
import type { SamplePages } from '../sample-pages.ts';

/** Opens a record and closes it. Its link must stay where it was, and get the focus back. */
async function openAndClose(reader: Reader, selector: string, id: string) {
  await reader.reach(selector, id);
  const { top } = await reader.box(selector, id);
  const isInPlace = async () => assert.ok(Math.abs((await reader.box(selector, id)).top - top) < 2, `${id} has moved`);
  await reader.choose(selector, id);
  await reader.sees('.panel-head', new RegExp(id));
  await isInPlace();
  if (reader.way !== 'phone') await reader.seesOnScreen(selector, id);
  await reader.closePanel();
  await isInPlace();
  await reader.hasFocusOn(id);
}

const isDark = (reader: Reader) =>
  eventually(async () =>
    assert.equal(await reader.page.evaluate('getComputedStyle(document.body).colorScheme'), 'dark'),
  );

export const placeCases = ({ sample, grown }: SamplePages): Case[] => [
  {
    name: 'a hypothesis opens from a closed card, and closes to the same place and focus',
    ways: EVERY_WAY,
    async run(reader) {
      await reader.open(sample);
      await openAndClose(reader, '.cluster:not(.open) .row', 'H004');
    },
  },
  {
    name: "a late card of a long lane stays in view, and today's work leads its lane",
    ways: EVERY_WAY,
    async run(reader) {
      await reader.open(`${sample}#view=board`);
      await reader.sees(`${section('To do')} li:first-child`, /F081P3today/);
      for (const shown of [24, 72]) {
        await reader.choose(`${section('Done')} .more`);
        await eventually(async () => assert.equal((await reader.texts(`${section('Done')} li`)).length, shown));
      }
      await reader.hasFocusOn('F063');
      await openAndClose(reader, '.ticket', 'F020');
    },
  },
  {
    name: '"In the cluster" leads to that cluster during a search',
    ways: EVERY_WAY,
    async run(reader) {
      await reader.open(`${sample}#q=report`);
      await reader.choose('.matches .row', 'B014');
      await reader.choose('.connections p a', 'money-as-float');
      await reader.seesOnScreen('.cluster.open h3', 'money-as-float');
      await reader.hasFocusOn('money-as-float');
    },
  },
  {
    name: 'a saved link follows a cluster that has grown, and says when one is gone',
    ways: EVERY_WAY,
    async run(reader) {
      await reader.open(`${sample}#q=flickers`);
      await reader.choose('.cluster-head');
      await reader.find('.cluster.chosen');
      const link = new URLSearchParams(new URL(reader.page.url()).hash.slice(1));
      link.delete('q');
      await reader.open(`${grown}#${link}`);
      await reader.seesIds('.cluster.open', ['B019', 'B018', 'B017', 'B016']);
      await reader.seesOnScreen('.cluster.open .callout', 'gained or lost entries');
      link.delete('with');
      await reader.open(`${grown}#${link}`);
      await reader.seesOnScreen('.ranking > .callout', 'no longer exists');
      assert.deepEqual(await reader.texts('.cluster.open'), []);
    },
  },
  {
    name: 'dark stays after Back, and when the page is opened again',
    ways: EVERY_WAY,
    async run(reader) {
      await reader.open(`${sample}#theme=light`);
      await reader.choose('nav a', 'Knowledge');
      await reader.choose('[aria-label="Switch light and dark"]');
      await reader.page.evaluate('history.back()');
      await reader.find('.cluster');
      await isDark(reader);
      await reader.open(sample);
      await isDark(reader);
      await reader.page.evaluate('localStorage.clear()');
    },
  },
];
