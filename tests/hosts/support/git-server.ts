import type { TestContext } from 'node:test';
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
    const { pathname, search } = new URL(request.url ?? '/', baseUrl);
    const { stdout } = await run('git', ['http-backend'], {
      input: request,
      encoding: 'buffer',
      stripFinalNewline: false,
      reject: false,
      env: {
        GIT_PROJECT_ROOT: folder,
        GIT_HTTP_EXPORT_ALL: '1',
        PATH_INFO: pathname,
        QUERY_STRING: search.slice(1),
        REQUEST_METHOD: request.method,
        CONTENT_TYPE: request.headers['content-type'],
        HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
      },
    });
    const { status, headers, body } = parseCgiOutput(Buffer.from(stdout));
    response.writeHead(status, headers).end(body);
  });

  return { url: `${baseUrl}/plugin.git`, tag: (name: string) => git('tag', name) };
}

function parseCgiOutput(output: Buffer) {
  const separator = '\r\n\r\n';
  const headEnd = output.indexOf(separator);
  const headLines = output.toString('utf8', 0, headEnd).split('\r\n');
  const { Status = '200', ...headers } = Object.fromEntries(headLines.map((line) => line.split(': ')));
  return { status: Number.parseInt(Status, 10), headers, body: output.subarray(headEnd + separator.length) };
}
