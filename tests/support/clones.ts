import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { askGitBackend } from './git-http.ts';
import { git, scratchFolder } from './scratch.ts';

/** `cut` drops the connection before git sees the request, and `cut-answer` after git has acted on it. */
export type Trouble = 'cut' | 'cut-answer' | 'hang' | 'login';

/** A real git server on loopback, with a bare copy of `repository`. `trouble` decides what befalls each request. */
export async function startGitServer(repository: string) {
  const folder = scratchFolder('server');
  const bare = join(folder, 'shop.git');
  git(folder, 'clone', '-q', '--bare', repository, bare);
  for (const setting of ['http.receivepack', 'receive.fsckObjects']) git(bare, 'config', setting, 'true');
  const server = createServer(async (request, response) => {
    remote.requests++;
    const trouble = await remote.trouble?.(request);
    if (trouble === 'hang') return;
    if (trouble === 'cut') return void request.socket.destroy();
    if (trouble === 'login') return void response.writeHead(401, { 'WWW-Authenticate': 'Basic realm="git"' }).end();
    const { status, headers, body } = await askGitBackend(folder, request);
    if (trouble === 'cut-answer') request.socket.destroy();
    else response.writeHead(status, headers).end(body);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const remote = {
    bare,
    url: `${url}/shop.git`,
    requests: 0,
    trouble: undefined as
      | undefined
      | ((request: IncomingMessage) => Trouble | undefined | Promise<Trouble | undefined>),
    /** Its requests have the header `x-clone`. It is copied by path, since the server runs in this very process. */
    clone(name = '') {
      const root = scratchFolder();
      git(folder, 'clone', '-q', '-c', `http.extraHeader=x-clone: ${name}`, bare, root);
      git(root, 'remote', 'set-url', 'origin', remote.url);
      return root;
    },
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
  return remote;
}
