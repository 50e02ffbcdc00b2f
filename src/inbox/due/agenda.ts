import { existsSync } from 'node:fs';
import { sha256 } from '../../common/digest.ts';
import { BoardError } from '../../common/errors.ts';
import { ID_IN_PROSE_SOURCE } from '../../records/ids.ts';
import { statePath } from '../../store/checkout.ts';
import type { Draft } from '../../store/writing/draft.ts';
import type { Choice, Decision, Decisions } from '../decisions.ts';

/** What carrying out an item does. */
export interface DueDetail {
  does?: string;
  label?: string;
  cause?: string;
  takeaway?: string;
  cautions?: string[];
}

export interface DueRow extends DueDetail {
  id: string;
  kind: 'resolve' | 'reopen' | 'shared_cause' | 'outcome' | 'learning';
  disposition: 'included' | 'deferred' | 'discarded' | 'rejected';
  why: string;
  members?: { id: string; title: string }[];
  /** Why it is not included. */
  reason?: string;
}

export interface DueItem extends Pick<DueRow, 'id' | 'kind' | 'why' | 'members'> {
  /** What a decision about it may set. */
  choices?: readonly Choice[];
  /** What is remembered when it is discarded. By default, its id. */
  dropKeys?: readonly string[];
  /** It is only a guess, so it waits until a decision says `later: false`. */
  isGuess?: boolean;
  carryOut: (draft: Draft, decision: Partial<Decision>) => DueDetail | Promise<DueDetail>;
}

const MOST_OF_A_KIND = 10;
const RECORD_ID = new RegExp(String.raw`\b${ID_IN_PROSE_SOURCE}\b`, 'g');

/** The due items of one plan. Each builds on the changes of those before it. */
export class Agenda {
  readonly draft: Draft;
  readonly decisions: Decisions;
  readonly rows: DueRow[] = [];
  remaining = 0;
  readonly #shown: readonly string[] | undefined;

  /** At an apply, `shown` has the ids of the preview's items, and no other is taken up. */
  constructor(draft: Draft, decisions: Decisions, shown: readonly string[] | undefined) {
    this.draft = draft;
    this.decisions = decisions;
    this.#shown = shown;
  }

  /** New records may get other ids at the apply, so ids are left out. */
  get basis(): unknown {
    return this.rows.map(({ id, why, ...row }) => [id, JSON.stringify(row).replace(RECORD_ID, '')]);
  }

  wasDropped(key: string): boolean {
    return existsSync(this.#locateDropped(key));
  }

  drop(keys: readonly string[]): void {
    for (const key of keys) this.draft.write(this.#locateDropped(key), '');
  }

  /** Adds an item to the plan, and tells whether it was carried out. */
  async offer(item: DueItem): Promise<boolean> {
    const { id, kind, why, members, choices = [], dropKeys = [id] } = item;
    const isDecided = this.decisions.has(id);
    if (this.#shown ? !this.#shown.includes(id) : !isDecided && dropKeys.every((key) => this.wasDropped(key)))
      return false;
    if (!this.#shown && !isDecided && this.rows.filter((row) => row.kind === kind).length >= MOST_OF_A_KIND) {
      this.remaining++;
      return false;
    }
    const decision = this.decisions.take(id, choices);
    if (decision.discard) this.drop(dropKeys);
    const outcome = await this.#decide(item, decision);
    this.rows.push({ id, kind, why, members, ...outcome });
    return outcome.disposition === 'included';
  }

  async #decide(
    item: DueItem,
    decision: Partial<Decision>,
  ): Promise<DueDetail & Pick<DueRow, 'disposition' | 'reason'>> {
    if (decision.discard) return { disposition: 'discarded' };
    if (decision.later) return { disposition: 'deferred' };
    if (item.isGuess && decision.later === undefined)
      return { disposition: 'deferred', reason: 'Check it. To include it, decide "later": false.' };
    try {
      return { disposition: 'included', ...(await this.draft.layer((draft) => item.carryOut(draft, decision))) };
    } catch (error) {
      // An item that nobody asked for must not stop the rest of the plan.
      if (!(error instanceof BoardError) || this.decisions.has(item.id)) throw error;
      return { disposition: 'rejected', reason: error.message };
    }
  }

  #locateDropped(key: string): string {
    const { checkout, project } = this.draft.board.ref;
    return statePath(checkout, 'dropped', project, sha256(key, 16));
  }
}
