import { homedir } from 'node:os';
import { join } from 'node:path';
import { tryStat } from '../../store/files/files.ts';
import { asString, type HookEvent, type Payload, readEvent } from '../payload.ts';
import { blockStop, type Host, unlessEmpty } from './host.ts';

/** It ends the output of a command that has finished. */
const EXIT_LINE = /^<[^<>]{0,80}exit code (-?\d+)>$/;

function readToolCall(event: HookEvent, payload: Payload): Partial<HookEvent> {
  const { path, old_str, new_str, view_range } = event.toolInput;
  if (event.tool === 'Bash') {
    const text = asString(Object(payload.tool_result).text_result_for_llm).trimEnd();
    const lastLine = text.lastIndexOf('\n') + 1;
    const code = EXIT_LINE.exec(text.slice(lastLine))?.[1];
    const name = Number(code) ? 'PostToolUseFailure' : event.name;
    return { name, output: text.slice(0, lastLine), isInterrupt: code === undefined };
  }
  // Some models edit with a patch, which is then the whole input.
  const patch = asString(payload.tool_input) || asString(event.toolInput.input);
  if (patch.includes('*** Begin Patch')) return { tool: 'apply_patch', command: patch };
  // Its Read also lists folders.
  if (tryStat(asString(path))?.isDirectory()) return {};
  const [first, last] = Array.isArray(view_range) ? view_range : [];
  const toolInput = { old_string: old_str, new_string: new_str ?? '', offset: first, limit: last - first + 1 };
  return { filePath: asString(path), toolInput };
}

function readOwnFields(event: HookEvent, payload: Payload): Partial<HookEvent> {
  if (event.name === 'PostToolUse') return readToolCall(event, payload);
  if (event.name === 'UserPromptSubmit') {
    // The end of a background command also comes as a prompt.
    if (event.prompt.startsWith('<system_notification>')) return { prompt: '' };
    // SubagentStart is not used: its context would come back as part of this prompt.
    return { startsAgent: event.agent !== undefined };
  }
  if (event.name !== 'Stop') return {};
  // A subagent's Stop is followed by its SubagentStop, which has the answer.
  if (event.agent) return { name: '' };
  const [path, time] = [asString(payload.transcript_path), Date.parse(asString(payload.timestamp))];
  return { fetchAnswer: async () => (await import('./copilot-transcript.ts')).awaitFinalAnswer(path, time) };
}

export const copilot: Host = {
  title: 'GitHub Copilot CLI',
  oldest: '1.0.92',
  findHome: () => process.env.COPILOT_HOME || join(homedir(), '.copilot'),
  registry: 'config.json',
  install: 'copilot plugin marketplace add <repository> && copilot plugin install engineering-board@engineering-board',
  client: /copilot/,
  hasOnlyCommandHooks: true,
  findFolder: async () => (await import('./copilot-workspace.ts')).readSessionFolder(copilot.findHome()),
  readEvent(payload) {
    const event = readEvent(payload);
    // Inside a subagent, `session_id` is the subagent's own id.
    const session = (event.session === event.agent && asString(payload.parent_agent_id)) || event.session;
    return { ...event, session, ...readOwnFields(event, payload) };
  },
  reply: ({ context, goOn }) => unlessEmpty({ additionalContext: context, ...blockStop(goOn) }),
};
