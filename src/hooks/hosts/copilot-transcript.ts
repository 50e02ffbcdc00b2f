import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { unlessMissing } from '../../store/files/files.ts';
import { asObject, asString, type Payload } from '../payload.ts';

/* Copilot's Stop has no answer. It is in the transcript, which Copilot writes about 0.1 s late. */

const TAIL_BYTES = 4 * 1024 * 1024;
const [POLL_MS, LONGEST_WAIT_MS] = [15, 2000];

function readLastLines(path: string): string[] {
  const descriptor = openSync(path, 'r');
  try {
    const { size } = fstatSync(descriptor);
    const bytes = Buffer.allocUnsafe(Math.min(size, TAIL_BYTES));
    return bytes.toString('utf8', 0, readSync(descriptor, bytes, 0, bytes.length, size - bytes.length)).split('\n');
  } finally {
    closeSync(descriptor);
  }
}

/** Undefined until the transcript records this very Stop, since its last answer may be that of the turn before. */
function findAnswer(lines: readonly string[], stoppedAt: number): string | undefined {
  let hasCaughtUp = false;
  for (const line of lines.toReversed()) {
    const { type, timestamp, agentId, data } = asObject(line);
    const { hookType, content }: Payload = Object(data);
    if (agentId) continue;
    hasCaughtUp ||= hookType === 'agentStop' && Date.parse(asString(timestamp)) >= stoppedAt;
    if (hasCaughtUp && type === 'assistant.message' && content) return asString(content);
    if (type === 'user.message') break;
  }
  return hasCaughtUp ? '' : undefined;
}

export async function awaitFinalAnswer(path: string, stoppedAt: number): Promise<string> {
  for (const start = Date.now(); path && Date.now() - start < LONGEST_WAIT_MS; await delay(POLL_MS)) {
    const answer = findAnswer(unlessMissing(() => readLastLines(path)) ?? [], stoppedAt);
    if (answer !== undefined) return answer;
  }
  return '';
}
