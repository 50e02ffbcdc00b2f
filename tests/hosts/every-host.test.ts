import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { test } from 'node:test';
import { CART, CAUSE, DEAD_END, DIAGNOSIS, SYMPTOM, SYMPTOM_AGAIN } from '../support/debugging.ts';
import { cliJson } from '../support/product.ts';
import { commitAll, filesUnder, PROJECT_ROOT, readFile, writeFiles } from '../support/scratch.ts';
import { claudeActor, codexActor, copilotActor, geminiActor } from './actors.ts';
import { assertKeptPrivately, CHECK, cartProject, FLOOR, NOTE, ROUND } from './cart-project.ts';
import { entryOf, INCIDENT, LESSON, SYMPTOM as MAIL_SYMPTOM, projectWithMemory } from './plugin-source.ts';
import { installHost } from './support/install-host.ts';

const FAILING = 'echo "Error: duplicate key value violates unique constraint mail_outbox_pkey"; exit 1';
const SEND = ['export const send = () => {};', 'export const send = () => 1;'];
const firstTold = ({ requests }, text: string) => requests.findIndex((request) => request.text.includes(text));

test('every host', async (t) => {
  const hosts = await Promise.all([claudeActor(t), codexActor(t), copilotActor(t), geminiActor(t)]);
  const [, codex, copilot, gemini] = hosts;
  /** One test for each host. They run at once, since each has its own model. */
  const onEach = (title: string, some, check) =>
    t.test(title, { concurrency: true }, (group) =>
      Promise.all(some.map((host) => group.test(host.name, () => check(host)))),
    );
  const projects = new Map(hosts.map((host) => [host, cartProject()]));

  await onEach('a session that debugs keeps its cause', hosts, async (host) => {
    const { root } = projects.get(host);
    const steps = [host.shell(CHECK), ...host.edit(root, CART, FLOOR, ROUND), host.shell(CHECK), DIAGNOSIS];
    host.play(...steps);
    await host.run(SYMPTOM, { cwd: root });
    assert.equal(host.requests.length, steps.length);
    assert.ok(host.requests[0].text.includes(NOTE));
    assertKeptPrivately(root);
  });

  await onEach('the cause that each other host kept is recalled, in another worktree', hosts, async (host) => {
    for (const keeper of hosts.filter((other) => other !== host)) {
      host.play('I will look.');
      await host.run(SYMPTOM_AGAIN, { cwd: projects.get(keeper).other });
      assert.deepEqual([firstTold(host, CAUSE), firstTold(host, DEAD_END)], [0, 0], `kept by ${keeper.name}`);
    }
  });

  await onEach('ENGINEERING_BOARD=off stops every hook, and tools still find the repository', hosts, async (host) => {
    const root = projectWithMemory();
    host.play(host.shell(FAILING), ...host.edit(root, 'src/mail.ts', ...SEND), host.board('board_status'), DIAGNOSIS);
    await host.run(MAIL_SYMPTOM, { cwd: root, env: { ENGINEERING_BOARD: 'off' } });
    assert.match(readFile(root, 'src/mail.ts'), /=> 1/);
    assert.deepEqual([firstTold(host, NOTE), firstTold(host, 'Engineering Board: ')], [-1, -1]);
    assert.match(host.requests.at(-1).toolResults.at(-1), /B001/);
    assert.ok(!existsSync(join(root, '.git/engineering-board/sessions')));
  });

  await onEach('a failing command and an edit bring their memory', [copilot, gemini], async (host) => {
    const root = projectWithMemory();
    const capture = host.board('board_capture_finding', { kind: 'bug', title: 'It is slow' });
    host.play(host.shell(FAILING), ...host.edit(root, 'src/mail.ts', ...SEND), capture, 'Done.');
    await host.run('Have a look around.', { cwd: join(root, 'src') });
    assert.deepEqual([firstTold(host, INCIDENT), firstTold(host, LESSON)], [1, 2]);
    assert.ok(host.requests[3].toolResults[2].includes(`"root":${JSON.stringify(root)}`));
    assert.deepEqual(cliJson(root, ['resume', '--list']).sessions, []);
  });

  await onEach('an edit that takes back a fix is told so', [copilot, gemini], async (host) => {
    const { root } = projects.get(host);
    commitAll(root, 'Round the total');
    // Copilot gives some models a patch tool in place of its edit tool.
    const [undo, env] = host.patch
      ? [[host.patch(CART, ROUND, FLOOR)], { COPILOT_MODEL: 'gpt-5.3-codex' }]
      : [host.edit(root, CART, ROUND, FLOOR), {}];
    host.play(...undo, 'Done.');
    await host.run('Tidy the cart.', { cwd: root, env });
    assert.equal(firstTold(host, 'this edit goes against history'), 1);
  });

  await onEach(
    "Stop starts a worker's loop, whose step has the agent's method",
    [codex, copilot, gemini],
    async (host) => {
      const root = projectWithMemory();
      cliJson(root, ['update', 'B001', '--needs', 'review']);
      const session =
        (action: string, more = {}) =>
        () => {
          const [{ session_id, process: liveness }] = cliJson(root, ['resume', '--list', '--all']).sessions;
          if (process.platform === 'linux') assert.equal(liveness, 'alive');
          return host.board('board_session', { action, session_id, ...more });
        };
      host.play(
        session('mode', { mode: 'worker', discipline: 'review' }),
        'I am a worker.',
        session('next'),
        session('report', { result: 'done', notes: 'It is sound.' }),
        session('next'),
        'Reviewed.',
      );
      await host.run('Be a worker.', { cwd: root });
      const { method } = JSON.parse(/\{.*\}/.exec(host.requests[3].toolResults[1])[0]);
      const executable = /node "(.*?)" check/.exec(method)[1];
      const written = readFile(PROJECT_ROOT, 'agents/code-reviewer.md').split('---\n')[2].trim();
      assert.equal(method, written.replace(/\$\{CLAUDE_PLUGIN_ROOT\}/, dirname(dirname(executable))));
      assert.ok(existsSync(executable));
      assert.deepEqual([entryOf(root, 'B001').needs, host.requests.length], ['validate', 6]);
    },
  );

  const skip = Boolean(process.env.OLDEST_HOSTS) && 'The oldest versions report too little of a subagent.';
  await t.test('a subagent is told apart from the main agent', { concurrency: true, skip }, async (group) => {
    const task = `Look into this: ${MAIL_SYMPTOM}`;
    const delegations = new Map([
      [
        codex,
        [
          {
            tool: 'spawn_agent',
            namespace: 'collaboration',
            input: { task_name: 'a', message: task, fork_turns: 'none' },
          },
          { tool: 'wait_agent', namespace: 'collaboration', input: {} },
        ],
      ],
      [
        copilot,
        [{ tool: 'task', input: { name: 'a', agent_type: 'general-purpose', description: 'Look', prompt: task } }],
      ],
    ]);
    const check = async (host) => {
      const root = projectWithMemory();
      const isMain = ({ text }) => text.includes('Delegate it.');
      const main = [...delegations.get(host), host.shell('cat src/mail.ts'), 'It is found.'];
      const subagent = [host.shell('cat src/mail.ts'), DIAGNOSIS];
      host.play(...Array(main.length + subagent.length).fill((request) => (isMain(request) ? main : subagent).shift()));
      await host.run('Delegate it.', { cwd: root });
      const lastOfSubagent = host.requests.findLast((request) => !isMain(request));
      assert.deepEqual(
        [NOTE, LESSON].filter((text) => !lastOfSubagent.text.includes(text)),
        [],
      );
      assert.ok(host.requests.at(-1).text.includes(LESSON), 'the main agent gets its own brief');
      const [journal, ...others] = Object.values(filesUnder(join(root, '.git/engineering-board/sessions')));
      const prompts = journal
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line))
        .filter(({ type }) => type === 'prompt');
      assert.deepEqual([prompts.map(({ text }) => text), others], [['Delegate it.'], []]);
      assert.equal(cliJson(root, ['search', 'truncated']).unreviewed[0].cause, CAUSE);
    };
    await Promise.all([codex, copilot].map((host) => group.test(host.name, () => check(host))));
  });

  await t.test('doctor finds each host, its version, its last hook and the trust of Codex', async () => {
    const [claude] = hosts;
    const programs = await Promise.all(['claude', 'codex', 'copilot', 'gemini'].map(installHost));
    const env = {
      PATH: [...programs.map(dirname), process.env.PATH].join(delimiter),
      HOME: copilot.home,
      CLAUDE_CONFIG_DIR: join(claude.home, '.claude'),
      CODEX_HOME: join(codex.home, '.codex'),
      GEMINI_CLI_HOME: gemini.home,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      COPILOT_OFFLINE: 'true',
    };
    const check = () => cliJson(projects.get(codex).root, ['doctor'], { env }).installation.slice(2);
    const checks = check();
    assert.deepEqual(
      checks.map(({ remedy }) => remedy),
      Array(4).fill(undefined),
    );
    for (const { found } of checks) assert.match(found, /^\d+\.\d+\.\d+, .*hooks last ran 20/);
    assert.match(checks[1].found, /6 of 6 hooks trusted/);

    writeFiles(env.CODEX_HOME, {
      'config.toml': readFile(env.CODEX_HOME, 'config.toml').replace(/^trusted_\w*hash.*/gm, ''),
    });
    const [untrusted] = cliJson(projects.get(codex).root, ['doctor'], {
      env: { PATH: env.PATH, CODEX_HOME: env.CODEX_HOME },
    }).installation.filter(({ name }) => name === 'Codex');
    assert.match(`${untrusted.found} ${untrusted.remedy}`, /0 of 6 hooks trusted.* Open \/hooks/);
  });
});
