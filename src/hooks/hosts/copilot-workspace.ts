import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'js-yaml';
import { unlessUnreadable } from '../../store/files/files.ts';
import { asString } from '../payload.ts';

/** Copilot starts a server for each session, and keeps that session's folder in a file that follows `/cd`. */
export function readSessionFolder(home: string): string | undefined {
  const session = process.env.COPILOT_AGENT_SESSION_ID;
  const path = session && join(home, 'session-state', session, 'workspace.yaml');
  const text = path && unlessUnreadable(() => readFileSync(path, 'utf8'));
  return (text && asString(Object(load(text)).cwd)) || undefined;
}
