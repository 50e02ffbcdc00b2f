import { today } from '../../common/dates.ts';
import { setFields } from '../../records/frontmatter/write.ts';
import { paragraph } from '../../records/markdown/compose.ts';
import { appendToSection } from '../../records/markdown/edit-body.ts';
import { isResolved, type Learning } from '../../records/record.ts';
import type { Draft } from '../../store/writing/draft.ts';

/**
 * Ends a learning's recall, and says why in its file. The file stays, which keeps curation from writing it again.
 * One that is retired already is left as it is.
 */
export function retireLearning(draft: Draft, learning: Learning, reason: string): void {
  if (isResolved(learning)) return;
  draft.edit(learning, (text) =>
    appendToSection(setFields(text, { status: 'resolved', resolved: today() }), 'Retired', paragraph(reason)),
  );
}
