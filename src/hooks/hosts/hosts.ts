import type { HostName } from '../../sessions/journal/events.ts';
import { asString, type Payload } from '../payload.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { copilot } from './copilot.ts';
import { gemini } from './gemini.ts';
import type { Host } from './host.ts';

export const HOSTS: Record<HostName, Host> = { claude, codex, copilot, gemini };

export function nameHost(payload: Payload): HostName | undefined {
  const name = asString(payload.host ?? (payload.turn_id ? 'codex' : undefined));
  return Object.hasOwn(HOSTS, name) ? (name as HostName) : undefined;
}

/** The host that gave an MCP server this name. */
export function findHostOfClient(name = ''): Host | undefined {
  return Object.values(HOSTS).find(({ client }) => client.test(name));
}
