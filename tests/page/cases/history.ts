import assert from 'node:assert/strict';
import { BOTH_WIDTHS, type Case, EVERY_WAY, section } from '../reader.ts';
import type { SamplePages } from '../sample-pages.ts';

export const historyCases = ({ fresh }: SamplePages): Case[] => [
  {
    name: 'a new board opens on recurring trouble, with its timeline and hunks, and on causes and dead ends',
    ways: BOTH_WIDTHS,
    async run(reader) {
      await reader.open(fresh);
      await reader.sees('.summary', /20 commits.*16 are fixes/);
      await reader.sees('.cluster.open', /duplicate charge \(pay\/charge\.ts\).*Fixed 4 times in 30 days/s);
      assert.equal((await reader.texts('.cluster.open .timeline path.fixed')).length, 4);
      await reader.sees('.hunk .added', /sendOnce\(idempotencyKey, attempt4\)/);
      await reader.sees('.hunk .removed', /attempt3/);
      await reader.sees(section('Causes'), /Fix the subject.*the header was folded twice/);
      await reader.sees(section('Dead ends'), /the spam filter.*Pool the mail connections.*The relay drops idle ones/);
      await reader.choose('nav a', 'Board');
      await reader.sees('main', /no entries yet.*16 fixes in git history/);
    },
  },
  {
    name: 'the map shows where fixes land and how that changes, and leads to each fix',
    ways: EVERY_WAY,
    async run(reader) {
      await reader.open(fresh);
      await reader.sees('.tile.rising', /^4↑ send\.ts$/);
      await reader.sees('.tile.falling', /^8↓ cart\.ts$/);
      await reader.choose('.tile', 'charge.ts');
      await reader.choose('.fixes-here a', 'on restart');
      await reader.sees('.panel', /Fix duplicate charge on restart.*attempt3/s);
      await reader.choose('.panel a', 'duplicate charge (pay');
      await reader.seesOnScreen('.cluster.chosen h3');
    },
  },
  {
    name: 'search covers commits, their causes and their hunks, and narrows the map',
    ways: ['keyboard'],
    async run(reader) {
      await reader.open(fresh);
      await reader.search('folded');
      await reader.sees('.matches', /Fix the subject.*Cause: the header was folded twice/);
      assert.deepEqual(await reader.texts('.tile'), ['1 send.ts']);
      await reader.sees(section('Recurring trouble that holds a match'), /1 hidden by the filter/);
      await reader.search('markCharged');
      await reader.sees('.within', /Holds 4 matches/);
    },
  },
];
