import { utimesSync } from 'node:fs';
import { sha256 } from '../common/digest.ts';
import { type Checkout, statePath, writableStatePath } from './checkout.ts';
import { replaceFile, tryStat } from './files/files.ts';
import { isNumber, isText, objectWith, optional, readState } from './files/state-files.ts';
import { checkLiveness, type Liveness, type ProcessMark } from './liveness.ts';

export const PRESENCE = 'presence';

interface Signs {
  /** The host's process. Never our own, since a session outlives a server or a CLI call. */
  host?: ProcessMark;
  /** The host said that the session is over. */
  ended?: boolean;
}

const SIGNS = objectWith({ host: optional(objectWith({ machine: isText, pid: isNumber, started: isText })) });

interface Presence {
  lastActive: number;
  liveness: Liveness;
}

/** A file name for any session id, also where names ignore case or are reserved. */
export function sessionFileName(session: string): string {
  return /^(?!(?:com|lpt)\d$)[a-z0-9][a-z0-9_-]{3,79}$/.test(session) ? session : `~${sha256(session, 32)}`;
}

/** Records that a session did something, which renews all its claims. It needs no lock. */
export function notePresence(checkout: Checkout, session: string, signs: Signs): void {
  const path = statePath(checkout, PRESENCE, sessionFileName(session));
  const known = readState<Signs>(path, SIGNS);
  // Forget a host that has ended: the session is active, so it was resumed in another.
  const host = signs.host ?? (known?.host && checkLiveness(known.host) !== 'ended' ? known.host : undefined);
  const text = JSON.stringify({ ...signs, host });
  if (text !== JSON.stringify(known))
    replaceFile(writableStatePath(checkout, PRESENCE, sessionFileName(session)), text);
  utimesSync(path, new Date(), new Date());
}

export function readPresence(checkout: Checkout, session: string): Presence {
  const path = statePath(checkout, PRESENCE, sessionFileName(session));
  const { host, ended } = readState<Signs>(path, SIGNS) ?? {};
  const ofHost = host ? checkLiveness(host) : 'unknown';
  return { lastActive: tryStat(path)?.mtimeMs ?? 0, liveness: ended ? 'ended' : ofHost };
}
