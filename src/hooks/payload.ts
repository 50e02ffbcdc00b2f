import type { HostName } from '../sessions/journal/events.ts';

/** A host's event in one shape, whichever host sent it and whether it came on stdin or as a tool's arguments. */
export interface HookEvent {
  name: string;
  host?: HostName;
  session: string;
  cwd: string;
  /** Set inside a subagent, which has a context of its own. */
  agent?: string;
  agentType?: string;
  /** Why a session started or ended. */
  cause: string;
  prompt: string;
  tool: string;
  toolInput: Record<string, unknown>;
  filePath: string;
  command: string;
  output: string;
  isInterrupt: boolean;
  answer: string;
  isContinuation: boolean;
}

type Payload = Record<string, unknown>;

const asText = (value: unknown): string => (typeof value === 'string' ? value : '');
// Claude Code turns every value into a string when it calls a tool.
const asFlag = (value: unknown): boolean => value === true || value === 'true';

function asObject(value: unknown): Payload {
  try {
    return Object(typeof value === 'string' ? JSON.parse(value) : value);
  } catch {
    return {};
  }
}

/** Claude Code gives a command's two streams apart, unless its manifest has joined them. */
function readOutput(response: unknown): string {
  const { stdout, stderr } = Object(response);
  return asText(response) || [stdout, stderr].map(asText).join('\n').trim();
}

export function readEvent(payload: Payload): HookEvent {
  const toolInput = asObject(payload.tool_input);
  const input = { ...toolInput, ...payload };
  const host = payload.host ?? (payload.turn_id ? 'codex' : undefined);
  return {
    name: asText(payload.hook_event_name),
    host: host === 'claude' || host === 'codex' ? host : undefined,
    session: asText(payload.session_id),
    cwd: asText(payload.cwd),
    agent: asText(payload.agent_id) || undefined,
    agentType: typeof payload.agent_type === 'string' ? payload.agent_type : undefined,
    cause: asText(payload.source) || asText(payload.reason),
    prompt: asText(payload.prompt),
    tool: asText(payload.tool_name),
    toolInput,
    filePath: asText(input.file_path) || asText(input.notebook_path),
    command: asText(input.command),
    output: asText(payload.error) || readOutput(payload.tool_response),
    isInterrupt: asFlag(payload.is_interrupt),
    answer: asText(payload.last_assistant_message),
    isContinuation: asFlag(payload.stop_hook_active),
  };
}
