import { once } from 'node:events';
import { copyFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { formatId } from '../../src/records/ids.ts';
import { BOARD, cliJson } from '../support/product.ts';
import { commitAll, writeFiles } from '../support/scratch.ts';
import { writtenPage } from './pages.ts';
import { emptyBoard, hypothesisFile, recordFile, sampleBoard, sampleHistory } from './sample-board.ts';

const BUG = { status: 'open', priority: 'P2', discovered: '2026-06-03', affects: 'web/app.ts' };
const TOKEN = `ghp_${'a1B2'.repeat(9)}`;
const WEB = 'https://example.invalid/shop/blob/main';

/** Writes the page and keeps it under another name, so that the board can move on. */
function keepPage(root: string, name: string, ...args: string[]) {
  const written = writtenPage(root, ...args);
  const kept = new URL(`${name}.html`, written);
  copyFileSync(new URL(written), kept);
  return kept.href;
}

/** Markup and a secret in records and in commits, and a broken file. */
function awkwardBoard(markup: string, image: string) {
  const root = emptyBoard();
  commitAll(writeFiles(root, { 'web/app.ts': 'one();\n' }), `Fix ${markup}\n\nCause: ${markup} ${TOKEN}`);
  const body = `${markup}\n\n![shot](${image}) [one](javascript:alert(1)) [two](JAVASCRIPT&#58;alert(1)) [three](${image}) ${TOKEN}`;
  const first = { ...BUG, title: `${markup} ${TOKEN}`, affects: markup, pattern: ['__proto__'], note: markup };
  return writeFiles(root, {
    ...recordFile('B001', { ...first, status: 'resolved', discovered: '2026-01-01' }, body),
    ...recordFile('B002', { ...BUG, title: 'Plain', pattern: ['__proto__'] }),
    ...hypothesisFile('H001', 'P001', 'proposed', markup, ['B001', 'B002']),
    [`${BOARD}/bugs/B003-torn.md`]: '---\nid: B003\n',
    [`${BOARD}/ARCHIVE.md`]: '# Archive\r\n- B001 | First | resolved: 2026-02-01\r\n',
  });
}

function largeBoard() {
  const bugs = Array.from({ length: 300 }, (_, index) => {
    const pattern = index < 200 ? [`kind-${index % 20}`] : [];
    return recordFile(formatId('B', index + 1), { ...BUG, title: `Fault n${index}x`, pattern });
  });
  return writeFiles(emptyBoard(), Object.assign({}, ...bugs));
}

/** The offline pages that the browser tests read. */
export async function writeSamplePages() {
  const root = sampleHistory();
  cliJson(root, ['setup']);
  const fresh = keepPage(root, 'fresh');
  sampleBoard(root);
  const sample = keepPage(root, 'sample');
  const grown = keepPage(
    writeFiles(root, recordFile('B019', { ...BUG, title: 'Tooltip blinks', related: ['B017'] })),
    'grown',
  );

  const loads: unknown[] = [];
  const host = createServer(({ url }, response) => response.end(String(loads.push(url)))).listen(0, '127.0.0.1');
  await once(host, 'listening');
  const image = `http://127.0.0.1:${host.address().port}/a.png`;
  const markup = `</script><!--<script><img src="${image}" onerror="document.title='ran'">`;
  const awkward = awkwardBoard(markup, image);
  const published = [WEB, `${WEB}/${BOARD}/`].map((base, at) => keepPage(awkward, `web-${at}`, '--link-base', base));
  return {
    ...{ fresh, sample, grown, large: writtenPage(largeBoard()) },
    awkward: { published, web: WEB, markup, token: TOKEN, loads },
    close: () => void host.close(),
  };
}

export type SamplePages = Awaited<ReturnType<typeof writeSamplePages>>;
