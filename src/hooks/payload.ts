/** A host's event in one shape, whichever host sent it and whether it came on stdin or as a tool's arguments. */
export interface HookEvent {
  name: string;
  session: string;
  cwd: string;
  /** Set inside a subagent, which has a context of its own. */
  agent?: string;
  agentType?: string;
  /** The prompt is a new subagent's task, and no other event says that it started. */
  startsAgent?: boolean;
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
  /** Set where the answer is not in the event, and takes time to get. */
  fetchAnswer?: () => Promise<string>;
  isContinuation: boolean;
}

export type Payload = Record<string, unknown>;

export const asString = (value: unknown): string => (typeof value === 'string' ? value : '');
// Claude Code turns every value into a string when it calls a tool.
const asFlag = (value: unknown): boolean => value === true || value === 'true';

export function asObject(value: unknown): Payload {
  try {
    return Object(typeof value === 'string' ? JSON.parse(value) : value);
  } catch {
    return {};
  }
}

/** Claude Code gives a command's two streams apart, unless its manifest has joined them. */
function readOutput(response: unknown): string {
  const { stdout, stderr } = Object(response);
  return asString(response) || [stdout, stderr].map(asString).join('\n').trim();
}

/** Reads the fields that Claude Code defined. Each host's adapter mends what differs. */
export function readEvent(payload: Payload): HookEvent {
  const toolInput = asObject(payload.tool_input);
  const input = { ...toolInput, ...payload };
  return {
    name: asString(payload.hook_event_name),
    session: asString(payload.session_id),
    cwd: asString(payload.cwd),
    agent: asString(payload.agent_id) || undefined,
    agentType: typeof payload.agent_type === 'string' ? payload.agent_type : undefined,
    cause: asString(payload.source) || asString(payload.reason),
    prompt: asString(payload.prompt),
    tool: asString(payload.tool_name),
    toolInput,
    filePath: asString(input.file_path) || asString(input.notebook_path),
    command: asString(input.command),
    output: asString(payload.error) || readOutput(payload.tool_response),
    isInterrupt: asFlag(payload.is_interrupt),
    answer: asString(payload.last_assistant_message),
    isContinuation: asFlag(payload.stop_hook_active),
  };
}
