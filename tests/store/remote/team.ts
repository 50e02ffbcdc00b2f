import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TestContext } from 'node:test';
import { execa } from 'execa';
import { startGitServer } from '../../support/clones.ts';
import { PRELOAD, range } from '../../support/parallel.ts';
import { BOARD, connect, newBoard } from '../../support/product.ts';
import { commitAll, ENV, EXECUTABLE, git, scratchFolder, writeFiles } from '../../support/scratch.ts';

export const SETTINGS = `${BOARD}/settings.json`;
/** On a busy machine a slow answer must not be taken for none. */
const PATIENT = { ENGINEERING_BOARD_REMOTE_TIMEOUT: '40' };

export const isPush = (request) => request.method === 'POST' && request.url.endsWith('git-receive-pack');

/** A board that shares claims, with `bugs` entries, on a git server. `join` starts an agent in a clone of its own. */
export async function team(t: TestContext, bugs = 1) {
  const first = await newBoard(t);
  for (const n of range(bugs)) await first.bug(`Fault ${n + 1}`);
  commitAll(writeFiles(first.root, { [SETTINGS]: '{"share_claims": true}' }));
  await first.client.close();
  const remote = await startGitServer(first.root);
  t.after(remote.close);

  const joinTeam = async (name: string, { root = remote.clone(name), minutes = 0, env = {} } = {}) => {
    const CLOCK_FILE = join(scratchFolder(), 'clock');
    let offset = 0;
    /** Moves this clone's clock alone. */
    const wait = (more: number) => {
      offset += more * 60_000;
      writeFileSync(CLOCK_FILE, String(offset));
    };
    wait(minutes);
    const all = { ...PRELOAD, ...PATIENT, CLOCK_FILE, ...env };
    const server = await connect(t, root, { env: all });
    return {
      ...server,
      name,
      wait,
      claim: (entry_id = 'B001') => server.call('board_claim', { entry_id, session_id: name }),
      release: (entry_id = 'B001', more = {}) => server.call('board_release', { entry_id, session_id: name, ...more }),
      ready: async () => (await server.call('board_list_entries', { ready: true })).entries.map(({ id }) => id),
      session: (action: string, more = {}) => server.call('board_session', { action, session_id: name, ...more }),
      /** The CLI, without blocking the server in this process. */
      run: async (...args: string[]) => {
        const options = { cwd: root, env: { ...ENV, ...all }, extendEnv: false, reject: false };
        return JSON.parse((await execa(process.execPath, [EXECUTABLE, ...args, '--json'], options)).stdout);
      },
    };
  };
  const refs = () => git(remote.bare, 'for-each-ref', '--format=%(refname)', 'refs/engineering-board');
  return { remote, join: joinTeam, refs };
}

/** Writes a GitHub export of `count` issues, for `import github`. */
export function issuesFile(name: string, first: number, count: number) {
  const issues = range(count).map((n) => ({
    url: `https://example.invalid/o/r/issues/${first + n}`,
    title: `Issue ${n} of ${name}`,
    state: 'OPEN',
    body: '',
    labels: [{ name: 'bug' }],
  }));
  return join(writeFiles(scratchFolder(), { 'issues.json': JSON.stringify(issues) }), 'issues.json');
}
