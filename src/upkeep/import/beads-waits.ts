import { addTo, unique } from '../../common/collections.ts';

interface Dependency {
  depends_on_id: string;
  type?: string;
  metadata?: unknown;
}

/** What decides whether a bead can be started, or keeps others from starting. */
export interface Bead {
  id: string;
  status?: string;
  isClosed: boolean;
  isPinned: boolean;
  /** Its `defer_until` is in the future. */
  isPostponed: boolean;
  isWork: boolean;
  dependencies: Dependency[];
}

export interface Wait {
  blockers: string[];
  /** It waits for something that will not be an entry, such as a date or a gate, so a person must unblock it. */
  isHeld: boolean;
}

const BLOCKING = /^(?:blocks|blocked-by|conditional-blocks)$/;
const PUT_OFF = /^(?:deferred|later|icebox|someday|frozen)$/;

function listParents({ dependencies }: Bead): string[] {
  return dependencies.filter(({ type }) => type === 'parent-child').map(({ depends_on_id }) => depends_on_id);
}

/** Works out what the beads of one export wait for, by the rules of `bd ready`. */
export class BeadWaits {
  readonly #beads = new Map<string, Bead>();
  readonly #children = new Map<string, string[]>();

  add(bead: Bead): void {
    if (this.#beads.has(bead.id)) return;
    this.#beads.set(bead.id, bead);
    for (const parent of listParents(bead)) addTo(this.#children, parent, bead.id);
  }

  find(bead: Bead): Wait {
    const own = this.#listBlockers(bead);
    if (bead.isClosed) return { blockers: own, isHeld: false };
    const ancestors = this.#listOpenAncestors(bead);
    const inherited = ancestors.flatMap((ancestor) =>
      this.#listBlockers(ancestor).filter((id) => this.#isOpen(id) && !this.#isPartOf(id, ancestor)),
    );
    const blockers = unique([...own, ...inherited]);
    const isPutOff = PUT_OFF.test(bead.status ?? '') || [bead, ...ancestors].some(({ isPostponed }) => isPostponed);
    const waitsForNonWork = blockers.some((id) => this.#isOpen(id) && !this.#beads.get(id)?.isWork);
    const isBlockedByHand = bead.status === 'blocked' && blockers.every((id) => this.#beads.get(id)?.isClosed);
    const isHeld = bead.isPinned || isPutOff || waitsForNonWork || isBlockedByHand;
    return { blockers, isHeld };
  }

  /** A pinned bead stays open for good, so it blocks nothing. */
  #listBlockers(bead: Bead): string[] {
    return bead.dependencies
      .flatMap((dependency) => {
        if (dependency.type === 'waits-for') return this.#listAwaited(bead, dependency);
        return BLOCKING.test(dependency.type ?? '') ? dependency.depends_on_id : [];
      })
      .filter((id) => id !== bead.id && this.#beads.get(id)?.status !== 'pinned');
  }

  /** `waits-for` waits for the children of its target. Until there are any, the target stands in for them. */
  #listAwaited(bead: Bead, { depends_on_id: target, metadata }: Dependency): string[] {
    const children = (this.#children.get(target) ?? []).filter((id) => id !== bead.id);
    if (children.length === 0) return [target];
    const closed = children.filter((id) => !this.#isOpen(id));
    return closed.length > 0 && JSON.stringify(metadata ?? '').includes('any-children') ? closed : children;
  }

  #listOpenAncestors(bead: Bead): Bead[] {
    const line = new Set([bead]);
    for (const member of line) {
      for (const parent of listParents(member).map((id) => this.#beads.get(id))) {
        if (parent && !parent.isClosed) line.add(parent);
      }
    }
    return [...line].slice(1);
  }

  /**
   * An epic is often blocked by its own children. They do not inherit those blockers, or they would block each other.
   */
  #isPartOf(id: string, whole: Bead): boolean {
    const bead = this.#beads.get(id);
    return bead !== undefined && this.#listOpenAncestors(bead).includes(whole);
  }

  #isOpen(id: string): boolean {
    return this.#beads.get(id)?.isClosed === false;
  }
}
