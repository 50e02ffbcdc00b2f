import { unique } from '../../common/collections.ts';
import { denyFixes, findFixedEntries } from '../../entries/fixed-by-commits.ts';
import { updateEntry } from '../../entries/update-entry.ts';
import { shortHash } from '../../records/ids.ts';
import { appendToSection, replaceSection } from '../../records/markdown/edit-body.ts';
import { isFixed } from '../../records/record.ts';
import { CAUSE_SECTION, composeFailure, FAILED_FIX_SECTION } from '../sharing/fix-sections.ts';
import { type BranchHistory, explainFailure, listSharedCommits } from '../sharing/fix-standing.ts';
import type { Agenda } from './agenda.ts';
import { findFixOf } from './fix-outcomes.ts';
import { readEntryCause } from './stated-causes.ts';

/** Offers to resolve each open entry that a commit fixed. A mere likeness waits for a decision. */
export async function offerResolutions(agenda: Agenda, history: BranchHistory): Promise<void> {
  const { board, records } = agenda.draft;
  const untouched = board.entries.filter(({ file }) => !records.has(file));
  const found = await findFixedEntries(board, untouched);
  for (const { entry, commit, isCertain, why } of found.sort((a, b) => Number(b.isCertain) - Number(a.isCertain))) {
    const fix = findFixOf(board, entry);
    if (fix?.commits.includes(commit) && explainFailure(fix, history)) continue;
    await agenda.offer({
      id: `resolve-${entry.id}`,
      dropKeys: [`resolve ${entry.id} ${commit}`],
      kind: 'resolve',
      why,
      members: [{ id: entry.id, title: entry.title }],
      isGuess: !isCertain,
      carryOut: (draft) => {
        updateEntry(draft, { entry_id: entry.id, status: 'resolved', commits: unique([...entry.commits, commit]) });
        return { does: `resolve ${entry.id} with commit ${shortHash(commit)}` };
      },
    });
  }
}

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
      carryOut: async (draft) => {
        const cause = readEntryCause(board, entry);
        updateEntry(draft, { entry_id: entry.id, status: 'open', ...(await denyFixes(board, entry.id)) });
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
