import { BoardError } from '../common/errors.ts';
import { leavesRepository, normalizePath } from '../common/paths.ts';
import type { Disposition } from '../records/kinds.ts';

/** What a reviewer says about one finding, fix or due item. */
export interface Decision {
  scratch_id: string;
  discard?: boolean;
  /** Leaves it for another plan. */
  later?: boolean;
  /** An open entry gains the evidence. A resolved one gets a new entry that links back to it. */
  same_as?: string;
  title?: string;
  priority?: string;
  pattern?: string[];
  done_when?: string[];
  paths?: string[];
  cause?: string;
  label?: string;
  members?: string[];
  takeaway?: string;
  /** What an outcome does to its hypothesis. */
  disposition?: Disposition;
}

export type Choice = keyof Decision;

export const ENTRY_CHOICES: readonly Choice[] = ['same_as', 'title', 'priority', 'pattern', 'done_when', 'paths'];
const ALWAYS_ALLOWED: readonly string[] = ['scratch_id', 'discard', 'later'];

/** A request's decisions. One that no part of the plan takes is an error. */
export class Decisions {
  readonly given: readonly Decision[];
  readonly #byId: Map<string, Partial<Decision>>;
  readonly #taken = new Set<string>();

  constructor(given: readonly Decision[]) {
    this.given = given;
    this.#byId = new Map(given.map((decision) => [decision.scratch_id, decision]));
    if (this.#byId.size < given.length) throw new BoardError('decisions names one finding twice.');
    const mixed = given.find((decision) => decision.discard && Object.keys(decision).length > 2);
    if (mixed) throw new BoardError(`The decision to discard ${mixed.scratch_id} takes nothing else.`);
  }

  has(id: string): boolean {
    return this.#byId.has(id);
  }

  /** The decision about `id`, which may only discard it, put it off or make these choices. */
  take(id: string, choices: readonly Choice[]): Partial<Decision> {
    const own = this.given.find(({ scratch_id }) => scratch_id === id) ?? {};
    const unusable = Object.keys(own).find((key) => !ALWAYS_ALLOWED.includes(key) && !choices.includes(key as Choice));
    if (unusable)
      throw new BoardError(
        `A decision about ${id} cannot set ${unusable}. It takes ${['discard', 'later', ...choices].join(', ')}.`,
      );
    this.#taken.add(id);
    return this.#byId.get(id) ?? {};
  }

  /** Makes a decision about either of two hold for both. */
  pair(one: string, other: string): void {
    if (!this.has(one) && !this.has(other)) return;
    const both = { ...this.#byId.get(one), ...this.#byId.get(other) };
    this.#byId.set(one, both).set(other, both);
  }

  requireAllTaken(): void {
    const unknown = this.given.find(({ scratch_id }) => !this.#taken.has(scratch_id));
    if (unknown)
      throw new BoardError(
        `No waiting finding has the scratch_id ${JSON.stringify(unknown.scratch_id)}, and no fix or due item of this plan has that id. Preview without that decision to see the ids.`,
      );
  }
}

export function readDecidedPaths({ paths }: Partial<Decision>): string[] | undefined {
  const normal = paths?.map(normalizePath);
  const outside = normal?.find(leavesRepository);
  if (outside) throw new BoardError(`${JSON.stringify(outside)} is not a path relative to the repository.`);
  return normal;
}
