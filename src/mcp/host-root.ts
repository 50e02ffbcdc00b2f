import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { UsageError } from '../common/errors.ts';
import { findHostOfClient, HOSTS } from '../hooks/hosts/hosts.ts';

export interface RootSettings {
  /** From `--root`, for clients that report no folder. */
  root?: string;
  /** If set, `process.cwd()` is not used as the root: hosts start a plugin in its own folder or the launch folder. */
  isPlugin: boolean;
}

const ROOTS_TIMEOUT_MS = 3000;

function toPath(place: string | undefined): string | undefined {
  return place?.startsWith('file:') ? fileURLToPath(place) : place;
}

/** Asked on every call: Claude Code moves into a worktree without telling a running server. */
async function askClientForFolder(server: Server): Promise<string | undefined> {
  if (!server.getClientCapabilities()?.roots) return undefined;
  const listed = await server.listRoots(undefined, { timeout: ROOTS_TIMEOUT_MS }).catch(() => undefined);
  return toPath(listed?.roots[0]?.uri);
}

/** The folder to use when a call has no `root` argument. */
export async function findHostRoot(server: Server, meta: unknown, settings: RootSettings): Promise<string> {
  // What Codex puts in a call is read whatever name the client gave.
  const host = findHostOfClient(server.getClientVersion()?.name) ?? HOSTS.codex;
  const reported =
    settings.root ??
    toPath(await host.findFolder?.(meta)) ??
    (await askClientForFolder(server)) ??
    process.env.CLAUDE_PROJECT_DIR;
  if (reported) return reported;
  if (!settings.isPlugin && dirname(process.cwd()) !== process.cwd()) return process.cwd();
  throw new UsageError("The client did not say which repository this is. Pass root: the repository's absolute path.");
}
