import { homedir } from 'node:os';
import { join } from 'node:path';
import { readEvent } from '../payload.ts';
import { type Host, nestContext, unlessEmpty } from './host.ts';

export const claude: Host = {
  title: 'Claude Code',
  oldest: '2.1.139',
  findHome: () => process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'),
  registry: 'plugins/installed_plugins.json',
  install: 'claude plugin marketplace add <repository> && claude plugin install engineering-board',
  client: /^claude-code$/,
  readEvent(payload) {
    const event = readEvent(payload);
    // A background agent's result also comes as a prompt.
    return event.prompt.startsWith('<task-notification>') ? { ...event, prompt: '' } : event;
  },
  reply: ({ context, notice, goOn, toolInput }, payload) =>
    unlessEmpty({
      // Context at Stop makes the agent go on. So would a block, but that is shown as an error.
      hookSpecificOutput: toolInput
        ? { hookEventName: 'PreToolUse', updatedInput: toolInput }
        : nestContext(goOn ?? context, payload),
      systemMessage: notice,
    }),
};
