import { addTo } from '../../common/collections.ts';
import type { FileMarks } from '../diffs/commit-marks.ts';

/** The changed lines of recent commits, as digests. */
export class MarkStore {
  /** They stay JSON until a file is asked for, which makes them small and quick to load. */
  readonly #byCommit: Map<string, string>;
  readonly #commitsByPath: Map<string, string[]>;

  constructor([byCommit, commitsByPath]: MarkStore['saved'] = [new Map(), new Map()]) {
    this.#byCommit = byCommit;
    this.#commitsByPath = commitsByPath;
  }

  get saved(): [Map<string, string>, Map<string, string[]>] {
    return [this.#byCommit, this.#commitsByPath];
  }

  add(hash: string, marks: readonly FileMarks[]): void {
    if (marks.length === 0) return;
    this.#byCommit.set(hash, JSON.stringify(marks));
    for (const { path } of marks) addTo(this.#commitsByPath, path, hash);
  }

  get(hash: string): FileMarks[] {
    return JSON.parse(this.#byCommit.get(hash) ?? '[]');
  }

  /** The commits that changed any of these files, each with the marks of all its files. */
  find(paths: Iterable<string>): Map<string, FileMarks[]> {
    const hashes = new Set([...paths].flatMap((path) => this.#commitsByPath.get(path) ?? []));
    return new Map([...hashes].map((hash) => [hash, this.get(hash)]));
  }
}
