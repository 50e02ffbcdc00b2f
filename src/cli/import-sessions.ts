import { existsSync } from 'node:fs';
import { UsageError } from '../common/errors.ts';
import { clip, plural } from '../common/text.ts';
import { isAboutCitedEntry } from '../inbox/cited-entries.ts';
import { describeFix } from '../inbox/fixes/describe-fix.ts';
import type { Fix } from '../inbox/fixes/fix.ts';
import { readFixes } from '../inbox/fixes/fix-store.ts';
import type { NewFinding } from '../records/finding.ts';
import { findIdsIn } from '../records/ids.ts';
import type { PastHost } from '../sessions/past/find-sessions.ts';
import { readPastSessions } from '../sessions/past/read-sessions.ts';
import { type Kept, saveHarvest } from '../sessions/past/save-harvest.ts';
import type { Checkout } from '../store/checkout.ts';
import { boardsFor, noBoard } from '../store/select-board.ts';
import { Workspace } from '../workspace/workspace.ts';
import type { Output } from './command.ts';
import { details, paragraphs, startProgressLine } from './terminal.ts';

const MOST_SHOWN = { fixes: 5, findings: 3 };
const WIDTH = 110;

function renderFix({ endedAt, title, cause, ruledOut: [ruledOut] }: Fix): string {
  return details(
    `${endedAt.slice(0, 10)}  ${clip(title, WIDTH)}`,
    cause && cause.slice(0, WIDTH) !== title.slice(0, WIDTH) && `Cause: ${clip(cause, WIDTH)}`,
    ruledOut && ruledOut !== title && `Ruled out: ${clip(ruledOut, WIDTH)}`,
  );
}

function renderExamples({ fixes, findings }: Kept): string {
  const lines = [
    ...fixes.slice(0, MOST_SHOWN.fixes).map(renderFix),
    ...findings
      .slice(0, MOST_SHOWN.findings)
      .map(({ capturedAt = '', title }) => `${capturedAt.slice(0, 10)}  Left unfixed: ${clip(title, WIDTH)}`),
  ];
  const more = fixes.length + findings.length - lines.length;
  return paragraphs(lines.join('\n'), more > 0 && `And ${more} more; --json lists all.`);
}

async function dropEntered(workspace: Workspace, findings: NewFinding[]): Promise<NewFinding[]> {
  const namesAnId = findings.some(({ evidence }) => findIdsIn(evidence).length > 0);
  const boards = namesAnId ? await workspace.boards(undefined) : [];
  return findings.filter((finding) => !boards.some((board) => isAboutCitedEntry(board, finding)));
}

/** `import claude` and `import codex`. */
export async function importSessions(
  checkout: Checkout,
  { host, path, project, applied }: { host: PastHost; path?: string; project?: string; applied: boolean },
): Promise<Output> {
  if (path && !existsSync(path)) throw new UsageError(`${path} does not exist.`);
  const { boards, problems } = boardsFor(checkout, project);
  if (boards.length === 0) throw noBoard(checkout, problems);
  const workspace = new Workspace(checkout);
  const progress = startProgressLine();
  const onProgress = (done: number, all: number): void => {
    if (done > 0 && done % 20 === 0) progress.show(`Reading sessions: ${done} of ${all}`);
  };
  const past = await readPastSessions(checkout, boards, { host, path, onProgress }).finally(progress.end);
  const wanted = {
    fixes: past.harvest.fixes.toSorted((a, b) => Date.parse(b.endedAt) - Date.parse(a.endedAt)),
    findings: await dropEntered(workspace, past.harvest.findings.toReversed()),
  };
  const kept = applied ? await saveHarvest(workspace, boards, wanted) : wanted;
  if (kept.fixes.length < wanted.fixes.length)
    workspace.warnings.add('Some fixes changed during the import, and were left as they are. Run it again.');
  else if (applied) past.markRead();

  const isNew = ({ revision }: Fix): boolean => revision === 0;
  const [added, updated] = [kept.fixes.filter(isNew), kept.fixes.filter((fix) => !isNew(fix))];
  const describe = (fix: Fix) => describeFix((applied && readFixes(checkout).get(fix.id)) || fix);
  const skipped = [...past.unreadable].map(([row, reason]) => ({ row, reason }));
  const warnings = [...workspace.warnings];
  const isEmpty = kept.fixes.length + kept.findings.length === 0;
  const what = `${plural(added.length, 'fix', 'fixes')} and ${plural(kept.findings.length, 'finding')}`;
  const summary = [
    `${applied ? 'Imported' : 'Would import'} ${what} from ${plural(past.sessions, 'session')} of this repository.`,
    updated.length > 0 &&
      `${plural(updated.length, 'earlier fix', 'earlier fixes')} ${applied ? 'grew' : 'would grow'}.`,
    past.pausedTurns > 0 && `Left out: ${plural(past.pausedTurns, 'turn')} made while the board was paused.`,
  ];
  return {
    result: {
      ...{ applied, sessions: past.sessions, fixes: added.map(describe), updated: updated.map(describe) },
      findings: kept.findings.map(({ title, evidence, files, capturedAt: date }) => ({ title, evidence, files, date })),
      ...{ paused_turns: past.pausedTurns, skipped, warnings },
    },
    text: paragraphs(
      renderExamples(kept),
      skipped.map(({ row, reason }) => `Skipped ${row}: ${reason}`).join('\n'),
      warnings.join('\n'),
      summary.filter(Boolean).join(' '),
      !applied && !isEmpty && 'Nothing was written. Add --yes to import.',
    ),
  };
}
