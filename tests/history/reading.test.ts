import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { cleanMessages } from '../../src/history/message.ts';
import { maskSecrets } from '../../src/records/secrets/mask.ts';
import { cliJson, connect } from '../support/product.ts';
import { commitAll, ENV, repository, scratchFolder, writeFiles } from '../support/scratch.ts';

test('messages that are cleaned together come out as each would alone', () => {
  const pieces = [
    'Fix it',
    '\n',
    ' ',
    'token=',
    'abc123def456',
    'Bearer ',
    `ghp_${'a1'.repeat(18)}`,
    'https://u:',
    '@x.io',
  ];
  const message = fc.array(fc.constantFrom(...pieces)).map((parts) => parts.join(''));
  const property = fc.property(fc.array(message), (messages) => {
    const alone = messages.flatMap((one) => cleanMessages([one], maskSecrets));
    assert.deepEqual(cleanMessages(messages, maskSecrets), alone);
  });
  fc.assert(property, { seed: 4, numRuns: 200 });
});

test('a log that arrives in many pieces is read whole, whatever git is set to show', () => {
  const root = repository();
  const settings =
    '[log]\nshowRoot=false\n[diff]\nrenames=copies\n[color]\nui=always\n[i18n]\nlogOutputEncoding=UTF-16\n';
  const commits = Array.from({ length: 400 }, (_, number) => {
    const text = `Fix case${number}x\n\n${'修复 détail '.repeat(100)}`;
    return `commit refs/heads/big\ncommitter T <t@example.invalid> ${1e9 + number} +0000\ndata ${Buffer.byteLength(text)}\n${text}\nM 644 inline 目录/${number}.ts\ndata 0\n\n`;
  });
  assert.equal(spawnSync('git', ['fast-import'], { cwd: root, env: ENV, input: commits.join('') }).status, 0);
  writeFiles(root, { '.git/HEAD': 'ref: refs/heads/big\n', '.git/config': settings });
  assert.equal(cliJson(root, ['setup']).commits, 400);
  assert.deepEqual(cliJson(root, ['context', 'case399x']).incidents[0].files, ['目录/399.ts']);
});

test('a git that hangs holds up neither a hook nor the end of the server', {
  skip: process.platform === 'win32' && 'The stand-in for git is a script.',
}, async (t) => {
  const root = repository();
  cliJson(root, ['setup']);
  commitAll(root, 'Add the board');
  const script = `#!${process.execPath}\nrequire('fs').writeFileSync(__dirname + '/started', '');\nif (/log|rev-list/.test(process.argv.join(' '))) setTimeout(() => {}, 50000);\n`;
  const bin = writeFiles(scratchFolder(), { git: script });
  chmodSync(join(bin, 'git'), 0o755);
  const preload = writeFiles(scratchFolder('preload'), {
    'idle.cjs': `process.on('beforeExit', () => require('fs').writeFileSync(__dirname + '/idle', ''));`,
  });
  const env = { PATH: bin, NODE_OPTIONS: `--require ${JSON.stringify(join(preload, 'idle.cjs'))}` };
  const { raw, client } = await connect(t, root, { env });
  const hook = { hook_event_name: 'UserPromptSubmit', session_id: 's', cwd: root, prompt: 'The timer leaks' };
  assert.ok(!(await raw('board_hook', hook)).isError);
  for (let tries = 0; !existsSync(join(bin, 'started')); tries++) {
    assert.ok(tries < 300, 'The update never began.');
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  await client.close();
  assert.ok(existsSync(join(preload, 'idle')), 'The server had to be killed.');
});
