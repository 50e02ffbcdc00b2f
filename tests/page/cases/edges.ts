import assert from 'node:assert/strict';
import { BOARD } from '../../support/product.ts';
import { BOTH_WIDTHS, type Case } from '../reader.ts';
import type { SamplePages } from '../sample-pages.ts';

export const edgeCases = ({ sample, large, awkward }: SamplePages): Case[] => [
  {
    name: 'axe finds nothing serious in any view or theme, and none scrolls sideways',
    ways: BOTH_WIDTHS,
    async run(reader) {
      await reader.open(`${sample}#theme=${reader.way === 'phone' ? 'dark' : 'light'}`);
      for (const [hash, ready] of [
        ['q=broker', 'mark'],
        ['view=history&place=pay/charge.ts', '.hunk'],
        ['view=board', '.ticket'],
        ['view=knowledge&record=H004', '.file'],
      ]) {
        await reader.page.evaluate(`location.hash = '${hash}'`);
        await reader.find(ready);
        await reader.findsItAccessible();
      }
    },
  },
  {
    name: 'markup stays text, images load nothing, secrets are masked, and a broken record is a notice',
    ways: ['mouse'],
    async run(reader) {
      const { published, markup, token, loads } = awkward;
      await reader.open(`${published[0]}#record=B001`);
      await reader.sees('.panel', /Image not loaded: shot/);
      assert.equal(await reader.text('.panel h2'), `${markup} [masked]`);
      assert.deepEqual(await reader.texts('.markdown a[href]'), ['three']);
      await reader.sees('.notices', /B003-torn.md: skipped: its frontmatter is not closed/);
      for (const hash of ['view=board', 'view=knowledge', 'view=history', 'view=history&q=onerror']) {
        await reader.open(`${published[0]}#${hash}`);
        await reader.find('.sheet', markup);
        assert.deepEqual(await reader.texts('#page :is(img, script)'), []);
        assert.ok(!(await reader.page.content()).includes(token));
      }
      assert.deepEqual(loads, []);
    },
  },
  {
    name: 'the map of a young history claims no trend',
    ways: ['mouse'],
    async run(reader) {
      await reader.open(`${awkward.published[0]}#view=history`);
      await reader.sees('.tile', /^1 app\.ts$/);
      assert.doesNotMatch(await reader.text('.fix-map'), /share|since/i);
    },
  },
  {
    name: "--link-base takes the repository's address or the board's, and an old board's archive dates its fixes",
    ways: ['mouse'],
    async run(reader) {
      for (const url of awkward.published) {
        await reader.open(`${url}#record=b1`);
        const href = await (await reader.find('.file a')).evaluate((link) => link.href);
        assert.equal(href, `${awkward.web}/${BOARD}/bugs/B001-record.md`);
        await reader.sees('.timeline', /1 came after a fix/);
      }
    },
  },
  {
    name: 'a large board draws its best clusters, says what it left out, and reaches the rest by search',
    ways: ['mouse'],
    async run(reader) {
      await reader.open(large);
      await reader.sees('.caption', /Showing 12 of 20 clusters\. Search to reach 64 more records\./);
      await reader.search('n200x');
      await reader.find('.node[data-key="B201"]');
    },
  },
];
