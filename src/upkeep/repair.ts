import { failureText } from '../common/failure.ts';
import type { BoardRef } from '../store/boards.ts';
import { Workspace } from '../workspace/workspace.ts';
import { repairLatecomers } from './renumber/latecomers.ts';
import { renumberDuplicates } from './renumber/renumber.ts';
import type { Repairs } from './renumber/rewrite.ts';
import { joinTwinLearnings, mergeTwinPatterns } from './renumber/twins.ts';

/** What `doctor --fix` does. Each repair is a write of its own, since it works on the board that the last one left. */
export async function repairBoards(refs: readonly BoardRef[]): Promise<Repairs> {
  const repairs: Repairs = { fixed: [], check: [] };
  for (const ref of refs) {
    const workspace = new Workspace(ref.checkout);
    const before = repairs.fixed.length;
    try {
      for (const repair of [repairLatecomers, renumberDuplicates, mergeTwinPatterns, joinTwinLearnings]) {
        const { fixed, check } = await workspace.write<Repairs>(ref, repair);
        repairs.fixed.push(...fixed);
        repairs.check.push(...check);
      }
      if (repairs.fixed.length > before) await workspace.write(ref, () => undefined, { views: ['GRAPH.yml'] });
    } catch (error) {
      // The earlier repairs are saved, so the user must still hear of them.
      repairs.check.push({ file: ref.path, message: failureText(error) });
    }
  }
  return repairs;
}
