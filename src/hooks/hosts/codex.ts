import { homedir } from 'node:os';
import { join } from 'node:path';
import { asString, readEvent } from '../payload.ts';
import { blockStop, type Host, nestContext, unlessEmpty } from './host.ts';

/** A server that declares this capability is told the session's folder in each call. */
export const CODEX_SANDBOX = 'codex/sandbox-state-meta';

interface CallMeta {
  [CODEX_SANDBOX]?: { sandboxCwd?: string };
  'x-codex-turn-metadata'?: { workspaces?: Record<string, unknown> };
}

export const codex: Host = {
  title: 'Codex',
  oldest: '0.152.0',
  findHome: () => process.env.CODEX_HOME || join(homedir(), '.codex'),
  registry: 'config.toml',
  install:
    'codex plugin marketplace add <repository> --ref <release tag> && codex plugin marketplace upgrade && codex plugin add engineering-board@engineering-board',
  client: /codex/,
  async findFolder(given) {
    const meta: CallMeta = Object(given);
    const workspaces = Object.keys(meta['x-codex-turn-metadata']?.workspaces ?? {});
    return meta[CODEX_SANDBOX]?.sandboxCwd ?? (workspaces.length === 1 ? workspaces[0] : undefined);
  },
  readEvent(payload) {
    const event = readEvent(payload);
    // A manifest cannot pass `agent_id`: a field that the main agent lacks fails the hook. A subagent's thread has it too.
    const thread = asString(Object(payload._meta).threadId);
    return thread && thread !== event.session ? { ...event, agent: thread } : event;
  },
  // It has no line for the user, and refuses a reply with a key that it does not know.
  reply: ({ context, goOn }, payload) =>
    unlessEmpty({ hookSpecificOutput: nestContext(context, payload), ...blockStop(goOn) }),
};
