import { normalizeLabel } from '../../common/text.ts';
import { planLearning } from '../../knowledge/learnings/plans.ts';
import { hasGeneratedTakeaway } from '../../knowledge/learnings/takeaway.ts';
import { patternsByLabel } from '../../knowledge/patterns/identity.ts';
import { setFields } from '../../records/frontmatter/write.ts';
import type { Pattern } from '../../records/record.ts';
import type { Draft } from '../../store/writing/draft.ts';
import { findRepeatedLearnings } from '../doctor.ts';
import type { Note, Repairs } from './rewrite.ts';

const isActive = ({ status }: Pattern): boolean => status !== 'merged' && status !== 'retired';

/** Merges patterns that two branches registered under one name. A shared alias alone does not make them one. */
export function mergeTwinPatterns(draft: Draft): Repairs {
  const fixed: Note[] = [];
  for (const [label, owners] of patternsByLabel(draft.board)) {
    const [first, ...others] = owners.filter((pattern) => isActive(pattern) && !draft.records.has(pattern.file));
    if (!first || !owners.some((pattern) => normalizeLabel(pattern.label) === label)) continue;
    for (const other of others) {
      draft.edit(other, (text) => setFields(text, { status: 'merged', merged_into: first.id }));
      fixed.push({ file: other.file, message: `merged into ${first.id}, which is also "${label}"` });
    }
  }
  return { fixed, check: [] };
}

/**
 * Joins learnings that two branches curated for one pattern. The first gets the sources of both. The other is closed,
 * unless a person has reworded it.
 */
export async function joinTwinLearnings(draft: Draft): Promise<Repairs> {
  const fixed: Note[] = [];
  const repeats = findRepeatedLearnings(draft.board);
  for (const { first, repeat } of repeats) {
    const isGenerated = hasGeneratedTakeaway(repeat);
    const fields = isGenerated ? { status: 'resolved' } : { source: 'remember' };
    draft.edit(repeat, (text) => setFields(text, { ...fields, parent: first.id }));
    const message = isGenerated
      ? `closed, since ${first.id} covers its pattern`
      : `kept in its own words, beside ${first.id}`;
    fixed.push({ file: repeat.file, message });
  }
  for (const pattern_id of new Set(repeats.map(({ pattern }) => pattern))) await planLearning(draft, { pattern_id });
  return { fixed, check: [] };
}
