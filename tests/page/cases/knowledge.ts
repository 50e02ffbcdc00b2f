import assert from 'node:assert/strict';
import { BOTH_WIDTHS, type Case, EVERY_WAY, linkTo, section } from '../reader.ts';
import type { SamplePages } from '../sample-pages.ts';

export const knowledgeCases = ({ sample }: SamplePages): Case[] => [
  {
    name: 'a rank says what each part means, which entry earned it, and what ties the members',
    ways: EVERY_WAY,
    async run(reader) {
      await reader.open(sample);
      await reader.sees('.cluster.open', /^1retry-without-idempotency5 bugs.*4 came after a fix/s);
      await reader.seesIds('.cluster.open', ['B005', 'B004', 'B003', 'B002', 'B001', 'H002', 'H001']);
      const points = (await reader.texts('.open .score-parts b')).map(Number);
      assert.equal(
        points.reduce((sum, part) => sum + part),
        Number(await reader.text('.open .score')),
      );
      await reader.choose('.reasons summary');
      await reader.sees('.reasons[open]', /Severity 20B001, B004 are P0\.Its worst incident: 20 for P0/);
      await reader.sees('.reasons', /In payments \(B001\), mail \(B002\).*B005 was found on 2026-06-02/);
      await reader.sees('.ties', /All 5 have the pattern retry-without-idempotency\.B004 is a recurrence of B001/);
      await reader.choose('.reasons a', 'B004');
      await reader.sees('.panel h2', /Refund is issued twice/);
    },
  },
  {
    name: 'a cluster of features is shown as features',
    ways: BOTH_WIDTHS,
    async run(reader) {
      await reader.open(`${sample}#q=resume-an-order`);
      await reader.sees('.cluster.open', /3 features in web.*Planned work, not breakage/);
      assert.doesNotMatch(
        await reader.text('.cluster.open > :not(.reasons)'),
        /incident|after a fix|cause is proposed/,
      );
    },
  },
  {
    name: 'a filter keeps the knowledge that is about its entries, and says what it hides',
    ways: EVERY_WAY,
    async run(reader) {
      await reader.open(sample);
      await reader.page.select('[aria-label=Priority]', 'P0');
      await reader.choose('nav a', 'Knowledge');
      await reader.seesIds(section('Hypotheses'), ['H002']);
      await reader.sees(section('Ruled out'), /1 hidden by the filter/);
      assert.doesNotMatch(await reader.text('main'), /has been rejected|None\./);
      await reader.choose(`${section('Ruled out')} a`, 'Clear it');
      await reader.seesIds(section('Ruled out'), ['H001']);
      await reader.page.select('[aria-label=Domain]', 'catalog');
      await reader.seesIds(section('Hypotheses'), ['H002', 'H003']);
    },
  },
  {
    name: 'a changed mind is shown as it stands now: reopened, ruled out or retired, and why',
    ways: BOTH_WIDTHS,
    async run(reader) {
      await reader.open(`${sample}#view=knowledge`);
      await reader.sees(
        section('Hypotheses'),
        /midnightreopenedReopened on 2026-05-01: One host runs on local time\.Reopened byB012/,
      );
      assert.doesNotMatch(await reader.text('main'), /VerdictEvery host/);
      await reader.sees(section('Ruled out'), /one delivery for each duplicate\.Ruled out byB003 Warehouse gets two/);
      await reader.seesIds(section('Learnings'), ['L002', 'L001']);
      await reader.sees(section('Learnings'), /Round at every stepretiredRetired: Replaced by L002/);
      assert.deepEqual(await reader.texts(`${section('Learnings')} .good`), ['supported']);
      await reader.sees('.value', /tested by a fix1.*Learnings supported1/);
      await reader.choose(linkTo('H001'));
      await reader.sees('.connections', /B003 ruled out H001: The broker log/);
    },
  },
  {
    name: "a hypothesis's outcomes are in words, in its whole record too",
    ways: EVERY_WAY,
    async run(reader) {
      await reader.open(`${sample}#record=H004`);
      await reader.choose('.panel summary');
      const sentence = /The fix of B013 held, as watched until 2026-03-01, which confirmed this hypothesis: Amounts/;
      await reader.sees('.panel > .points', sentence);
      await reader.sees('.panel .markdown', sentence);
      assert.doesNotMatch(await reader.text('.panel'), /json|event_id/);
    },
  },
];
