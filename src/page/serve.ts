import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { BoardError, getErrorCode, getMessage } from '../common/errors.ts';
import type { PageBoard, PageData } from './model.ts';
import { type PageAssets, pageHtml } from './page-html.ts';

type Read = () => Promise<PageData>;

/** Polling, not watching: a claim can lapse with no file changing, and an unchanged board costs only `stat` calls. */
const POLL_MS = 1000;
/** Other host names are refused, against DNS rebinding. Any port is allowed, because a tunnel may change it. */
const OWN_HOST = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?$/i;
const HEADERS = {
  'cache-control': 'no-store',
  'content-security-policy': "frame-ancestors 'none'",
  'cross-origin-resource-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
};

function writeHead(response: ServerResponse, status: number, type = 'text/plain'): ServerResponse {
  return response.writeHead(status, { ...HEADERS, 'content-type': `${type}; charset=utf-8` });
}

/** Sends each part of the page's data when it changes, for as long as the page is open. */
async function streamChanges(response: ServerResponse, read: Read): Promise<void> {
  writeHead(response, 200, 'text/event-stream').write(`retry: ${POLL_MS}\n\n`);
  let sent: { board?: PageBoard; activity?: string } = {};
  while (!response.destroyed) {
    if (!response.writableNeedDrain) {
      const { board, activity } = await read();
      const now = { board, activity: JSON.stringify(activity) };
      const change = {
        ...(now.board !== sent.board && { board }),
        ...(now.activity !== sent.activity && { activity }),
      };
      if (Object.keys(change).length > 0) response.write(`data: ${JSON.stringify(change)}\n\n`);
      sent = now;
    }
    await sleep(POLL_MS);
  }
}

async function answer(request: IncomingMessage, response: ServerResponse, read: Read, assets: PageAssets) {
  if (!OWN_HOST.test(request.headers.host ?? '')) return writeHead(response, 403).end('Open this page at 127.0.0.1.\n');
  if (request.method !== 'GET' && request.method !== 'HEAD') {
    return writeHead(response.setHeader('allow', 'GET, HEAD'), 405).end('This page is read-only.\n');
  }
  const [path] = (request.url ?? '').split('?');
  if (path === '/events' && request.method === 'GET') return streamChanges(response, read);
  if (path !== '/') return writeHead(response, 404).end('Only the page is served.\n');
  const html = pageHtml(await read(), assets);
  return writeHead(response, 200, 'text/html').end(html);
}

/** Serves the page on loopback until the process ends, and gives its address. Port 0 takes any free one. */
export async function servePage(read: Read, assets: PageAssets, port: number): Promise<string> {
  const server = createServer((request, response) => {
    answer(request, response, read, assets).catch((error: unknown) => {
      // When its event stream ends, the page shows "Disconnected" and reconnects.
      if (response.headersSent) response.end();
      else writeHead(response, 500).end(`${getMessage(error)}\n`);
    });
  });
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error: unknown) => {
    const cause = getErrorCode(error) === 'EADDRINUSE' ? 'it is in use' : getMessage(error);
    throw new BoardError(`Port ${port} cannot be used: ${cause}. Choose another, or leave --port out.`);
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}
