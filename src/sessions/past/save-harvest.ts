import { indexBy } from '../../common/collections.ts';
import { captureFindings } from '../../inbox/capture.ts';
import { wasEverCaptured } from '../../inbox/finding-copies.ts';
import { linkFixCommits } from '../../inbox/fixes/carrying-commits.ts';
import type { Fix } from '../../inbox/fixes/fix.ts';
import { readFixes, saveFixes, wasForgotten } from '../../inbox/fixes/fix-store.ts';
import type { NewFinding } from '../../records/finding.ts';
import type { BoardRef } from '../../store/boards.ts';
import { routePath } from '../../store/select-board.ts';
import type { Workspace } from '../../workspace/workspace.ts';

export interface Kept {
  fixes: Fix[];
  findings: NewFinding[];
}

/** Sessions are read without the lock, so this leaves out whatever was saved or forgotten meanwhile. */
export async function saveHarvest(workspace: Workspace, boards: readonly BoardRef[], wanted: Kept): Promise<Kept> {
  const { checkout } = workspace;
  if (wanted.fixes.length + wanted.findings.length === 0) return wanted;
  const kept = await workspace.locked((lock): Kept => {
    const saved = readFixes(checkout);
    const owners = indexBy(saved.values(), ({ sources }) => sources);
    const isCurrent = ({ id, revision, sources }: Fix): boolean =>
      revision === (saved.get(id)?.revision ?? 0) &&
      (revision > 0 || !sources.some((source) => owners.has(source) || wasForgotten(checkout, source)));
    const fixes = wanted.fixes.filter(isCurrent);
    saveFixes(lock, fixes);

    const findings = wanted.findings.filter(({ evidence }) => !wasEverCaptured(checkout, evidence));
    const route = ({ files }: NewFinding): BoardRef[] => [routePath(boards, files[0] ?? '') ?? boards[0] ?? []].flat();
    for (const [ref, routed] of indexBy(findings, route))
      for (const ofSession of indexBy(routed, ({ session }) => [session]).values())
        captureFindings(lock, ref, ofSession);
    return { fixes, findings };
  });
  await linkFixCommits(checkout, kept.fixes);
  return kept;
}
