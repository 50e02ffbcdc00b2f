import { ifAny, indexBy } from '../common/collections.ts';
import { clip } from '../common/text.ts';
import { type Captured, captureFindings } from '../inbox/capture.ts';
import { wasForgotten } from '../inbox/fixes/fix-store.ts';
import { digestStatement } from '../inbox/fixes/fold-turn.ts';
import type { NewFinding } from '../records/finding.ts';
import { boardsFor, noBoard, routePath } from '../store/select-board.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { recordEvents } from './journal/journal.ts';
import { isCaptured, markRead, turnQuoted, turnsOfBatch } from './journal/turns.ts';

interface QuotedFinding {
  kind: string;
  title: string;
  quote: string;
  files?: string[];
  pattern?: string[];
  priority?: string;
}

export type Extraction = {
  captured: number;
  already_captured: number;
  rejected?: { title: string; reason: string }[];
  turns_read: number;
};

/** Another extractor may have sent the same quote under another title since the journal was read. */
function hasSameQuote(known: NewFinding, given: NewFinding): boolean {
  return isCaptured([known.evidence], given.evidence);
}

/** Puts each finding in the inbox of the board that owns its path, or else the first. */
export async function routeToInboxes(
  workspace: Workspace,
  session: string,
  quoted: readonly QuotedFinding[],
): Promise<Captured[]> {
  const { boards, problems } = boardsFor(workspace.checkout, undefined);
  const [first] = boards;
  if (!first) throw noBoard(workspace.checkout, problems);
  const findings = quoted
    .filter(({ quote }) => !wasForgotten(workspace.checkout, digestStatement(quote)))
    .map(
      ({ kind, title, quote, files = [], pattern = [], priority }): NewFinding => ({
        type: kind,
        title,
        evidence: quote,
        files,
        patterns: pattern,
        priority,
        session,
      }),
    );
  const captured: Captured[] = [];
  for (const [ref, routed] of indexBy(findings, ({ files }) => [routePath(boards, files[0] ?? '') ?? first])) {
    captured.push(...(await workspace.locked((lock) => captureFindings(lock, ref, routed, hasSameQuote))));
  }
  recordEvents(workspace.checkout, session, { type: 'captured', quotes: quoted.map(({ quote }) => quote) });
  return captured;
}

/** Returns how many were new. */
export async function captureQuoted(...call: Parameters<typeof routeToInboxes>): Promise<number> {
  return (await routeToInboxes(...call)).filter(({ isNew }) => isNew).length;
}

/** Captures what an extractor agent found in a batch of turns. A quote that is not in those turns is rejected. */
export async function takeExtracted(
  workspace: Workspace,
  batch: string,
  findings: readonly QuotedFinding[],
): Promise<Extraction> {
  const turns = turnsOfBatch(workspace.checkout, batch);
  const placed = findings.map((finding) => ({ finding, turn: turnQuoted(turns, finding.quote) }));
  const fresh = indexBy(placed, ({ finding, turn }) =>
    turn && !isCaptured(turn.captured, finding.quote) ? [turn.session] : [],
  );
  let captured = 0;
  for (const [session, rows] of fresh) {
    const quoted = rows.map(({ finding }) => finding);
    captured += await captureQuoted(workspace, session, quoted);
  }
  markRead(workspace.checkout, turns);
  const reason = 'Its quote is not in these turns. Send it again with the exact words, and the same batch.';
  const rejected = placed
    .filter(({ turn }) => !turn)
    .map(({ finding }) => ({ title: clip(finding.title, 120), reason }));
  return {
    captured,
    already_captured: findings.length - captured - rejected.length,
    rejected: ifAny(rejected),
    turns_read: turns.length,
  };
}
