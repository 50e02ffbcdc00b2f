import { randomBytes } from 'node:crypto';
import { timestamp, today } from '../common/dates.ts';
import { orUnusable } from '../common/errors.ts';
import { oneLine, splitLines } from '../common/text.ts';
import { type Finding, findingBlock, INBOX_HEAD, type NewFinding } from '../records/finding.ts';
import { type BoardRef, boardFilePath, hasMoved, listBoards, readBoardFile } from '../store/boards.ts';
import { ensureIgnoredFolder } from '../store/checkout.ts';
import { sessionFileName } from '../store/presence.ts';
import type { WriteLock } from '../store/writing/lock.ts';
import { transact } from '../store/writing/transaction.ts';
import { planCaptureMarks, planFindingCopy, wasHandledAnywhere } from './finding-copies.ts';
import { INBOX_FOLDER, readInboxFile } from './inbox.ts';

export interface Captured {
  finding: Finding;
  /** Board-relative. */
  file: string;
  /** False when the very same finding was waiting already, as after a retry. */
  isNew: boolean;
}

/** A file is rewritten whole on each capture, so a full one is continued in another. */
const FULL_AT_CHARACTERS = 200_000;

function serializeContent({ type, title, files, evidence, patterns, priority }: NewFinding): string {
  return JSON.stringify([type, title, files, oneLine(evidence), patterns, priority]);
}

function hasSameContent(known: Finding, given: NewFinding): boolean {
  return known.title === given.title && serializeContent(known) === serializeContent(given);
}

/** The file that a session or a day writes to, and what still waits in it and in its full predecessors. */
function openInbox(ref: BoardRef, stem: string): { file: string; text: string; waiting: Captured[] } {
  const waiting: Captured[] = [];
  for (let part = 1; ; part++) {
    const file = `${INBOX_FOLDER}/${stem}${part > 1 ? `-${part}` : ''}.md`;
    // Leave an unreadable file alone and use the next one, so that the new finding is not lost.
    const text = orUnusable(() => readBoardFile(ref, file) ?? INBOX_HEAD);
    if (text === undefined) continue;
    waiting.push(...readInboxFile(ref, file).findings.map((finding) => ({ finding, file, isNew: false })));
    if (text.length < FULL_AT_CHARACTERS) return { file, text, waiting };
  }
}

/** Adds findings to the inbox, for both tools and hooks. The text must be masked already. It reads no record. */
export function captureFindings(
  lock: WriteLock,
  target: BoardRef,
  findings: readonly NewFinding[],
  isSame = hasSameContent,
): Captured[] {
  // A hook cannot try again, so its findings follow a board that has just been moved.
  const moved = hasMoved(target) ? listBoards(target.checkout).boards : [];
  const ref = moved.find(({ project }) => project === target.project) ?? moved[0] ?? target;
  ensureIgnoredFolder(boardFilePath(ref, INBOX_FOLDER));
  const session = findings[0]?.session;
  const { file, text, waiting } = openInbox(ref, session ? sessionFileName(session) : `mcp-${today()}`);
  const captured = findings.map((given): Captured => {
    const known = waiting.find(({ finding }) => isSame(finding, given) && !wasHandledAnywhere(ref, finding.id));
    if (known) return known;
    const evidence = splitLines(given.evidence).join('\n').trimEnd();
    const { capturedAt = timestamp() } = given;
    const finding: Finding = { ...given, evidence, id: `f-${randomBytes(6).toString('hex')}`, capturedAt };
    waiting.push({ finding, file, isNew: false });
    return { finding, file, isNew: true };
  });
  const added = captured.filter(({ isNew }) => isNew).map(({ finding }) => finding);
  const path = boardFilePath(ref, file);
  const inbox = { path, text: text + added.map(findingBlock).join('') };
  const copies = added.map((finding) => planFindingCopy(ref, finding, path));
  if (added.length > 0) transact(lock, [...copies, inbox, ...planCaptureMarks(ref.checkout, added)]);
  return captured;
}
