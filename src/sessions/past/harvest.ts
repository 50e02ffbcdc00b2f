import { indexBy } from '../../common/collections.ts';
import { timestamp } from '../../common/dates.ts';
import type { Fix } from '../../inbox/fixes/fix.ts';
import { type Fixes, readFixes, wasForgotten } from '../../inbox/fixes/fix-store.ts';
import { digestStatement, type EndedTurn, findSource, foldTurn } from '../../inbox/fixes/fold-turn.ts';
import type { LeftDefect } from '../../reading/statements/statements.ts';
import type { NewFinding } from '../../records/finding.ts';
import type { Checkout } from '../../store/checkout.ts';

/** Stands in a log for a forgotten fix, so that its follow-ups do not join an earlier one. */
const FORGOTTEN = 'forgotten';

const isSame = (one: Fix | undefined, other: Fix): boolean =>
  JSON.stringify({ ...one, endedAt: '' }) === JSON.stringify({ ...other, endedAt: '' });

/** What an import would keep. It leaves out what the clone has or had, and writes nothing. */
export class Harvest {
  /** The fixes as they were when the import began. */
  readonly saved: Fixes;
  readonly #checkout: Checkout;
  readonly #isKnownFinding: (quote: string, session: string) => boolean;
  readonly #fixes: Map<string, Fix>;
  readonly #bySource: Map<string, Fix[]>;
  /** The session whose turns last changed each fix. */
  readonly #changedBy = new Map<string, string>();
  readonly #findings = new Map<string, NewFinding>();

  constructor(checkout: Checkout, isKnownFinding: (quote: string, session: string) => boolean) {
    this.#checkout = checkout;
    this.#isKnownFinding = isKnownFinding;
    this.saved = readFixes(checkout);
    this.#fixes = new Map(this.saved);
    this.#bySource = indexBy(this.saved.values(), ({ sources }) => sources);
  }

  /** The fixes that are new or have changed. */
  get fixes(): Fix[] {
    return [...this.#changedBy.keys()]
      .flatMap((id) => this.#fixes.get(id) ?? [])
      .filter((fix) => !isSame(this.saved.get(fix.id), fix));
  }

  get findings(): NewFinding[] {
    return [...this.#findings.values()];
  }

  /** Gives the id of the fix that the turn is part of, if any. */
  addTurn(turn: EndedTurn): string | undefined {
    const source = findSource(turn.statements);
    if (source && wasForgotten(this.#checkout, source)) return FORGOTTEN;
    const [known] = this.#bySource.get(source ?? '') ?? [];
    const isOwn = (id: string): boolean => this.#changedBy.get(id) === turn.session;
    if (known && !(isOwn(known.id) && turn.log.fixes.some(({ id }) => id === known.id))) return known.id;

    let fix = foldTurn(turn, this.#fixes);
    const before = fix && !isOwn(fix.id) ? this.#fixes.get(fix.id) : undefined;
    const lead = Date.parse(before?.endedAt ?? '') - Date.parse(turn.endedAt);
    // A hook, an earlier import or the session that this one repeats has taken the fix past this turn.
    if (!source && lead >= 0) return fix?.endedAt === turn.endedAt ? fix.id : undefined;
    if (lead > 0) fix = foldTurn(turn, new Map());
    if (!fix) return undefined;
    this.#fixes.set(fix.id, fix);
    this.#changedBy.set(fix.id, turn.session);
    if (source) this.#bySource.set(source, [fix]);
    return fix.id;
  }

  addFinding({ title, quote, files }: LeftDefect, session: string, at: number): void {
    const source = digestStatement(quote);
    if (this.#findings.has(source) || this.#isKnownFinding(quote, session)) return;
    const capturedAt = timestamp(at);
    this.#findings.set(source, { type: 'bug', title, evidence: quote, files, patterns: [], session, capturedAt });
  }
}
