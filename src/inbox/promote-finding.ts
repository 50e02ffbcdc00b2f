import { ifAny, unique } from '../common/collections.ts';
import { parseDate, today } from '../common/dates.ts';
import { BoardError } from '../common/errors.ts';
import { LIMITS } from '../common/limits.ts';
import { leavesRepository } from '../common/paths.ts';
import { clip } from '../common/text.ts';
import { addEntry, defaultPriority, pathFields } from '../entries/add-entry.ts';
import { sameThingKey, sameThings } from '../entries/likeness.ts';
import { resolveLabels } from '../knowledge/patterns/identity.ts';
import type { Finding } from '../records/finding.ts';
import { changedFields, setFields } from '../records/frontmatter/write.ts';
import { ENTRY_TYPES, isBreakage, isOneOf, PRIORITIES, priorityRank } from '../records/kinds.ts';
import { blockquote, inlineText, section } from '../records/markdown/compose.ts';
import { appendToSection } from '../records/markdown/edit-body.ts';
import { AN_ENTRY, type Entry, isResolved, listPaths } from '../records/record.ts';
import type { Draft } from '../store/writing/draft.ts';
import { type Decision, readDecidedPaths } from './decisions.ts';

export interface Promoted {
  disposition: 'create' | 'deduplicated' | 'already_applied' | 'rejected' | 'discarded';
  entry_id?: string;
  /** Why it was rejected. */
  reason?: string;
  /** Set when it raises the priority of the entry that it joins. */
  priority_before?: string | null;
  title?: string;
  priority?: string;
  recurrence_of?: string[];
  pattern_ids?: string[];
  unresolved_patterns?: string[];
  evidence?: string;
  done_when?: string[];
  /** Board-relative, for a new entry. */
  file?: string;
}

/** The file of each entry that this plan has made so far, by `sameThingKey`. */
export type NewEntries = Map<string, string>;

function whyUnusable({ type, title, files }: Finding): string | undefined {
  if (!isOneOf(ENTRY_TYPES, type)) return `its kind ${JSON.stringify(type)} is not one of ${ENTRY_TYPES.join(', ')}`;
  if (!title) return 'it has no title';
  if (title.length > LIMITS.title) return `its title is over ${LIMITS.title} characters`;
  const outside = files.find(leavesRepository);
  return outside && `${JSON.stringify(outside)} is not a path relative to the repository`;
}

function isMoreUrgent(finding: Finding, entry: Entry): boolean {
  return priorityRank(finding.priority) < priorityRank(entry.priority);
}

function addEvidence(draft: Draft, entry: Entry, finding: Finding): void {
  const retold = sameThingKey({ ...entry, title: finding.title }) !== sameThingKey(entry);
  const lead = `Reported again on ${parseDate(finding.capturedAt) ?? today()}${retold ? `: ${inlineText(finding.title)}` : '.'}`;
  draft.edit(entry, (text) => {
    const now = (draft.parsed.get(entry.file) ?? entry) as Entry;
    // An entry with `pattern_ids` ignores its labels, so its labels must become ids too.
    const ownLabels = now.pattern_ids.length > 0 || finding.patterns.length === 0 ? [] : now.pattern;
    const { ids } = resolveLabels(draft.board, { pattern: [...ownLabels, ...finding.patterns] });
    const fields = changedFields(now, {
      ...(finding.files.some((path) => !listPaths(now).includes(path)) &&
        pathFields([...listPaths(now), ...finding.files])),
      pattern: unique([...now.pattern, ...finding.patterns]),
      pattern_ids: unique([...now.pattern_ids, ...ids]),
      promoted_from: [...now.promoted_from, finding.id],
      ...(isMoreUrgent(finding, now) && { priority: finding.priority }),
    });
    return appendToSection(
      setFields(text, fields),
      'Evidence',
      finding.evidence ? `${lead}\n\n${blockquote(finding.evidence)}` : lead,
    );
  });
}

function findEarlierEntry(
  draft: Draft,
  finding: Finding,
  sameAs: string | undefined,
  made: NewEntries,
): Entry | undefined {
  if (sameAs) return draft.board.require(sameAs, AN_ENTRY);
  const report = { ...finding, affects: finding.files[0] };
  const file = made.get(sameThingKey(report));
  if (file) return draft.parsed.get(file) as Entry;
  const same = sameThings(draft.board, report).filter(({ id }) => !draft.board.duplicates.has(id));
  return same.find((entry) => !isResolved(entry)) ?? same.at(-1);
}

/** Puts one waiting finding into the draft, as a new entry or as more evidence for an open one. */
export async function promoteFinding(
  draft: Draft,
  found: Finding,
  decision: Partial<Decision>,
  made: NewEntries,
): Promise<Promoted> {
  const { discard, same_as, done_when } = decision;
  if (discard) return { disposition: 'discarded' };
  const finding = {
    ...found,
    title: decision.title ?? found.title,
    priority: decision.priority ?? found.priority,
    patterns: decision.pattern ?? found.patterns,
    files: readDecidedPaths(decision) ?? found.files,
  };
  const { type, title, patterns, evidence, capturedAt } = finding;
  const reason = whyUnusable(finding);
  if (reason || !isOneOf(ENTRY_TYPES, type)) return { disposition: 'rejected', reason };

  const earlier = findEarlierEntry(draft, finding, same_as, made);
  if (earlier && !isResolved(earlier)) {
    if (done_when) throw new BoardError(`${found.id} joins ${earlier.id}, so set its criteria on that entry.`);
    const before = (draft.parsed.get(earlier.file) ?? earlier) as Entry;
    addEvidence(draft, earlier, finding);
    const raised = isMoreUrgent(finding, before) && {
      priority: finding.priority,
      priority_before: before.priority ?? null,
    };
    return { disposition: 'deduplicated', entry_id: earlier.id, ...raised };
  }
  const { ids, unresolved } = resolveLabels(draft.board, { pattern: patterns });
  const fields = {
    discovered: parseDate(capturedAt),
    priority: isOneOf(PRIORITIES, finding.priority) ? finding.priority : defaultPriority(type),
    recurrence_of: earlier && isBreakage(earlier) && isBreakage({ type }) ? [earlier.id] : undefined,
    pattern: patterns,
    pattern_ids: ids,
  };
  const { id, file } = await addEntry(draft, {
    type,
    title,
    doneWhen: done_when,
    fields: {
      ...fields,
      ...pathFields(finding.files),
      discovered_at: capturedAt.includes('T') ? capturedAt : undefined,
      promoted_from: [found.id],
    },
    blocks: [section('Evidence', evidence && blockquote(evidence))],
  });
  made.set(sameThingKey({ type, title, affects: finding.files[0] }), file);
  return {
    disposition: 'create',
    entry_id: id,
    file,
    title,
    ...fields,
    unresolved_patterns: unresolved,
    evidence: clip(evidence, 300),
    done_when: ifAny(done_when ?? []),
  };
}
