import { setTimeout as sleep } from 'node:timers/promises';
import { addTo, indexBy } from '../../common/collections.ts';
import { BoardError } from '../../common/errors.ts';
import { compareText } from '../../common/text.ts';
import { addEntry } from '../../entries/add-entry.ts';
import type { Entry } from '../../records/record.ts';
import type { Board } from '../../store/board.ts';
import type { BoardRef } from '../../store/boards.ts';
import { listSiblings } from '../../store/checkout.ts';
import { unmergedBoard } from '../../store/scan.ts';
import { Draft } from '../../store/writing/draft.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { CitingCommit } from './citing-commits.ts';
import { foldKey, type Known, KnownTasks, toKnown } from './known-tasks.ts';
import { Linker } from './links.ts';
import { isCopy } from './same-task.ts';
import type { Skipped, Task, TrackerExport } from './task.ts';
import { toEntry } from './task-entry.ts';

/** Each batch is one write. The pause between two lets a waiting writer take the lock. */
const [BATCH, PAUSE_MS] = [1000, 100];

export interface ImportReport {
  added: { id: string; source: string; title: string }[];
  present: number;
  skipped: Skipped[];
}

async function loadKnownTasks(board: Board): Promise<KnownTasks> {
  const known = new KnownTasks();
  for (const task of board.entries.flatMap((entry) => toKnown(entry))) known.add(task);
  for (const sibling of listSiblings(board.ref.checkout)) {
    const entries = ((await unmergedBoard(board, sibling))?.entries ?? []).filter(({ id }) => !board.find(id));
    for (const task of entries.flatMap((entry) => toKnown(entry, sibling.root))) known.add(task);
  }
  return known;
}

/** One import, saved in batches. Each batch reloads the board, because others may write between two. */
export class TaskImport {
  readonly report: ImportReport;
  /** Each task once, oldest first, so that ids follow time. */
  readonly tasks: Task[] = [];
  readonly #commits: Map<Task, CitingCommit[]>;
  /**
   * The tasks of each id, by `foldKey`. Includes set-aside tasks, so that a new task with the id of an archived one is
   * not matched to the archived task's entry.
   */
  readonly #holders = new Map<string, Task[]>();
  readonly #byExternalRef: Map<string, Task[]>;
  /** Entry ids by `foldKey`, for tasks that were already imported from another tracker (their twins). */
  #twins = new Map<string, string>();
  /** The entries that are already some task's twin. Each can be the twin of one task only. */
  #twinned = new Set<string>();

  constructor(source: TrackerExport, commits: Map<Task, CitingCommit[]>) {
    this.report = { added: [], present: 0, skipped: [...source.skipped] };
    this.#commits = commits;
    for (const task of source.tasks) {
      if (this.#holders.get(foldKey(task.key))?.some((other) => isCopy(other, task))) {
        this.#skip(task, 'an earlier row has this id');
        continue;
      }
      addTo(this.#holders, foldKey(task.key), task);
      this.tasks.push(task);
    }
    for (const task of source.setAside ?? []) {
      const holders = this.#holders.get(foldKey(task.key));
      if (holders && !holders.some((other) => isCopy(other, task))) holders.push(task);
    }
    this.tasks.sort((a, b) => compareText(a.created ?? '', b.created ?? ''));
    this.#byExternalRef = indexBy(this.tasks, ({ externalRef }) => (externalRef ? [externalRef] : []));
  }

  preview(board: Board, onTask: () => void): Promise<void> {
    return this.#addTo(new Draft(board), this.tasks, onTask);
  }

  async apply(workspace: Workspace, ref: BoardRef, onTask: () => void): Promise<void> {
    for (let start = 0; start < this.tasks.length; start += BATCH) {
      if (start > 0) await sleep(PAUSE_MS);
      const rewind = this.#checkpoint();
      let attempts = 0;
      await workspace.write(ref, (draft) => {
        rewind();
        return this.#addTo(draft, this.tasks.slice(start, start + BATCH), attempts++ > 0 ? undefined : onTask);
      });
    }
  }

  /** Gives a function that forgets all that was noted since, because a write may drop its draft and begin again. */
  #checkpoint(): () => void {
    const { added, present, skipped } = this.report;
    const [twins, twinned] = [this.#twins, this.#twinned];
    return () => {
      Object.assign(this.report, { added: [...added], present, skipped: [...skipped] });
      [this.#twins, this.#twinned] = [new Map(twins), new Set(twinned)];
    };
  }

  /** Adds the tasks that are new. `onTask` is called before each. */
  async #addTo(draft: Draft, tasks: readonly Task[], onTask?: () => void): Promise<void> {
    const known = await loadKnownTasks(draft.board);
    const entries = new Map([...this.#holders].flatMap(([key, holders]) => [...known.pair(key, holders)]));
    const linker = new Linker(draft, (key) => this.#findTarget(key, known, entries));
    const created: Entry[] = [];
    for (const task of tasks) {
      onTask?.();
      if (!this.#isNew(task, entries.get(task), known)) continue;
      const entry = toEntry(task, this.#commits.get(task) ?? []);
      const id = await draft.newId(entry.type);
      const fields = linker.makeFields(id, task);
      try {
        const { file } = await addEntry(draft, { ...entry, id, fields: { ...entry.fields, ...fields } });
        created.push(draft.parsed.get(file) as Entry);
        const added = { ...task, id, file };
        known.add(added);
        entries.set(task, added);
        this.report.added.push({ id, source: task.key, title: entry.title });
      } catch (error) {
        if (!(error instanceof BoardError)) throw error;
        this.#skip(task, error.message);
      }
    }
    for (const entry of [...draft.board.entries, ...created]) linker.complete(entry);
  }

  /** The entry that a link points to. If `task-001` and `task-1` are two tasks, the link's spelling decides. */
  #findTarget(key: string, known: KnownTasks, entries: ReadonlyMap<Task, Known>): string | undefined {
    const holders = this.#holders.get(foldKey(key)) ?? [];
    const spelled = holders.filter((task) => task.key === key);
    const doesSpellingDecide = spelled.length > 0 && spelled.length < holders.length;
    if (!doesSpellingDecide) return known.findId(key) ?? this.#twins.get(foldKey(key));
    return spelled.map((task) => entries.get(task)).findLast((entry) => entry && !entry.worktree)?.id;
  }

  #isNew(task: Task, same: Known | undefined, known: KnownTasks): boolean {
    if (same?.worktree) this.#skip(task, `it is ${same.id} in the worktree ${same.worktree}, and arrives with a merge`);
    else if (same) this.report.present++;
    if (same) return false;

    // Several tasks that refer to one issue are parts of it, not copies.
    const isPart = (this.#byExternalRef.get(task.externalRef ?? '')?.length ?? 0) > 1;
    const twin = isPart ? undefined : known.findTwin(task);
    if (!twin || this.#twinned.has(twin.id)) return true;
    this.#twinned.add(twin.id);
    if (!twin.worktree) this.#twins.set(foldKey(task.key), twin.id);
    this.#skip(task, `it is ${twin.id}, which was imported from ${twin.key}`);
    return false;
  }

  #skip(task: Task, reason: string): void {
    this.report.skipped.push({ row: task.key, reason });
  }
}
