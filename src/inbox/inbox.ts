import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { indexBy, memoize, recentlyUsed } from '../common/collections.ts';
import { orUnusable } from '../common/errors.ts';
import { LIMITS } from '../common/limits.ts';
import { compareText, splitLines } from '../common/text.ts';
import { findLostNotes } from '../entries/uncommitted-notes.ts';
import { type Finding, type InboxContent, parseInbox } from '../records/finding.ts';
import type { Board } from '../store/board.ts';
import { type BoardRef, boardFilePath, readBoardFile } from '../store/boards.ts';
import { namesIn, tryStat } from '../store/files/files.ts';
import { isUnchanged, type Stamp, takeStamp, UNKNOWN_STAMP } from '../store/files/stamp.ts';
import { readFindingCopies, wasHandledAnywhere } from './finding-copies.ts';

export const INBOX_FOLDER = '_sessions';
export const RECEIPTS = `${INBOX_FOLDER}/receipts.jsonl`;
/** Where migration keeps the unreviewed findings that an older board had in git. */
export const MIGRATED_INBOX = 'WAITING.md';
const PYTHON_RECEIPTS = 'consolidation.log';

export interface InboxItem {
  finding: Finding;
  /** Board-relative. Undefined when the inbox file is gone and only the clone's copy of the finding is left. */
  file?: string;
  index: number;
  /** Set once it has an outcome: the entry that took it, if any. */
  handled?: { entryId?: string };
}

export interface Inbox {
  items: InboxItem[];
  /** Files that could not be read whole, with the cause. */
  problems: Map<string, string>;
}

const MOST_PARSED_FILES = 2000;
const getParsedFile = recentlyUsed<{ stamp: Stamp; content?: unknown }>(MOST_PARSED_FILES);

/** Parses a board file again only when its stat has changed. */
function readCached<Content>(ref: BoardRef, file: string, parse: (text: string) => Content): Content | undefined {
  const path = join(ref.dir, file);
  const stats = tryStat(path);
  if (!stats) return undefined;
  const known = getParsedFile(path, () => ({ stamp: UNKNOWN_STAMP }));
  if (!isUnchanged(known.stamp, stats)) {
    Object.assign(known, {
      stamp: takeStamp(stats),
      content: parse(readBoardFile(ref, file, LIMITS.inboxBytes) ?? ''),
    });
  }
  return known.content as Content;
}

function orProblem<Value>(problems: Map<string, string>, file: string, read: () => Value): Value | undefined {
  return orUnusable(read, (cause) => problems.set(file, cause));
}

export function readInboxFile(ref: BoardRef, file: string): InboxContent {
  return readCached(ref, file, (text) => parseInbox(text, file)) ?? { findings: [] };
}

/** The outcome of each finding that has a final one, by id. Rejected and deferred ones still wait. */
function parseReceipts(text: string): Map<string, { entryId?: string }> {
  const receipts = new Map<string, { entryId?: string }>();
  for (const line of splitLines(text)) {
    try {
      const { scratch_id, disposition, entry_id } = JSON.parse(line);
      if (/^(?:promoted_|deduplicated|already_applied|discarded)/.test(disposition)) {
        receipts.set(scratch_id, { entryId: entry_id ?? /^promoted_(\w+)/.exec(disposition)?.[1] });
      }
    } catch {
      // A line that is blank or torn records nothing.
    }
  }
  return receipts;
}

const entriesByFinding = memoize((board: Board) => indexBy(board.entries, ({ promoted_from }) => promoted_from));

/** This checkout's inbox, then the findings whose own inbox has gone, as with a removed worktree. */
export function readInboxFiles(ref: BoardRef): Inbox {
  const problems = new Map<string, string>();
  const names = existsSync(join(ref.dir, INBOX_FOLDER))
    ? (orProblem(problems, INBOX_FOLDER, () => namesIn(boardFilePath(ref, INBOX_FOLDER))) ?? [])
    : [];
  const itemsIn = (file: string): InboxItem[] => {
    const content = orProblem(problems, file, () => readInboxFile(ref, file));
    if (content?.problem) problems.set(file, content.problem);
    return (content?.findings ?? []).map((finding, index) => ({ finding, file, index }));
  };
  const items = names
    .filter((name) => /^[^.].*\.md$/i.test(name))
    .sort(compareText)
    .flatMap((name) => itemsIn(`${INBOX_FOLDER}/${name}`));
  const here = new Set(items.map(({ finding }) => finding.id));
  // The checkout that migrated still has the originals, and reviews those first.
  const migrated = itemsIn(MIGRATED_INBOX);
  if (!migrated.some(({ finding }) => here.has(finding.id))) items.push(...migrated);
  for (const { finding } of migrated) here.add(finding.id);
  const copies = readFindingCopies(ref);
  const stillWaiting = new Set(copies.map(({ finding }) => finding.id));
  const stranded = copies.filter(
    ({ finding, inbox }) =>
      !here.has(finding.id) && (inbox.startsWith(join(ref.dir, INBOX_FOLDER)) || !existsSync(inbox)),
  );
  items.push(...stranded.map(({ finding }, index) => ({ finding, index })));
  if (items.length === 0) return { items, problems };

  const receipts = [RECEIPTS, PYTHON_RECEIPTS].flatMap(
    (file) => orProblem(problems, file, () => readCached(ref, file, parseReceipts)) ?? [],
  );
  for (const item of items) {
    const { id } = item.finding;
    item.handled =
      receipts.find((known) => known.has(id))?.get(id) ??
      (stillWaiting.has(id) ? undefined : wasHandledAnywhere(ref, id));
  }
  return { items, problems };
}

/** The findings in the inbox, plus one for each record that disappeared before it was committed. */
export async function readInbox(board: Board): Promise<Inbox> {
  const { items, problems } = readInboxFiles(board.ref);
  const lost = new Map((await findLostNotes(board)).map((finding) => [finding.id, finding]));
  for (const item of items) {
    const entry = entriesByFinding(board).get(item.finding.id)?.[0];
    if (entry) item.handled = { entryId: entry.id };
    else if (lost.delete(item.finding.id)) item.handled = undefined;
  }
  return { items: [...items, ...[...lost.values()].map((finding, index) => ({ finding, index }))], problems };
}

export async function waitingFindings(board: Board): Promise<Finding[]> {
  return (await readInbox(board)).items.flatMap(({ finding, handled }) => (handled ? [] : [finding]));
}
