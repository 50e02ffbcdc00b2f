import { basename } from 'node:path';
import { ifAny, indexBy, tally } from '../common/collections.ts';
import { timeForFileName, timestamp } from '../common/dates.ts';
import { BoardError } from '../common/errors.ts';
import { DEFAULT_PAGE } from '../common/limits.ts';
import { dropCommittedNotes, dropNotes, keepPromotedFinding } from '../entries/uncommitted-notes.ts';
import { maskDeep, maskSecrets } from '../records/secrets/mask.ts';
import { boardFilePath, readBoardFile, repoPath } from '../store/boards.ts';
import { tryStat } from '../store/files/files.ts';
import type { Draft } from '../store/writing/draft.ts';
import type { Plan } from '../store/writing/plans.ts';
import { markHandled } from './finding-copies.ts';
import { INBOX_FOLDER, type Inbox, type InboxItem, RECEIPTS, readInbox } from './inbox.ts';
import { type Decision, type NewEntries, type Promoted, promoteFinding } from './promote-finding.ts';
import { type Suggestions, suggestionsFor } from './suggestions.ts';

interface PromotionRequest {
  session?: string;
  decisions?: Decision[];
  limit?: number;
}

export interface PromotionRow extends Omit<Promoted, 'disposition'> {
  scratch_id: string;
  source_file: string;
  source_index: number;
  type: string;
  affects: string | null;
  disposition: Promoted['disposition'] | 'created';
  possible_duplicates?: Suggestions['duplicates'];
  suggested_patterns?: Suggestions['patterns'];
}

export type Promotion = { session: string | null; remaining?: number; summary: Record<string, number> } & (
  | { findings: PromotionRow[] }
  | { results: PromotionRow[]; archived: string[]; board_rebuild_required: false }
);

interface Row {
  item: InboxItem;
  promoted: Promoted;
}

function isFrom({ file, finding }: InboxItem, session: string): boolean {
  const stem = (name: string): string => basename(name).replace(/\.md$/i, '');
  return finding.session === session || (file !== undefined && stem(file) === stem(session));
}

/** The waiting findings that fit in one plan, plus the handled ones of files with nothing waiting, to archive those. */
function selectItems(inbox: Inbox, { session, decisions = [], limit = DEFAULT_PAGE }: PromotionRequest) {
  const items = session ? inbox.items.filter((item) => isFrom(item, session)) : inbox.items;
  if (session && items.length === 0)
    throw new BoardError(`The inbox has nothing from ${JSON.stringify(session)}. Leave session out to see all of it.`);
  const waiting = items.filter(({ handled }) => !handled);
  const decided = new Set(decisions.map(({ scratch_id }) => scratch_id));
  const unknown = [...decided].find((id) => !waiting.some(({ finding }) => finding.id === id));
  if (unknown) throw new BoardError(`No waiting finding has the scratch_id ${JSON.stringify(unknown)}.`);
  if (decided.size < decisions.length) throw new BoardError('decisions names one finding twice.');
  const chosen = new Set(waiting.filter(({ finding }, index) => index < limit || decided.has(finding.id)));
  const unfinished = new Set(waiting.map(({ file }) => file));
  return {
    items: items.filter((item) => chosen.has(item) || (item.handled && !unfinished.has(item.file))),
    remaining: waiting.length - chosen.size,
  };
}

function writeReceipts(draft: Draft, rows: readonly Row[]): void {
  const { ref } = draft.board;
  const decided = rows.filter(({ promoted }) => !['rejected', 'already_applied'].includes(promoted.disposition));
  dropNotes(
    draft,
    decided.map(({ item }) => item.finding.id),
  );
  for (const { item, promoted } of decided)
    if (promoted.entry_id) keepPromotedFinding(draft, promoted.entry_id, item.finding);
  const lines = rows.map(({ item, promoted: { disposition, entry_id, reason } }) => {
    if (disposition !== 'rejected') markHandled(draft, item.finding.id, entry_id);
    const outcome = disposition === 'create' ? `promoted_${entry_id}` : disposition;
    const receipt = {
      scratch_id: item.finding.id,
      disposition: outcome,
      entry_id,
      consolidated_at: timestamp(),
      source: item.file,
      error: reason,
    };
    return `${JSON.stringify(receipt)}\n`;
  });
  if (lines.length > 0 && !tryStat(boardFilePath(ref, `${INBOX_FOLDER}/.gitignore`)))
    draft.write(boardFilePath(ref, `${INBOX_FOLDER}/.gitignore`), '*\n');
  if (lines.length > 0)
    draft.write(boardFilePath(ref, RECEIPTS), (readBoardFile(ref, RECEIPTS) ?? '') + lines.join(''));
}

/** A file moves to the archive only when it was read whole and each of its findings has an outcome. */
function archiveFinished(draft: Draft, inbox: Inbox, rows: readonly Row[]): string[] {
  const { ref } = draft.board;
  const done = new Set(rows.filter(({ promoted }) => promoted.disposition !== 'rejected').map(({ item }) => item));
  return [...indexBy(inbox.items, ({ file }) => (file ? [file] : []))]
    .filter(
      ([file, items]) =>
        !inbox.problems.has(file) &&
        items.some((item) => done.has(item)) &&
        items.every((item) => item.handled || done.has(item)),
    )
    .map(([file]) => {
      const stem = `${INBOX_FOLDER}/_archive/${basename(file, '.md')}-${timeForFileName()}`;
      let archived = `${stem}.md`;
      for (let copy = 2; tryStat(boardFilePath(ref, archived)); copy++) archived = `${stem}-${copy}.md`;
      draft.write(boardFilePath(ref, archived), maskSecrets(readBoardFile(ref, file) ?? ''));
      draft.write(boardFilePath(ref, file), null);
      return archived;
    });
}

function describe({ item: { finding, file, index }, promoted }: Row): PromotionRow {
  const { id, type, title, files } = finding;
  return {
    scratch_id: id,
    source_file: file ?? '(its worktree, inbox file or uncommitted record is gone)',
    source_index: index,
    type,
    title,
    affects: files[0] ?? null,
    ...promoted,
  };
}

function describePreview(draft: Draft, row: Row): PromotionRow {
  const { file, ...described } = describe(row);
  if (row.promoted.disposition !== 'create') return described;
  const { duplicates, patterns } = suggestionsFor(draft.board, row.item.finding);
  const unassigned = patterns.filter(({ id }) => !id || !row.promoted.pattern_ids?.includes(id));
  return { ...described, possible_duplicates: ifAny(duplicates), suggested_patterns: ifAny(unassigned) };
}

function describeResult(row: Row): PromotionRow {
  const { evidence, done_when, ...described } = describe(row);
  return { ...described, disposition: described.disposition === 'create' ? 'created' : described.disposition };
}

export async function planPromotion(draft: Draft, request: PromotionRequest): Promise<Plan<Promotion>> {
  await dropCommittedNotes(draft.board.ref);
  const inbox = await readInbox(draft.board);
  const { items, remaining } = selectItems(inbox, request);
  const made: NewEntries = new Map();
  const seen = new Map<string, Promoted>();
  const rows: Row[] = [];
  for (const item of items) {
    // Someone may have typed the inbox by hand, so it is masked like any other input.
    item.finding = maskDeep(item.finding).value;
    const { finding, handled } = item;
    const content = JSON.stringify(finding);
    const decision = request.decisions?.find(({ scratch_id }) => scratch_id === finding.id) ?? {};
    const entry_id = handled ? handled.entryId : seen.get(content)?.entry_id;
    const promoted: Promoted =
      handled || entry_id
        ? { disposition: 'already_applied', entry_id }
        : await promoteFinding(draft, finding, decision, made);
    seen.set(content, promoted);
    rows.push({ item, promoted });
  }
  writeReceipts(draft, rows);
  const archived = archiveFinished(draft, inbox, rows);
  const results = rows.map(describeResult);
  const shared = {
    session: request.session ?? null,
    remaining: remaining || undefined,
    warnings: ifAny([...inbox.problems].map(([file, cause]) => `${repoPath(draft.board.ref, file)}: ${cause}`)),
  };
  return {
    basis: rows.map(({ item, promoted }) => [
      item.finding,
      promoted.disposition,
      promoted.recurrence_of,
      promoted.pattern_ids,
    ]),
    get preview() {
      return {
        ...shared,
        findings: rows.map((row) => describePreview(draft, row)),
        summary: tally(rows.map(({ promoted }) => promoted.disposition)),
      };
    },
    applied: {
      ...shared,
      results,
      summary: tally(results.map(({ disposition }) => disposition)),
      archived,
      board_rebuild_required: false,
    },
  };
}
