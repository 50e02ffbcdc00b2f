import { existsSync } from 'node:fs';
import { areHooksOff } from '../common/switches.ts';
import { renewInBackground } from '../entries/clones/share-claims.ts';
import type { HostName } from '../sessions/journal/events.ts';
import { sessionState } from '../sessions/journal/journal.ts';
import { keepFormerPause, readModes } from '../sessions/modes.ts';
import { hideSecretNames } from '../store/board.ts';
import { type BoardRef, listBoards } from '../store/boards.ts';
import { type Checkout, openCheckout } from '../store/checkout.ts';
import { notePresence } from '../store/presence.ts';
import { type Caller, Workspace } from '../workspace/workspace.ts';
import { type Handler, journal, journalAlways, log, tryWrite } from './hook-context.ts';
import type { HookOutput } from './hosts/host.ts';
import { HOSTS, nameHost } from './hosts/hosts.ts';
import { directToOwnWorktree } from './own-worktree.ts';
import type { HookEvent, Payload } from './payload.ts';

/** Well inside the timeouts in the hook manifests, past which a host shows an error. */
const DEADLINE_MS = 5000;

const onSessionEnd: Handler = async (hook) => {
  if (hook.state.lastAt) journalAlways(hook, { type: 'end', reason: hook.event.cause });
  notePresence(hook.workspace.checkout, hook.event.session, { ended: true });
  return {};
};

const onToolUse = async (): Promise<Handler> => (await import('./tool-use.ts')).onToolUse;

const HANDLERS = new Map<string, () => Promise<Handler>>([
  ['SessionStart', async () => (await import('./session-start.ts')).onSessionStart],
  ['UserPromptSubmit', async () => (await import('./prompt.ts')).onPrompt],
  ['PostToolUse', onToolUse],
  ['PostToolUseFailure', onToolUse],
  ['Stop', async () => (await import('./stop.ts')).onStop],
  ['SubagentStart', async () => (await import('./note.ts')).onSubagentStart],
  ['SubagentStop', async () => (await import('./keep.ts')).onSubagentStop],
  ['SessionEnd', async () => onSessionEnd],
]);

/** The boards of the agent's directory. When it has moved to a folder with none, those of the checkout that it left. */
async function findBoards(
  event: HookEvent,
  caller: Caller,
): Promise<{ checkout: Checkout; refs: BoardRef[] } | undefined> {
  const open = (folder: string | undefined) => {
    const checkout = folder && existsSync(folder) && openCheckout(folder);
    const refs = checkout ? listBoards(checkout).boards : [];
    return checkout && refs.length > 0 ? { checkout, refs } : undefined;
  };
  const here = open(event.cwd);
  if (here) return here;
  const hostFolder = await Promise.resolve()
    .then(caller.defaultRoot)
    .catch(() => undefined);
  const home = open(hostFolder);
  if (!home || !event.cwd) return home;
  const { lastAt, root } = sessionState(home.checkout, event.session);
  return lastAt ? (open(root) ?? home) : undefined;
}

async function dispatch(
  event: HookEvent,
  host: HostName | undefined,
  caller: Caller,
  onBoard?: () => void,
): Promise<HookOutput> {
  if (event.name === 'PreToolUse') return directToOwnWorktree(event);
  const load = HANDLERS.get(event.name);
  if (!load || !/^\S{1,200}$/.test(event.session)) return {};
  const { checkout, refs } = (await findBoards(event, caller)) ?? {};
  if (!checkout || !refs) return {};
  onBoard?.();
  const workspace = new Workspace(checkout, caller);
  const modes = readModes(checkout);
  tryWrite(() => keepFormerPause(checkout, modes));
  const { session } = event;
  const hook = { event, workspace, refs, modes, state: sessionState(checkout, session) };
  // The board may have been set up during the session, or the agent may have moved to another worktree.
  const isNewHere = !hook.state.lastAt || (hook.state.root !== checkout.root && !event.agent);
  if (event.name === 'SessionStart' || (isNewHere && event.name !== 'SessionEnd')) {
    journal(hook, { type: 'start', session, root: checkout.root, host, source: event.cause });
  }
  tryWrite(() => workspace.noteActivity(session));
  renewInBackground(refs);
  return hideSecretNames(workspace.opened, await (await load())(hook));
}

/**
 * Handles an event from any host, sent over MCP or stdin, and gives what the host is to read. It never throws: an error
 * or a timeout says nothing.
 */
export async function handleHook(payload: Payload, caller: Caller, onBoard?: () => void): Promise<object | undefined> {
  if (areHooksOff()) return undefined;
  const host = nameHost(payload);
  // An unknown host is taken to speak as Codex does, whose replies are the plainest.
  const { readEvent, reply } = HOSTS[host ?? 'codex'];
  let timer: NodeJS.Timeout | undefined;
  const deadline = new Promise<HookOutput>((resolve) => {
    timer = setTimeout(resolve, DEADLINE_MS, {});
  });
  try {
    return reply(await Promise.race([dispatch(readEvent(payload), host, caller, onBoard), deadline]), payload);
  } catch (error) {
    log(error);
    return reply({}, payload);
  } finally {
    clearTimeout(timer);
  }
}
