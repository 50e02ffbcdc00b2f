import type { HostName } from '../sessions/journal/events.ts';

/** A host's event in one shape, whichever host sent it and whether it came on stdin or as a tool's arguments. */
export interface HookEvent {
  name: string;
  host?: HostName;
  session: string;
  cwd: string;
  /** Set inside a subagent, which has a context of its own. */
  agent?: string;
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

const text = (value: unknown): string => (typeof value === 'string' ? value : '');
// Claude Code turns every value into a string when it calls a tool.
const flag = (value: unknown): boolean => value === true || value === 'true';

function fields(value: unknown): Payload {
  try {
    return Object(typeof value === 'string' ? JSON.parse(value) : value);
  } catch {
    return {};
  }
}

export function readEvent(payload: Payload): HookEvent {
  const toolInput = fields(payload.tool_input);
  const input = { ...toolInput, ...payload };
  const host = payload.host ?? (payload.turn_id ? 'codex' : undefined);
  return {
    name: text(payload.hook_event_name),
    host: host === 'claude' || host === 'codex' ? host : undefined,
    session: text(payload.session_id),
    cwd: text(payload.cwd),
    agent: text(payload.agent_id) || undefined,
    cause: text(payload.source) || text(payload.reason),
    prompt: text(payload.prompt),
    tool: text(payload.tool_name),
    toolInput,
    filePath: text(input.file_path) || text(input.notebook_path),
    command: text(input.command),
    output: text(payload.error) || text(payload.tool_response),
    isInterrupt: flag(payload.is_interrupt),
    answer: text(payload.last_assistant_message),
    isContinuation: flag(payload.stop_hook_active),
  };
}
