import type { TestContext } from 'node:test';
import { installHost } from './install-host.ts';
import { isolatedExeca, type RunOptions, scratchFolder } from './scratch.ts';
import type { ScriptedModel } from './scripted-model.ts';

interface SessionOptions extends RunOptions {
  allowedTools?: string[];
}

const HEADLESS_FLAGS = [
  '--print',
  '--verbose',
  '--include-hook-events',
  '--permission-mode',
  'default',
  '--input-format',
  'stream-json',
  '--output-format',
  'stream-json',
];

/** Claude Code in a home of its own, because a home remembers a server's failed start. */
export async function setUpClaudeCode(t: TestContext, model: ScriptedModel) {
  const executable = await installHost('claude');
  const home = await scratchFolder(t, 'claude home');
  const claude = isolatedExeca(home, {
    ANTHROPIC_API_KEY: 'dummy',
    ANTHROPIC_BASE_URL: model.url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  });
  const cli = (...args: string[]) => claude(executable, args, { stdin: 'ignore' });

  /** Runs one session. Each prompt is sent when the turn before it has ended. */
  async function converse(prompts: string[], { cwd, env = {}, allowedTools = [], flags = [] }: SessionOptions) {
    const permissions = allowedTools.length > 0 ? ['--allowedTools', allowedTools.join(',')] : [];
    const session = claude(executable, [...HEADLESS_FLAGS, ...permissions, ...flags], { cwd, env });
    const unsent = [...prompts];
    const sendNextPrompt = () => {
      const content = unsent.shift();
      if (content === undefined) session.stdin.end();
      else session.stdin.write(`${JSON.stringify({ type: 'user', message: { role: 'user', content } })}\n`);
    };

    const events = [];
    sendNextPrompt();
    for await (const line of session) {
      const event = JSON.parse(line);
      events.push(event);
      if (event.type === 'result') sendNextPrompt();
    }
    return summarise(events);
  }

  return {
    home,
    cli,
    converse,
    run: (prompt: string, options: SessionOptions) => converse([prompt], options),
    /** Rejects, with the validator's output, on any error or warning. */
    validate: (path: string) => cli('plugin', 'validate', '--strict', path),
    async installPlugin(marketplaceSource: string, plugin: string) {
      await cli('plugin', 'marketplace', 'add', marketplaceSource);
      await cli('plugin', 'install', plugin);
    },
  };
}

function summarise(events) {
  const results = events.filter((event) => event.type === 'result');
  return {
    events,
    /** Lists the session's tools, commands, agents and servers. */
    init: events.find((event) => event.subtype === 'init'),
    hooks: events.filter((event) => event.subtype === 'hook_response'),
    answers: results.map((event) => event.result),
    permissionDenials: results.flatMap((event) => event.permission_denials ?? []),
    sessionId: results.at(-1)?.session_id,
  };
}
