import { randomBytes } from 'node:crypto';
import { orUnusable } from '../records/board-error.ts';
import { timestamp, today } from '../records/dates.ts';
import { type Finding, findingBlock, INBOX_HEAD } from '../records/finding.ts';
import { linesOf, oneLine } from '../records/text.ts';
import { type BoardRef, boardFilePath, readBoardFile } from '../store/boards.ts';
import { ensureIgnoredFolder } from '../store/checkout.ts';
import type { Draft } from '../store/draft.ts';
import { sessionFileName } from '../store/presence.ts';
import { journalFinding } from './finding-journal.ts';
import { INBOX_FOLDER, readInbox } from './inbox.ts';

export type NewFinding = Omit<Finding, 'id' | 'capturedAt'>;

export interface Captured {
  finding: Finding;
  /** Board-relative. */
  file: string;
  /** False when the very same finding was waiting already, as after a retry. */
  isNew: boolean;
}

/** A file is rewritten whole on each capture, so a full one is continued in another. */
const FULL_AT_CHARACTERS = 200_000;

function contentOf({ type, title, files, evidence, patterns, priority }: NewFinding): string {
  return JSON.stringify([type, title, files, oneLine(evidence), patterns, priority]);
}

function openInboxFile(ref: BoardRef, stem: string): { file: string; text: string } {
  for (let part = 1; ; part++) {
    const file = `${INBOX_FOLDER}/${stem}${part > 1 ? `-${part}` : ''}.md`;
    // A file that cannot be read is left alone, and must not cost the new finding.
    const text = orUnusable(() => readBoardFile(ref, file) ?? INBOX_HEAD);
    if (text !== undefined && text.length < FULL_AT_CHARACTERS) return { file, text };
  }
}

/** The one way into the inbox, for tools and hooks alike. Its text must be masked already. */
export function captureFindings(draft: Draft, findings: readonly NewFinding[]): Captured[] {
  const { ref } = draft.board;
  const waiting = new Map<string, Captured>();
  for (const { finding, file, handled } of readInbox(draft.board).items) {
    if (file && !handled) waiting.set(contentOf(finding), { finding, file, isNew: false });
  }
  ensureIgnoredFolder(boardFilePath(ref, INBOX_FOLDER));
  const session = findings[0]?.session;
  const inbox = openInboxFile(ref, session ? sessionFileName(session) : `mcp-${today()}`);
  const path = boardFilePath(ref, inbox.file);
  return findings.map((given) => {
    const known = waiting.get(contentOf(given));
    if (known) return known;
    const evidence = linesOf(given.evidence).join('\n').trimEnd();
    const finding: Finding = { ...given, evidence, id: `f-${randomBytes(6).toString('hex')}`, capturedAt: timestamp() };
    inbox.text += findingBlock(finding);
    journalFinding(draft, finding, path);
    draft.write(path, inbox.text);
    waiting.set(contentOf(finding), { finding, file: inbox.file, isNew: false });
    return { finding, file: inbox.file, isNew: true };
  });
}
