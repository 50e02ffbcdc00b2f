import type { TestContext } from 'node:test';
import { askGitBackend } from '../../support/git-http.ts';
import { serveOnLoopback } from './loopback.ts';
import { isolatedExeca, scratchFolder } from './scratch.ts';

/** Serves a bare clone of `repository`, so that a host installs committed files only. Both refuse `file://`. */
export async function serveRepository(t: TestContext, repository: string) {
  const folder = await scratchFolder(t, 'remote');
  const run = isolatedExeca(folder);
  const git = (...args: string[]) => run('git', ['--git-dir', 'plugin.git', ...args]);
  await run('git', ['clone', '--bare', repository, 'plugin.git']);

  // Hosts clone shallowly, which needs the smart protocol.
  const baseUrl = await serveOnLoopback(t, async (request, response) => {
    const { status, headers, body } = await askGitBackend(folder, request);
    response.writeHead(status, headers).end(body);
  });

  return { url: `${baseUrl}/plugin.git`, tag: (name: string) => git('tag', name) };
}
