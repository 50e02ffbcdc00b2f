import { updateEntry } from '../../entries/update-entry.ts';
import { appendToSection, replaceSection } from '../../records/markdown/edit-body.ts';
import { isFixed } from '../../records/record.ts';
import { CAUSE_SECTION, composeFailure, FAILED_FIX_SECTION } from '../sharing/fix-sections.ts';
import { type BranchHistory, explainFailure, listSharedCommits } from '../sharing/fix-standing.ts';
import type { Agenda } from './agenda.ts';
import { findFixOf } from './fix-outcomes.ts';
import { readEntryCause } from './stated-causes.ts';

/** Offers to open each entry again whose fix failed after it was shared. */
export async function offerReopenings(agenda: Agenda, history: BranchHistory): Promise<void> {
  const { board, records } = agenda.draft;
  for (const entry of board.entries.filter((one) => isFixed(one) && !records.has(one.file))) {
    const fix = findFixOf(board, entry);
    const failure = fix && fix.edits.length > 0 && explainFailure(fix, history);
    if (!failure || board.read(entry).includes(`## ${FAILED_FIX_SECTION}`)) continue;
    // Someone has fixed it in another way since.
    if (entry.commits.some((listed) => !fix.commits.some((hash) => hash.startsWith(listed)))) continue;
    await agenda.offer({
      id: `reopen-${fix.id}`,
      kind: 'reopen',
      why: `The fix of ${entry.id} did not hold: ${failure}.`,
      carryOut: (draft) => {
        const cause = readEntryCause(board, entry);
        updateEntry(draft, { entry_id: entry.id, status: 'open' });
        draft.edit(entry, (text) =>
          composeFailure(failure, undefined, listSharedCommits(fix, history)).reduce(
            (edited, [title, block]) => appendToSection(edited, title, block),
            cause ? replaceSection(text, CAUSE_SECTION, `In doubt, since its fix did not hold: ${cause}`) : text,
          ),
        );
        return { does: `reopen ${entry.id}: ${entry.title}` };
      },
    });
  }
}
