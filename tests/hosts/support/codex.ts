import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { TestContext } from 'node:test';
import { installHost } from './install-host.ts';
import { isolatedExeca, type RunOptions, scratchFolder } from './scratch.ts';
import type { ScriptedModel } from './scripted-model.ts';

/** Codex picks the calling convention by model name, so the name must be one that it knows. */
const MODEL_NAMES = { code: process.env.OLDEST_HOSTS ? 'gpt-5.6-sol' : 'gpt-6.3-astra', functions: 'gpt-5.5' };

interface CodexOptions {
  toolCalls?: keyof typeof MODEL_NAMES;
  /** TOML tables to append to `config.toml`, such as a server's approval mode. */
  config?: string;
}

interface ExecOptions extends RunOptions {
  sandbox?: 'read-only' | 'workspace-write';
}

export async function setUpCodex(t: TestContext, model: ScriptedModel, options: CodexOptions = {}) {
  const executable = await installHost('codex');
  const home = await scratchFolder(t, 'codex home');
  const codexHome = join(home, '.codex');
  await mkdir(codexHome);
  await writeFile(join(codexHome, 'config.toml'), configToml(model.url, options));
  const codex = isolatedExeca(home, { CODEX_HOME: codexHome, SCRIPTED_MODEL_KEY: 'dummy' });
  const cli = (...args: string[]) => codex(executable, args, { stdin: 'ignore' });

  async function callAppServer(method: string, params: object) {
    const server = codex(executable, ['app-server']);
    const send = (message: object) => server.stdin.write(`${JSON.stringify(message)}\n`);
    send({ id: 'handshake', method: 'initialize', params: { clientInfo: { name: 'host-tests', version: '1' } } });
    let reply = { result: undefined, error: 'no reply' };
    for await (const line of server) {
      const message = JSON.parse(line);
      if (message.id === 'handshake') send({ id: 'call', method, params });
      if (message.id !== 'call') continue;
      reply = message;
      server.stdin.end();
    }
    if (reply.error) throw new Error(`${method} failed: ${JSON.stringify(reply.error)}`);
    return reply.result;
  }

  /** The hooks with their `trustStatus`, and the manifest's `warnings` and `errors`. */
  async function listHooks(cwd: string) {
    const { data } = await callAppServer('hooks/list', { cwds: [cwd] });
    return data[0];
  }

  return {
    home,
    cli,
    listHooks,
    /** `plugin` is `name@marketplace`. Trust in a root plugin survives only a `ref` and this order of commands. */
    async installPlugin(marketplaceSource: string, plugin: string, ref?: string) {
      await cli('plugin', 'marketplace', 'add', marketplaceSource, ...(ref ? ['--ref', ref] : []));
      if (ref) await cli('plugin', 'marketplace', 'upgrade');
      await cli('plugin', 'add', plugin);
    },
    /** Grants what a user grants with `/hooks`. */
    async trustHooks(cwd: string) {
      const { hooks } = await listHooks(cwd);
      const value = Object.fromEntries(hooks.map((hook) => [hook.key, { trusted_hash: hook.currentHash }]));
      await callAppServer('config/batchWrite', { edits: [{ keyPath: 'hooks.state', mergeStrategy: 'upsert', value }] });
    },
    /** Succeeds even when a hook or tool fails, so assert on the model's requests and on files. */
    async exec(prompt: string, { cwd, env = {}, sandbox = 'workspace-write', flags = [] }: ExecOptions) {
      const args = ['exec', '--json', '--sandbox', sandbox, ...flags, prompt];
      const { stdout, stderr } = await codex(executable, args, { cwd, env, stdin: 'ignore' });
      const events = stdout.split('\n').map((line) => JSON.parse(line));
      return {
        events,
        stderr,
        answer: events.findLast((event) => event.item?.type === 'agent_message')?.item.text,
        sessionId: events.find((event) => event.type === 'thread.started')?.thread_id,
      };
    },
  };
}

function configToml(modelUrl: string, { toolCalls = 'code', config = '' }: CodexOptions): string {
  return `model = "${MODEL_NAMES[toolCalls]}"
model_provider = "scripted"
features = { remote_plugin = false, apps = false, daemon_auto_start = false }
analytics = { enabled = false }

[model_providers.scripted]
name = "scripted"
base_url = "${modelUrl}/v1"
wire_api = "responses"
env_key = "SCRIPTED_MODEL_KEY"
request_max_retries = 0
stream_max_retries = 0

${config}
`;
}
