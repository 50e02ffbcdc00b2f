import { sha256 } from '../../common/digest.ts';
import { UsageError } from '../../common/errors.ts';
import { plural } from '../../common/text.ts';
import { settledBoard } from '../../page/board/page-board.ts';
import { pageHistory } from '../../page/history/page-history.ts';
import { linkPrefixFor } from '../../page/link-base.ts';
import { listUsualPorts, loadPageKey } from '../../page/live/address.ts';
import { followBoard } from '../../page/live/follow-board.ts';
import type { PageHistory } from '../../page/model.ts';
import { type PageAssets, readAssets } from '../../page/page-html.ts';
import { offlinePage, writePage } from '../../page/write-page.ts';
import { type BoardRef, isInWorkTree } from '../../store/boards.ts';
import type { Checkout } from '../../store/checkout.ts';
import { boardsFor, noBoard, selectBoard } from '../../store/select-board.ts';
import { type Command, type Invocation, type Output, textFlag } from '../command.ts';
import { startIndexingLine } from '../render/indexing.ts';
import { keepHeapSmall } from '../start/heap.ts';
import { writeOut } from '../terminal.ts';

function checkUsage({ flags, words }: Invocation): void {
  if (words.length + Number(flags.project !== undefined) > 1) throw new UsageError('Name one project at most.');
  if (flags.stdout && (flags.serve || flags.json)) throw new UsageError('--stdout cannot go with --serve or --json.');
  if (flags.port === undefined) return;
  if (!flags.serve) throw new UsageError('--port goes with --serve.');
  if (!/^\d+$/.test(String(flags.port)) || Number(flags.port) > 65_535) {
    throw new UsageError(`--port must be a number up to 65535, not ${JSON.stringify(flags.port)}.`);
  }
}

function linkPrefix({ flags }: Invocation, ref: BoardRef): string | undefined {
  const base = textFlag(flags, 'link-base');
  if (isInWorkTree(ref)) return linkPrefixFor(base ?? process.env.EB_VIEW_LINK_BASE, ref.path);
  if (base) throw new UsageError(`--link-base links to the repository's files, and ${ref.path} is not among them.`);
  return undefined;
}

function readHistory(checkout: Checkout): Promise<PageHistory> {
  const { onProgress, end } = startIndexingLine();
  // Progress is for a person: a script that captures the page wants nothing else.
  return pageHistory(checkout, process.stderr.isTTY ? onProgress : undefined).finally(end);
}

async function writePages(invocation: Invocation, project: string | undefined, assets: PageAssets): Promise<Output> {
  const checkout = invocation.checkout();
  const { boards, problems } = boardsFor(checkout, project);
  if (boards.length === 0) throw noBoard(checkout, problems);
  const pages: { project: string; path: string }[] = [];
  const warnings = [...problems];
  const history = await readHistory(checkout);
  for (const ref of boards) {
    const board = await settledBoard(ref);
    const path = writePage(board, assets, { history, linkPrefix: linkPrefix(invocation, ref) });
    pages.push({ project: ref.project, path });
    if (board.broken.length > 0) {
      warnings.push(`${plural(board.broken.length, 'file')} of ${ref.project} could not be read. The page says why.`);
    }
  }
  return { result: { pages, warnings }, text: [...pages.map(({ path }) => `Wrote ${path}`), ...warnings].join('\n') };
}

async function serve(invocation: Invocation, ref: BoardRef, assets: PageAssets): Promise<Output> {
  const { servePage } = await import('../../page/live/serve.ts');
  const { port } = invocation.flags;
  const read = followBoard(ref, sha256(assets.script, 12), linkPrefix(invocation, ref));
  const site = { read, assets, key: loadPageKey(ref.checkout) };
  const url = await servePage(site, port === undefined ? listUsualPorts(ref) : [Number(port)]);
  return { result: { project: ref.project, url }, text: `${ref.project} is at ${url}\nPress Ctrl+C to stop.` };
}

export const command: Command = {
  words: '[project]',
  description: "Writes board.html in each project's folder: one page that needs no network.",
  flags: {
    project: { type: 'string', help: 'Only this project' },
    stdout: { type: 'boolean', help: 'Print the page, and write no file' },
    'link-base': { type: 'string', help: "Link records under this web address of the repository's files" },
    serve: { type: 'boolean', help: 'Serve it on 127.0.0.1, following the files, with claims, the inbox and briefs' },
    port: { type: 'string', help: 'The port to serve on. Default: the same one each time' },
  },
  run: async (invocation) => {
    checkUsage(invocation);
    const { flags, words, launch } = invocation;
    keepHeapSmall(launch);
    const project = words[0] ?? textFlag(flags, 'project');
    const assets = readAssets(launch.executable);
    if (!flags.stdout && !flags.serve) return writePages(invocation, project, assets);
    const ref = await selectBoard(invocation.checkout(), { project });
    if (flags.serve) return serve(invocation, ref, assets);
    const options = { linkPrefix: linkPrefix(invocation, ref), history: await readHistory(ref.checkout) };
    const html = offlinePage(await settledBoard(ref), assets, options);
    // Print it unchanged, because the page's Content Security Policy has the hash of its script.
    writeOut(html);
    return undefined;
  },
};
