import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { asString, type HookEvent, type Payload, readEvent } from '../payload.ts';
import { blockStop, type Host, nestContext } from './host.ts';

const EVENTS = new Map([
  ['BeforeAgent', 'UserPromptSubmit'],
  ['AfterTool', 'PostToolUse'],
  ['AfterAgent', 'Stop'],
]);
const FILE_TOOLS = new Map([
  ['read_file', 'Read'],
  ['replace', 'Edit'],
  ['write_file', 'Write'],
]);
/** With `--prompt`, what the session's start said is put in front of the prompt. */
const START_CONTEXT = /^<hook_context>[^<]*<\/hook_context>\s*/;
const AFTER_OUTPUT =
  /^(?:(?:Exit Code|Signal|Background PIDs|Process Group PGID): |Error: \(none\)|<\/untrusted_context>)/;

/** A command that was cancelled, or moved to the background, has no `Output:`. */
function readShellReport(report: string): { output: string; hasFailed: boolean; isInterrupt: boolean } {
  const opening = /^Output: (?:\(empty\))?/m.exec(report);
  const lines = opening ? report.slice(opening.index + opening[0].length).split('\n') : [];
  const end = lines.findLastIndex((line) => !AFTER_OUTPUT.test(line)) + 1;
  const hasFailed = lines.slice(end).some((line) => /^Exit Code: -?[1-9]/.test(line));
  return { output: lines.slice(0, end).join('\n'), hasFailed, isInterrupt: !opening };
}

function readToolCall({ tool, toolInput, cwd }: HookEvent, payload: Payload): Partial<HookEvent> {
  const { llmContent, error } = Object(payload.tool_response);
  if (tool === 'run_shell_command') {
    const { hasFailed, ...result } = readShellReport(asString(llmContent));
    const name = hasFailed ? 'PostToolUseFailure' : 'PostToolUse';
    return { name, tool: 'Bash', cwd: resolve(cwd, asString(toolInput.dir_path)), ...result };
  }
  const { start_line: first = 1, end_line: last } = toolInput;
  return {
    name: error ? 'PostToolUseFailure' : 'PostToolUse',
    tool: FILE_TOOLS.get(tool) ?? tool,
    toolInput: { ...toolInput, offset: first, limit: Number(last) - Number(first) + 1 },
  };
}

export const gemini: Host = {
  title: 'Gemini CLI',
  oldest: '0.40.1',
  findHome: () => join(process.env.GEMINI_CLI_HOME || homedir(), '.gemini'),
  registry: 'extensions/extension-enablement.json',
  install: 'engineering-board install gemini',
  client: /^gemini-cli/,
  ownArguments: ['wait_for_previous'],
  hasOnlyCommandHooks: true,
  readEvent(payload) {
    const event = readEvent(payload);
    return {
      ...event,
      name: EVENTS.get(event.name) ?? event.name,
      prompt: event.prompt.replace(START_CONTEXT, ''),
      answer: asString(payload.prompt_response),
      ...(event.name === 'AfterTool' && readToolCall(event, payload)),
    };
  },
  // Never nothing: it would then show the user our standard error.
  reply: ({ context, notice, goOn }, payload) => ({
    hookSpecificOutput: nestContext(context, payload),
    systemMessage: notice,
    ...blockStop(goOn),
  }),
};
