import { failureText } from '../common/failure.ts';
import { syncClaims } from '../entries/clones/share-claims.ts';
import { type BoardRef, repoPath } from '../store/boards.ts';
import { Workspace } from '../workspace/workspace.ts';
import { repairLatecomers } from './renumber/latecomers.ts';
import { renumberDuplicates } from './renumber/renumber.ts';
import type { Note, Repairs } from './renumber/rewrite.ts';
import { joinTwinLearnings, mergeTwinPatterns } from './renumber/twins.ts';

/** Runs `doctor --fix`. Each repair is saved separately, because the next one reads its result. */
export async function repairBoards(refs: readonly BoardRef[]): Promise<Repairs> {
  const repairs: Repairs = { fixed: [], check: [] };
  for (const ref of refs) {
    const workspace = new Workspace(ref.checkout);
    const before = repairs.fixed.length;
    const inRepository = (note: Note): Note => ({ ...note, file: repoPath(ref, note.file) });
    try {
      for (const repair of [repairLatecomers, renumberDuplicates, mergeTwinPatterns, joinTwinLearnings]) {
        const { fixed, check } = await workspace.write<Repairs>(ref, repair);
        repairs.fixed.push(...fixed.map(inRepository));
        repairs.check.push(...check.map(inRepository));
      }
      if (repairs.fixed.length > before) await workspace.write(ref, () => undefined, { views: ['GRAPH.yml'] });
      // A renumbered entry's claim has moved, and its new id may have been taken without the remote.
      const errand = { checkout: ref.checkout, warnings: new Set<string>() };
      if (repairs.fixed.length > before) await syncClaims(errand, [ref]);
      for (const message of errand.warnings) repairs.check.push({ file: ref.path, message });
    } catch (error) {
      // Report the error instead of throwing, so that the repairs already saved are still listed.
      repairs.check.push({ file: ref.path, message: failureText(error) });
    }
  }
  return repairs;
}
