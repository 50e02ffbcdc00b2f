import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { sha256 } from '../../common/digest.ts';
import { BoardError, getErrorCode, getMessage } from '../../common/errors.ts';
import type { PageData } from '../model.ts';
import { type PageAssets, pageHtml } from '../page-html.ts';
import type { ReadPage } from './follow-board.ts';

interface Site {
  read: ReadPage;
  assets: PageAssets;
  /** Whoever has it in their address is the clone's owner. */
  key: string;
}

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
async function streamChanges(response: ServerResponse, read: () => Promise<PageData>): Promise<void> {
  const send = (change: object): boolean => response.write(`data: ${JSON.stringify(change)}\n\n`);
  writeHead(response, 200, 'text/event-stream');
  // A suspended server keeps its connections open, so only silence tells the page that it has stopped.
  const pulse = setInterval(() => response.writableNeedDrain || send({}), POLL_MS);
  let sent: Record<string, unknown> = {};
  try {
    while (!response.destroyed) {
      if (!response.writableNeedDrain) {
        // Null, which JSON keeps, takes away a part that an earlier server sent.
        const now = Object.entries(await read()).map(([part, value]) => [part, value ?? null] as const);
        const changed = now.filter(([part, value]) => !isDeepStrictEqual(value, sent[part]));
        if (changed.length > 0) send(Object.fromEntries(changed));
        sent = Object.fromEntries(now);
      }
      await sleep(POLL_MS);
    }
  } finally {
    clearInterval(pulse);
  }
}

async function answer(request: IncomingMessage, response: ServerResponse, site: Site) {
  if (!OWN_HOST.test(request.headers.host ?? '')) return writeHead(response, 403).end('Open this page at 127.0.0.1.\n');
  if (request.method !== 'GET' && request.method !== 'HEAD') {
    return writeHead(response.setHeader('allow', 'GET, HEAD'), 405).end('This page is read-only.\n');
  }
  const [path, query] = (request.url ?? '').split('?');
  // Digests are compared, so that the time taken says nothing about the key.
  const isOwner = sha256(new URLSearchParams(query).get('key') ?? '') === sha256(site.key);
  const read = (): Promise<PageData> => site.read({ isOwner });
  if (path === '/events' && request.method === 'GET') return streamChanges(response, read);
  if (path !== '/') return writeHead(response, 404).end('Only the page is served.\n');
  const html = pageHtml(await read(), site.assets);
  return writeHead(response, 200, 'text/html').end(html);
}

async function listenOnAny(server: Server, [port, ...others]: readonly number[]): Promise<void> {
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (error) {
    if (others.length > 0) return listenOnAny(server, others);
    const cause = getErrorCode(error) === 'EADDRINUSE' ? 'it is in use' : getMessage(error);
    throw new BoardError(`Port ${port} cannot be used: ${cause}. Choose another with --port.`);
  }
}

/** Serves the page on the first of these ports that is free, until the process ends. Gives the owner's address. */
export async function servePage(site: Site, ports: readonly number[]): Promise<string> {
  const server = createServer((request, response) => {
    answer(request, response, site).catch((error: unknown) => {
      // When its event stream ends, the page shows "Disconnected" and reconnects.
      if (response.headersSent) response.end();
      else writeHead(response, 500).end(`${getMessage(error)}\n`);
    });
  });
  await listenOnAny(server, ports);
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/?key=${site.key}`;
}
