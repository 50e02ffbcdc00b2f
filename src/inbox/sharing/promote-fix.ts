import { unique } from '../../common/collections.ts';
import { parseDate } from '../../common/dates.ts';
import { BoardError } from '../../common/errors.ts';
import { addEntry, pathFields } from '../../entries/add-entry.ts';
import { updateEntry } from '../../entries/update-entry.ts';
import { resolveLabels } from '../../knowledge/patterns/identity.ts';
import { changedFields, setFields } from '../../records/frontmatter/write.ts';
import { section } from '../../records/markdown/compose.ts';
import { appendToSection } from '../../records/markdown/edit-body.ts';
import { type Entry, isResolved, listPaths } from '../../records/record.ts';
import type { Draft } from '../../store/writing/draft.ts';
import type { Decision } from '../decisions.ts';
import type { Fix } from '../fixes/fix.ts';
import { composeDone, composeFix, ONLY_DIAGNOSED } from './fix-sections.ts';
import { awaitsFix, type FixTarget } from './fix-target.ts';

/** A fix with its decision's corrections, and what this branch says about it. */
export interface ReviewedFix {
  fix: Fix;
  decision: Partial<Decision>;
  files: string[];
  commits: string[];
  /** Why it did not hold. */
  failure?: string;
}

export interface PromotedFix {
  disposition: 'create' | 'resolve' | 'add_to' | 'discarded' | 'deferred';
  entry_id?: string;
  /** The entry's status afterwards. */
  status?: string;
  reason?: string;
  recurrence_of?: string[];
}

const holds = ({ fix, failure }: ReviewedFix): boolean => fix.edits.length > 0 && !failure;

function explainOpen(reviewed: ReviewedFix): string | undefined {
  if (reviewed.failure) return `The fix did not hold: ${reviewed.failure}.`;
  return holds(reviewed) ? undefined : ONLY_DIAGNOSED;
}

function joinEntry(draft: Draft, reviewed: ReviewedFix, { entry, why }: FixTarget): PromotedFix {
  const { fix, decision, files, commits, failure } = reviewed;
  const isOwnEntry = entry.promoted_from.includes(fix.findingId ?? '');
  if (decision.title && !isOwnEntry)
    throw new BoardError(`${fix.id} joins ${entry.id}, so set its title on that entry.`);
  const resolves = holds(reviewed) && !isResolved(entry);
  const labels = decision.pattern && unique([...entry.pattern, ...decision.pattern]);
  const changes = {
    ...(resolves && { status: 'resolved' }),
    ...(labels && { pattern: labels }),
    ...(decision.priority && { priority: decision.priority }),
    ...(decision.done_when && { done_when: decision.done_when }),
  };
  if (Object.keys(changes).length > 0) updateEntry(draft, { entry_id: entry.id, ...changes });
  const fields = changedFields(entry, {
    ...(decision.title && { title: decision.title }),
    ...(files.some((path) => !listPaths(entry).includes(path)) && pathFields([...listPaths(entry), ...files])),
    commits: unique([...entry.commits, ...(holds(reviewed) ? commits : [])]),
    promoted_from: [...entry.promoted_from, fix.id],
  });
  const blocks = composeFix(fix, failure, commits);
  draft.edit(entry, (text) =>
    blocks.reduce((edited, [title, block]) => appendToSection(edited, title, block), setFields(text, fields)),
  );
  return {
    disposition: resolves ? 'resolve' : 'add_to',
    entry_id: entry.id,
    status: resolves ? 'resolved' : (entry.status ?? 'open'),
    reason: [`It goes into ${entry.id}, since ${why}.`, explainOpen(reviewed)].filter(Boolean).join(' '),
  };
}

async function createBug(draft: Draft, reviewed: ReviewedFix, earlier: Entry | undefined): Promise<PromotedFix> {
  const { fix, decision, files, commits, failure } = reviewed;
  const { pattern = [], priority, done_when } = decision;
  const isFixed = holds(reviewed);
  const recurrence_of = earlier && [earlier.id];
  const { id, status } = await addEntry(draft, {
    type: 'bug',
    title: fix.title,
    doneWhen: done_when,
    fields: {
      discovered: parseDate(fix.startedAt),
      ...(isFixed && { status: 'resolved', resolved: parseDate(fix.endedAt), commits }),
      priority,
      ...pathFields(files),
      recurrence_of,
      pattern,
      pattern_ids: resolveLabels(draft.board, { pattern }).ids,
      promoted_from: [fix.id],
    },
    blocks: [...(isFixed && !done_when?.length ? composeDone(commits) : []), ...composeFix(fix, failure, commits)].map(
      ([title, block]) => section(title, block),
    ),
  });
  return { disposition: 'create', entry_id: id, status, reason: explainOpen(reviewed), recurrence_of };
}

/** Puts one fix into the draft: into the entry that it is about, or as a new bug. */
export async function promoteFix(
  draft: Draft,
  reviewed: ReviewedFix,
  target: FixTarget | undefined,
): Promise<PromotedFix> {
  const fits =
    target && (!isResolved(target.entry) || (!reviewed.failure && awaitsFix(draft.board, target.entry, reviewed.fix)));
  return fits ? joinEntry(draft, reviewed, target) : createBug(draft, reviewed, target?.entry);
}
