import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ENV, EXECUTABLE } from '../../tests/support/scratch.ts';

export interface Server {
  pid: number;
  /** The text of the answer. A failure throws, so that none is ever timed as a result. */
  call: (name: string, input?: object) => Promise<string>;
  close: () => Promise<void>;
}

/** Connects the SDK's client to our server, or to another one. */
export async function startServer(
  cwd: string,
  command = process.execPath,
  args = [EXECUTABLE, 'mcp'],
): Promise<Server> {
  const client = new Client({ name: 'bench', version: '1' });
  const transport = new StdioClientTransport({ command, args, cwd, env: ENV });
  await client.connect(transport);
  return {
    pid: transport.pid ?? 0,
    close: () => client.close(),
    call: async (name, input = {}) => {
      const { content, isError } = await client.callTool({ name, arguments: { ...input } }, undefined, {
        timeout: 600_000,
      });
      const text = (content as { text: string }[]).map((block) => block.text).join('');
      if (isError) throw new Error(`${name}: ${text}`);
      return text;
    },
  };
}

export async function callJson<Result>(server: Server, name: string, input: object = {}): Promise<Result> {
  return JSON.parse(await server.call(name, input));
}

/** Previews, then applies. */
export async function applyPlan(server: Server, name: string, input: object): Promise<void> {
  const { plan_id } = await callJson<{ plan_id: string }>(server, name, input);
  await server.call(name, { apply: plan_id });
}
