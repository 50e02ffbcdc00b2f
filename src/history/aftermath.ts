import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { addTo, unique } from '../common/collections.ts';
import { readInside } from '../store/files/files.ts';
import type { Trace } from './history-index.ts';

/** The moment at which code was cited: a commit's place in history, or a record's time. */
export type Since = { order: number } | { time: number };

const MOST_FORMER_NAMES = 8;
const MOST_NOTES = 3;
const LEAST_LINES = 10;
/** Small edits often hit the same few lines again and again, so they do not add up to a rewrite. */
const LEAST_SHARE_REPLACED = 0.2;
const MOST_SHARE_SURVIVING = 0.4;

const isAfter = (trace: Trace, since: Since): boolean =>
  'order' in since ? trace.order > since.order : trace.time > since.time;

/** What became of earlier files and commits. */
export class Aftermath {
  static readonly NONE = new Aftermath('', []);

  /** The revert of each commit, unless that revert was itself reverted. */
  readonly reverts = new Map<string, Trace>();
  readonly #root: string;
  /** A path's renames and, without `to`, its deletions. Oldest first. */
  readonly #departures = new Map<string, { trace: Trace; to?: string }[]>();
  readonly #arrivals = new Map<string, string[]>();
  readonly #edits = new Map<string, { trace: Trace; added: number; deleted: number }[]>();
  readonly #lineCounts = new Map<string, number>();

  constructor(root: string, traces: Iterable<Trace>) {
    this.#root = root;
    const ordered = [...traces].sort((a, b) => a.order - b.order);
    for (const trace of ordered) {
      for (const [from, to] of trace.renames ?? []) {
        addTo(this.#departures, from, { trace, to });
        addTo(this.#arrivals, to, from);
      }
      for (const path of trace.deletions ?? []) addTo(this.#departures, path, { trace });
      for (const [path, added, deleted] of trace.edits ?? []) addTo(this.#edits, path, { trace, added, deleted });
    }
    for (const trace of ordered.reverse()) {
      if (!this.reverts.has(trace.hash)) for (const { hash } of trace.undid ?? []) this.reverts.set(hash, trace);
    }
  }

  /** The paths, and the other names that their files have had. A name that another file has taken is left out. */
  withOtherNames(paths: readonly string[]): string[] {
    return unique(
      paths.flatMap((path) => {
        const names = new Set([path, this.nameToday(path)]);
        for (const name of names) {
          for (const former of this.#arrivals.get(name) ?? []) {
            if (names.size <= MOST_FORMER_NAMES && !this.#exists(former)) names.add(former);
          }
        }
        return [...names];
      }),
    );
  }

  wasRenamedTo(path: string): boolean {
    return this.#arrivals.has(path);
  }

  nameToday(path: string, since?: Since): string {
    return this.#follow(path, since).names.at(-1) ?? path;
  }

  /** Today's name of a file, or undefined when it is gone. */
  findSurvivor(path: string, since?: Since): string | undefined {
    const { names, isGone } = this.#follow(path, since);
    return isGone ? undefined : names.at(-1);
  }

  /** Says which of the cited files are renamed, gone or largely rewritten. Undefined when none is. */
  noteOn(paths: readonly string[], since: Since): string | undefined {
    const notes = paths.flatMap((path) => {
      const { names, isGone } = this.#follow(path, since);
      if (isGone) return [`${path} is gone`];
      const facts = [
        names.at(-1) !== path && `is now ${names.at(-1)}`,
        this.#isRewritten(names, since) && 'was largely rewritten since',
      ].filter(Boolean);
      return facts.length > 0 ? [`${path} ${facts.join(' and ')}`] : [];
    });
    return notes.slice(0, MOST_NOTES).join('; ') || undefined;
  }

  #exists(path: string): boolean {
    return existsSync(join(this.#root, path));
  }

  #follow(path: string, since?: Since): { names: string[]; isGone: boolean } {
    const names = [path];
    const hasOrder = since !== undefined && 'order' in since;
    // A record's date is too coarse to order among commits, so if the path exists, assume that it is the same file.
    if (!this.#departures.has(path) || (!hasOrder && this.#exists(path))) return { names, isGone: false };
    let order = hasOrder ? since.order : (this.#departures.get(path)?.at(-1)?.trace.order ?? 0) - 1;
    for (let name = path; ; ) {
      const next = this.#departures.get(name)?.find(({ trace }) => trace.order > order);
      if (!next) return { names, isGone: false };
      if (!next.to && !this.#exists(name)) return { names, isGone: true };
      order = next.trace.order;
      name = next.to ?? name;
      names.push(name);
    }
  }

  /** Walks back from today's length to estimate the share of the cited lines that survives. */
  #isRewritten(names: readonly string[], since: Since): boolean {
    const edits = unique(names)
      .flatMap((name) => this.#edits.get(name) ?? [])
      .filter(({ trace }) => isAfter(trace, since))
      .sort((a, b) => b.trace.order - a.trace.order);
    if (!edits.some(({ deleted }) => deleted > 0)) return false;
    let lines = this.#lineCount(names.at(-1) ?? '');
    if (lines === 0) return false;
    let surviving = 1;
    for (const { added, deleted } of edits) {
      lines = Math.max(deleted, lines - added + deleted);
      if (lines >= LEAST_LINES && deleted / lines >= LEAST_SHARE_REPLACED) surviving *= 1 - deleted / lines;
    }
    return surviving <= MOST_SHARE_SURVIVING;
  }

  #lineCount(path: string): number {
    let count = this.#lineCounts.get(path);
    try {
      count ??= readInside(this.#root, path)?.trimEnd().split('\n').length;
    } catch {
      // A file that is too large, is not text, or links outside the repository is never called rewritten.
    }
    this.#lineCounts.set(path, count ?? 0);
    return count ?? 0;
  }
}
