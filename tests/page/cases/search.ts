import assert from 'node:assert/strict';
import { type Case, EVERY_WAY, section } from '../reader.ts';
import type { SamplePages } from '../sample-pages.ts';

export const searchCases = ({ sample }: SamplePages): Case[] => [
  {
    name: 'search finds a label, an id as typed, "ruled out" and quoted words, each with an excerpt',
    ways: ['mouse'],
    async run(reader) {
      await reader.open(sample);
      for (const [words, ids, excerpt] of [
        ['local-midnight', ['P003', 'B012', 'B011', 'B010'], /Has the pattern local-midnight/],
        ['b15', ['B015'], /^$/],
        ['ruled out broker', ['H001'], /^Ruled out: The broker log/],
        ['“SANDBOX” gateway', ['Q001'], /^Ask about the sandbox too/],
        ['"local midnight" \'coupons\'', ['B010'], /local-midnight/],
        ['"twice when"', ['B004'], /^$/],
        ['(c++', [], /^$/],
      ] as const) {
        await reader.page.evaluate(`location.hash = ${JSON.stringify(`${new URLSearchParams({ q: words })}`)}`);
        await reader.seesIds('.matches', [...ids]);
        await reader.sees('.matches .note', excerpt);
      }
    },
  },
  {
    name: 'a search from a scrolled list shows its matches, and each card says why it is there',
    ways: EVERY_WAY,
    async run(reader) {
      await reader.open(sample);
      await reader.choose('.cluster-head', 'money-as-float');
      await reader.search('ruled out');
      await reader.seesOnScreen('.matches .row', 'H001');
      await reader.sees('.matches mark', /^Ruled\nout/);
      await reader.sees('.cluster .within', /^Holds the match H001 $/);
      assert.deepEqual(await reader.texts('.cluster h3'), ['retry-without-idempotency']);
    },
  },
  {
    name: 'filters narrow the board',
    ways: ['mouse'],
    async run(reader) {
      await reader.open(`${sample}#view=board`);
      await reader.seesIds(section('Review'), ['B003', 'B011']);
      await reader.seesIds(section('Validate'), ['B008']);
      await reader.page.select('[aria-label=Domain]', 'payments');
      await reader.page.select('[aria-label=Priority]', 'P0');
      await reader.seesIds(section('To do'), ['B004']);
      await reader.seesIds(section('Done'), ['B001']);
    },
  },
  {
    name: 'Tab leads from the search box to a match, and Escape leads back to it',
    ways: ['keyboard'],
    async run(reader) {
      await reader.open(sample);
      await reader.search('pick lists');
      await reader.seesIds('.matches', ['B003']);
      for (let tabs = 0; tabs < 8 && !(await reader.text('.matches a:focus')); tabs++)
        await reader.page.keyboard.press('Tab');
      await reader.page.keyboard.press('Enter');
      await reader.sees('.panel:focus h2', /pick lists/);
      await reader.closePanel();
      await reader.hasFocusOn('B003');
    },
  },
];
