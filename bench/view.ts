/* The page's size, build time and load time, on boards of real records with made-up patterns and hypotheses. */
import { rmSync, statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { formatId } from '../src/records/ids.ts';
import { openCheckout, statePath } from '../src/store/checkout.ts';
import { BROWSERS } from '../tests/page/browser.ts';
import { writtenPage } from '../tests/page/pages.ts';
import { hypothesisFile, recordFile } from '../tests/page/sample-board.ts';
import { EXECUTABLE, writeFiles } from '../tests/support/scratch.ts';
import { boardOf, realRecords, setsFromArguments } from './support/boards.ts';
import { median, printMachine, printTable, runProcess, timeOnce } from './support/timing.ts';

const RUNS = 5;
const sets = setsFromArguments();

/** Half of the entries have a pattern. A few patterns are large and most are small, and each has a hypothesis. */
function patternedBoard(count: number): string {
  const patterns = Math.ceil(count / 30);
  const patternOf = (index: number): number => 1 + Math.floor(patterns * ((index * 0.618034) % 1) ** 2);
  const records = realRecords(sets, count);
  const root = boardOf(records, (index) => ({
    pattern_ids: index % 2 ? [] : [formatId('P', patternOf(index))],
    resolved: index % 4 ? records[index]?.date.slice(0, 10) : undefined,
  }));
  for (let number = 1; number <= patterns; number++) {
    const members = [...records.keys()].filter((index) => index % 2 === 0 && patternOf(index) === number);
    const cited = members.slice(0, 3).map((index) => formatId('B', index + 1));
    const [pattern, status] = [formatId('P', number), ['proposed', 'confirmed', 'rejected'][number % 3] as string];
    writeFiles(root, {
      ...recordFile(pattern, { label: `kind-of-trouble-${number}`, status: 'active' }),
      ...hypothesisFile(formatId('H', number), pattern, status, `A shared cause of trouble ${number}`, cited),
    });
  }
  return root;
}

function timeCommand(root: string, command: string, isCold: boolean): Promise<number> {
  if (isCold) rmSync(statePath(openCheckout(root), 'cache'), { recursive: true, force: true });
  return timeOnce(() => runProcess(process.execPath, [EXECUTABLE, command], root));
}

const [chromium] = BROWSERS;
if (chromium.skip) throw new Error(chromium.skip);
const browser = await chromium.launch();

/** By the page's own clock: until the graph is painted, and then from a click on a node until its text is shown. */
async function timeLoad(url: string): Promise<{ load: number; open: number }> {
  const page = await browser.newPage();
  await page.setViewport({ width: 1440, height: 900 });
  await page.evaluateOnNewDocument(`
    const painted = async (selector) => {
      do await new Promise(requestAnimationFrame); while (!document.querySelector(selector));
      await new Promise((resolve) => setTimeout(resolve));
      return performance.now();
    };
    window.times = painted('a.node').then(async (load) => {
      document.querySelector('a.node').dispatchEvent(new MouseEvent('click', { bubbles: true }));
      return { load, open: (await painted('.panel .file')) - load };
    });`);
  await page.goto(url);
  const times = (await page.evaluate('window.times')) as { load: number; open: number };
  await page.close();
  return times;
}

async function measure(count: number) {
  const root = patternedBoard(count);
  const url = writtenPage(root);
  const runs: Record<'index' | 'cold' | 'warm' | 'load' | 'open', number>[] = [];
  for (let run = 0; run < RUNS; run++) {
    const index = await timeCommand(root, 'insights', true);
    const cold = await timeCommand(root, 'view', true);
    runs.push({ index, cold, warm: await timeCommand(root, 'view', false), ...(await timeLoad(url)) });
  }
  const of = (name: keyof (typeof runs)[number]): number => median(runs.map((run) => run[name]));
  const megabytes = statSync(fileURLToPath(url)).size / 1e6;
  return {
    count,
    megabytes,
    index: of('index'),
    cold: of('cold'),
    warm: of('warm'),
    load: of('load'),
    open: of('open'),
  };
}

const [small, large] = [await measure(100), await measure(3000)];
await browser.close();
printMachine();
printTable(
  'The page',
  ['Entries', 'MB', 'Cold index (insights) ms', 'Cold view ms', 'Warm view ms', 'Load ms', 'First record ms'],
  [small, large].map((row) => Object.values(row)),
);
printTable(
  'At 3,000 entries',
  ['Measure', 'Result', 'Target'],
  [
    ['Size, MB', large.megabytes, 'under 5'],
    ['Cold view / cold index', large.cold / large.index, 'under 2'],
    ['Load / load at 100 entries', large.load / small.load, 'under 3'],
  ],
);
