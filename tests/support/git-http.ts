import type { IncomingMessage } from 'node:http';
import { execa } from 'execa';

/** Git's own answer to a request of its smart HTTP protocol, for the bare repositories in `folder`. */
export async function askGitBackend(folder: string, request: IncomingMessage) {
  const { pathname, search } = new URL(request.url ?? '/', 'http://127.0.0.1');
  const { stdout } = await execa('git', ['http-backend'], {
    input: request,
    encoding: 'buffer',
    stripFinalNewline: false,
    reject: false,
    extendEnv: false,
    env: {
      PATH: process.env.PATH,
      HOME: folder,
      GIT_PROJECT_ROOT: folder,
      GIT_HTTP_EXPORT_ALL: '1',
      PATH_INFO: pathname,
      QUERY_STRING: search.slice(1),
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers['content-type'],
      HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
    },
  });
  const output = Buffer.from(stdout);
  const separator = '\r\n\r\n';
  const headEnd = output.indexOf(separator);
  const headLines = output.toString('utf8', 0, headEnd).split('\r\n').filter(Boolean);
  const { Status = '200', ...headers } = Object.fromEntries(headLines.map((line) => line.split(': ')));
  return { status: Number.parseInt(Status, 10), headers, body: output.subarray(headEnd + separator.length) };
}
