import { BoardError, getMessage } from '../common/errors.ts';
import { normalizeId } from '../records/ids.ts';
import { type BoardRecord, getTitle, isResolved } from '../records/record.ts';
import type { Board } from '../store/board.ts';
import { type BoardRef, hasMoved } from '../store/boards.ts';
import type { Checkout } from '../store/checkout.ts';
import { requireCheckedOut } from '../store/git/sparse.ts';
import type { ProcessMark } from '../store/liveness.ts';
import { notePresence } from '../store/presence.ts';
import { loadBoard, loadWritten, preloadBoard, type Recheck } from '../store/scan.ts';
import { type BoardHint, boardsFor, selectBoard } from '../store/select-board.ts';
import type { Draft } from '../store/writing/draft.ts';
import type { Grant } from '../store/writing/id-reservation.ts';
import type { WriteLock } from '../store/writing/lock.ts';
import { exclusively, settle } from '../store/writing/transaction.ts';
import type { View } from '../views/write-views.ts';
import { problemLine, readingProblems } from './problems.ts';

/** What an entry point knows about who is calling. */
export interface Caller {
  /** The folder to work in when the call names none. Throws when there is no way to know. */
  defaultRoot: () => string | Promise<string>;
  /** The Claude Code or Codex process that this one serves. */
  host?: () => ProcessMark | undefined;
  /** The sessions that have acted through this connection, whose claims are therefore its own. */
  sessions?: Set<string>;
}

interface WriteOptions {
  /** Views to refresh besides those that the change itself outdates. */
  views?: View[];
  /** Which records to check for changes on disk. By default, all of them. */
  recheck?: Recheck;
}

const MOST_PROBLEMS = 5;
/** One is enough unless the board changes between two attempts. */
const MOST_RESERVATIONS = 5;

function boardAfter({ board, parsed, hasDeletions }: Draft): Board | Promise<Board> {
  if (parsed.size === 0) return board;
  return hasDeletions ? loadBoard(board.ref) : loadWritten(board.ref, parsed);
}

/** Reads and writes boards for one request, and collects the warnings that its result must carry. */
export class Workspace {
  readonly checkout: Checkout;
  readonly caller: Caller;
  readonly warnings = new Set<string>();
  readonly opened = new Set<Board>();
  /** The board as the last write left it. */
  written: Board | undefined;
  /** Whether the request took the write lock. Its result then names the checkout. */
  hasLocked = false;

  constructor(checkout: Checkout, caller: Caller = { defaultRoot: () => checkout.root }) {
    this.checkout = checkout;
    this.caller = caller;
  }

  async board(hint: BoardHint, recheck?: Recheck): Promise<Board> {
    await settle(this.checkout);
    return this.#open(await selectBoard(this.checkout, hint), recheck);
  }

  /** Like `board`, but checks only this record's file for changes, which is faster on a large board. */
  async boardWith(hint: BoardHint & { id: string }): Promise<Board> {
    const id = normalizeId(hint.id);
    const board = await this.board(hint, (record) => record.id === id);
    return board.find(id) ? board : this.#open(board.ref);
  }

  /** The named board, or all of them. */
  async boards(project: string | undefined, recheck?: Recheck): Promise<Board[]> {
    await settle(this.checkout);
    const { boards, problems } = boardsFor(this.checkout, project);
    for (const problem of problems) this.warnings.add(problem);
    return Promise.all(boards.map((ref) => this.#open(ref, recheck)));
  }

  /** Holds the clone's lock for `work`. */
  locked<Value>(work: (lock: WriteLock) => Value | Promise<Value>): Promise<Value> {
    this.hasLocked = true;
    return exclusively(this.checkout, work);
  }

  /**
   * Builds a draft on the board as it is under the lock, saves it, and brings the views up to date. Where clones share
   * ids, a draft that needs some is dropped, the remote is asked outside the lock, and `work` runs again.
   */
  async write<Value>(
    target: BoardHint | BoardRef,
    work: (draft: Draft) => Value | Promise<Value>,
    options: WriteOptions = {},
  ): Promise<Value> {
    await settle(this.checkout);
    const ref = 'dir' in target ? target : await selectBoard(this.checkout, target);
    const { Draft } = await import('../store/writing/draft.ts');
    const { upgradeEvidenceMarks } = await import('../knowledge/hypotheses/former-marks.ts');
    // A cold process does its reading before it takes the lock, so that others do not wait for that.
    await preloadBoard(ref);
    await requireCheckedOut(ref);
    const grants: Grant[] = [];
    for (let reservationsLeft = MOST_RESERVATIONS; ; ) {
      const outcome = await this.locked(async (lock) => {
        // The move may have changed ids, so the request is not simply sent after it.
        if (hasMoved(ref)) throw new BoardError('Nothing was changed: the board has just been moved. Try again.');
        const draft = new Draft(await this.#open(ref, options.recheck), undefined, grants);
        const value = await work(draft);
        if (draft.shortage && reservationsLeft > 0) return { shortage: draft.shortage };
        upgradeEvidenceMarks(draft);
        draft.save(lock);
        this.written = await boardAfter(draft);
        await this.#refreshViews(lock, this.written, draft, options.views ?? []);
        return { value };
      });
      if (!outcome.shortage) return outcome.value;
      const granted = await (await import('../store/remote/reserve-ids.ts')).reserveIds(this, ref, outcome.shortage);
      for (const grant of granted ?? []) grants.push(grant);
      reservationsLeft = granted ? reservationsLeft - 1 : 0;
    }
  }

  /** Anything that a session does renews its claims. */
  noteActivity(session: string): void {
    this.caller.sessions?.add(session);
    notePresence(this.checkout, session, { host: this.caller.host?.() });
  }

  async #refreshViews(lock: WriteLock, board: Board, draft: Draft, asked: View[]): Promise<void> {
    const views = new Set(asked);
    if (draft.records.size > 0) views.add('BOARD.md');
    if (views.size === 0) return;
    const wasResolved = ({ id }: BoardRecord): boolean => draft.board.all(id).some(isResolved);
    if ([...draft.parsed.values()].some((record) => isResolved(record) && !wasResolved(record)))
      views.add('ARCHIVE.md');
    const { writeView, forgetOldTitles } = await import('../views/write-views.ts');
    const retitled = [...draft.parsed.values()].filter((record) =>
      draft.board.all(record.id).some((before) => getTitle(before) !== getTitle(record) || before.file !== record.file),
    );
    const attempt = (what: string, write: () => void): void => {
      try {
        write();
      } catch (error) {
        if (draft.records.size === 0) throw error;
        this.warnings.add(`The change is saved, but ${what} was not rebuilt: ${getMessage(error)}`);
      }
    };
    for (const view of views) attempt(view, () => writeView(lock, board, view));
    if (retitled.length > 0) attempt('a view with the old title', () => forgetOldTitles(lock, board, retitled));
  }

  async #open(ref: BoardRef, recheck?: Recheck): Promise<Board> {
    const board = await loadBoard(ref, recheck);
    this.opened.add(board);
    const problems = readingProblems(board);
    for (const problem of problems.slice(0, MOST_PROBLEMS)) this.warnings.add(problemLine(problem));
    if (problems.length > MOST_PROBLEMS) {
      this.warnings.add(
        `${problems.length - MOST_PROBLEMS} more problems in ${ref.path}: "engineering-board doctor" lists all.`,
      );
    }
    return board;
  }
}
