import { BoardError } from '../common/errors.ts';
import { clip, normalizeLabel } from '../common/text.ts';
import { addEntry, pathFields } from '../entries/add-entry.ts';
import { type Commit, formatDay } from '../history/history-index.ts';
import { entriesListing } from '../history/listed-commits.ts';
import { patternIdsWith, patternsByLabel, requireActivePattern } from '../knowledge/patterns/identity.ts';
import { addPattern } from '../knowledge/patterns/plans.ts';
import { setFields } from '../records/frontmatter/write.ts';
import { shortHash } from '../records/ids.ts';
import { blockquote, section } from '../records/markdown/compose.ts';
import type { Draft } from '../store/writing/draft.ts';
import type { Planned } from '../store/writing/plans.ts';
import { hasPattern, nameGroupAfter, type TroubleGroup, troubleGroups } from './groups.ts';

export type Adoption =
  | {
      group: string;
      pattern_id: string;
      label: string;
      entries: { id: string; title: string; commit: string }[];
      changed?: string[];
    }
  | { group: string; disposition: 'already_applied' };

/** The entry for one fix: the one that lists it already, or else a new, resolved bug. */
async function adoptCommit(draft: Draft, group: TroubleGroup, commit: Commit, pattern: string): Promise<string> {
  const [listed] = entriesListing(draft.board)(commit.hash);
  if (listed) {
    draft.edit(listed, (text) => setFields(text, { pattern_ids: patternIdsWith(draft.board, listed, pattern) }));
    return listed.id;
  }
  const date = formatDay(commit);
  const { id } = await addEntry(draft, {
    type: 'bug',
    title: clip(commit.title, 200),
    fields: {
      discovered: date,
      status: 'resolved',
      resolved: date,
      source: 'git history',
      ...pathFields([...group.files.filter((path) => commit.files.includes(path)), ...commit.files]),
      commits: [commit.hash],
      pattern_ids: [pattern],
    },
    blocks: [
      section('Done when', `- [x] Fixed in commit ${shortHash(commit.hash)}.`),
      section('Evidence', blockquote(commit.body || commit.title)),
    ],
  });
  return id;
}

/** Turns a group into a pattern with resolved entries. If a pattern already has the label, it gets the entries. */
export async function planAdoption(
  draft: Draft,
  request: { group: string; label?: string },
): Promise<Planned<Adoption>> {
  const { board } = draft;
  const { groups, warnings } = await troubleGroups(board.ref.checkout, { wait: true });
  // An older fix may have joined since the group was listed, when more of history came in.
  const group = groups.find(({ commits }) =>
    commits.some((fix) => nameGroupAfter(fix) === request.group.toLowerCase()),
  );
  if (!group) {
    const advice = warnings[0] ?? '"trouble" with no group lists them.';
    throw new BoardError(`No group of fixes has the id ${JSON.stringify(request.group)}. ${advice}`);
  }
  if (group.commits.every((fix) => hasPattern(board, fix)))
    return { settled: { group: group.id, disposition: 'already_applied' }, isDone: true };

  const label = normalizeLabel(request.label ?? group.label);
  const [existing] = patternsByLabel(board).get(label) ?? [];
  const { id: pattern_id } = existing
    ? requireActivePattern(board, existing.merged_into ?? existing.id)
    : await addPattern(draft, {
        label,
        definition: `Fixes that keep returning: ${group.title}.`,
        inclusion_evidence: `Adopted from git history. ${group.why} No common cause is shown yet.`,
      });
  const entries: { id: string; title: string; commit: string }[] = [];
  for (const commit of group.commits.toReversed()) {
    const id = await adoptCommit(draft, group, commit, pattern_id);
    entries.push({ id, title: commit.title, commit: shortHash(commit.hash) });
  }
  const adoption = { group: group.id, pattern_id, label, entries };
  return {
    basis: [existing?.id, group.commits.map(({ hash }) => [hash, entriesListing(board)(hash).length])],
    preview: adoption,
    applied: { ...adoption, changed: [...draft.records.keys()] },
  };
}
