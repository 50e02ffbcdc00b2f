import type { HookEvent, Payload } from '../payload.ts';

/** What a handler wants said or done. Each host has its own way to spell it. */
export interface HookOutput {
  /** Text for the model. */
  context?: string;
  /** One quiet line that only the user sees. */
  notice?: string;
  /** An order that keeps the agent from stopping. */
  goOn?: string;
  /** The arguments that a tool call gets instead. */
  toolInput?: object;
}

/** All that differs between hosts. */
export interface Host {
  title: string;
  /** The oldest version that was seen to work. */
  oldest: string;
  /** The folder of its settings. */
  findHome: () => string;
  /** The file in that folder that names the plugin once it is installed. */
  registry: string;
  /** What installs the plugin. */
  install: string;
  /** The name that it gives an MCP server. */
  client: RegExp;
  readEvent: (payload: Payload) => HookEvent;
  /** Undefined when the host is to read nothing at all. */
  reply: (output: HookOutput, payload: Payload) => object | undefined;
  /** Where it is working, for a host that reports no MCP roots. */
  findFolder?: (meta: unknown) => Promise<string | undefined>;
  /** What it adds to every tool call for its own use. */
  ownArguments?: string[];
  /** Its hooks cannot call the server, so each one is a process that ends at once. */
  hasOnlyCommandHooks?: boolean;
}

export function unlessEmpty(reply: object): object | undefined {
  return Object.values(reply).some(Boolean) ? reply : undefined;
}

/** The form of Claude Code, which most hosts copied. */
export function nestContext(additionalContext: string | undefined, payload: Payload): object | undefined {
  return additionalContext ? { hookEventName: payload.hook_event_name, additionalContext } : undefined;
}

export function blockStop(reason: string | undefined): object {
  return reason ? { decision: 'block', reason } : {};
}
