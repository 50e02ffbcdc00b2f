import { basename } from 'node:path';
import { ifAny, indexBy, tally } from '../common/collections.ts';
import { timeForFileName, timestamp, today } from '../common/dates.ts';
import { BoardError } from '../common/errors.ts';
import { DEFAULT_PAGE } from '../common/limits.ts';
import { dropCommittedNotes, dropNotes, keepPromotedFinding } from '../entries/uncommitted-notes.ts';
import { listIds } from '../records/ids.ts';
import { maskDeep, maskSecrets } from '../records/secrets/mask.ts';
import { boardFilePath, readBoardFile, repoPath } from '../store/boards.ts';
import { tryStat } from '../store/files/files.ts';
import type { Draft } from '../store/writing/draft.ts';
import type { Plan } from '../store/writing/plans.ts';
import { type Decision, Decisions, ENTRY_CHOICES } from './decisions.ts';
import type { DueRow } from './due/agenda.ts';
import { planDue, type ShownDue } from './due/plan-due.ts';
import { markHandled, readFindingCopies } from './finding-copies.ts';
import { linkFixCommitsIfAble } from './fixes/carrying-commits.ts';
import { findMendingFix } from './fixes/mended-findings.ts';
import { INBOX_FOLDER, type Inbox, type InboxItem, RECEIPTS, readInbox } from './inbox.ts';
import { type NewEntries, type Promoted, promoteFinding } from './promote-finding.ts';
import { type FixSelection, selectFixes } from './sharing/select-fixes.ts';
import { type FixRow, shareFixes } from './sharing/share-fixes.ts';
import { type Suggestions, suggestionsFor } from './suggestions.ts';

interface PromotionRequest {
  session?: string;
  decisions?: Decision[];
  limit?: number;
  findings_only?: boolean;
  /** Set by the preview. Whatever has come or fallen due since then waits for the next plan. */
  shown?: { day: string; fixes: string[]; due?: ShownDue };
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
  /** A later fix on the same file that reads like this defect. */
  may_be_fixed_by?: string;
}

interface Overview {
  session: string | null;
  /** Findings that this plan leaves waiting. The summary counts findings too. */
  remaining?: number;
  /** The other worktrees in which findings wait. Each is promoted there. */
  elsewhere?: { root: string; findings: number }[];
  summary: Record<string, number>;
  fixes: FixRow[];
  fixes_remaining?: number;
  due?: DueRow[];
  due_remaining?: number;
}

export type Promotion = Overview &
  ({ findings: PromotionRow[] } | { results: PromotionRow[]; archived: string[]; board_rebuild_required: false });

interface Row {
  item: InboxItem;
  promoted: Promoted;
}

function isFrom({ file, finding }: InboxItem, session: string): boolean {
  const stem = (name: string): string => basename(name).replace(/\.md$/i, '');
  return finding.session === session || (file !== undefined && stem(file) === stem(session));
}

/** The waiting findings that fit in one plan, plus the handled ones of files with nothing waiting, to archive those. */
function selectItems(inbox: Inbox, request: PromotionRequest, decisions: Decisions, fixes: FixSelection) {
  const { session, limit = DEFAULT_PAGE } = request;
  const paired = new Set(fixes.chosen.map(({ findingId }) => findingId));
  const items = inbox.items.filter((item) => !session || isFrom(item, session) || paired.has(item.finding.id));
  if (session && items.length === 0 && !fixes.hasAny)
    throw new BoardError(`The inbox has nothing from ${JSON.stringify(session)}. Leave session out to see all of it.`);
  const waiting = items.filter(({ handled }) => !handled);
  const isWanted = ({ finding: { id } }: InboxItem, index: number): boolean =>
    index < limit || decisions.has(id) || paired.has(id);
  const chosen = new Set(
    waiting
      .filter(({ finding }) => !fixes.laterFindings.has(finding.id))
      .filter(isWanted)
      .filter(({ finding }) => !decisions.take(finding.id, ENTRY_CHOICES).later),
  );
  const unfinished = new Set(waiting.map(({ file }) => file));
  return {
    items: items.filter((item) => chosen.has(item) || (item.handled && !unfinished.has(item.file))),
    remaining: waiting.length - chosen.size,
  };
}

function countElsewhere({ board }: Draft, { items }: Inbox): { root: string; findings: number }[] {
  const here = new Set(items.map(({ finding }) => finding.id));
  const copies = readFindingCopies(board.ref).filter(
    ({ finding, root }) => root !== board.ref.checkout.root && !here.has(finding.id),
  );
  return [...indexBy(copies, ({ root }) => [root])].map(([root, { length }]) => ({ root, findings: length }));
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
  return {
    ...described,
    possible_duplicates: ifAny(duplicates),
    suggested_patterns: ifAny(unassigned),
    may_be_fixed_by: findMendingFix(draft.board.ref.checkout, row.item.finding)?.id,
  };
}

function describeResult(row: Row): PromotionRow {
  const { evidence, done_when, ...described } = describe(row);
  return { ...described, disposition: described.disposition === 'create' ? 'created' : described.disposition };
}

export async function planPromotion(draft: Draft, request: PromotionRequest): Promise<Plan<Promotion>> {
  await dropCommittedNotes(draft.board.ref);
  const inbox = await readInbox(draft.board);
  const { session, shown } = request;
  // Linking takes the lock, which an apply already holds.
  if (!shown && !request.findings_only) await linkFixCommitsIfAble(draft.board.ref.checkout);
  const decisions = new Decisions(request.decisions ?? []);
  const selection = await selectFixes(draft.board, { ...request, only: shown?.fixes }, decisions);
  const { items, remaining } = selectItems(inbox, request, decisions, selection);
  const made: NewEntries = new Map();
  const seen = new Map<string, Promoted>();
  const rows: Row[] = [];
  for (const item of items) {
    // Someone may have typed the inbox by hand, so it is masked like any other input.
    item.finding = maskDeep(item.finding).value;
    const { finding, handled } = item;
    const content = JSON.stringify(finding);
    const entry_id = handled ? handled.entryId : seen.get(content)?.entry_id;
    const promoted: Promoted =
      handled || entry_id
        ? { disposition: 'already_applied', entry_id }
        : await promoteFinding(draft, finding, decisions.take(finding.id, ENTRY_CHOICES), made);
    seen.set(content, promoted);
    rows.push({ item, promoted });
  }
  writeReceipts(draft, rows);
  const archived = archiveFinished(draft, inbox, rows);
  const results = rows.map(describeResult);
  const entryOfFinding = new Map(rows.map(({ item, promoted }) => [item.finding.id, promoted.entry_id]));
  const fixes = await shareFixes(draft, selection.chosen, decisions, entryOfFinding);
  const day = shown?.day ?? today();
  const due = request.findings_only ? undefined : await planDue(draft, decisions, { day, session, shown: shown?.due });
  decisions.requireAllTaken();
  const shared = {
    session: request.session ?? null,
    remaining: remaining || undefined,
    elsewhere: session ? undefined : ifAny(countElsewhere(draft, inbox)),
    fixes_remaining: selection.remaining || undefined,
    due: due && ifAny(due.rows),
    due_remaining: due?.remaining || undefined,
    warnings: ifAny([...inbox.problems].map(([file, cause]) => `${repoPath(draft.board.ref, file)}: ${cause}`)),
  };
  return {
    basis: [
      rows.map(({ item, promoted }) => [
        item.finding,
        promoted.disposition,
        promoted.recurrence_of,
        promoted.pattern_ids,
      ]),
      fixes.basis,
      due?.basis,
    ],
    pinned: { shown: { day, fixes: listIds(selection.chosen), due: due?.shown } },
    get preview() {
      return {
        ...shared,
        findings: rows.map((row) => describePreview(draft, row)),
        fixes: fixes.describePreview(),
        summary: tally(rows.map(({ promoted }) => promoted.disposition)),
      };
    },
    applied: {
      ...shared,
      results,
      fixes: fixes.results,
      summary: tally(results.map(({ disposition }) => disposition)),
      archived,
      board_rebuild_required: false,
    },
  };
}
