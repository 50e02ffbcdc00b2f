import { unique } from '../common/collections.ts';
import { timestamp, today } from '../common/dates.ts';
import { type Fields, newRecord } from '../records/frontmatter/write.ts';
import { type EntryType, isWork, PLACEHOLDER_CRITERION } from '../records/kinds.ts';
import { checklist, section } from '../records/markdown/compose.ts';
import type { Draft } from '../store/writing/draft.ts';

export interface NewEntry {
  type: EntryType;
  title: string;
  /** Further frontmatter. What is left out gets its type's default. */
  fields: Fields;
  doneWhen?: readonly string[];
  /** Markdown that is already safe to embed. */
  blocks?: readonly (string | undefined)[];
  /** From `draft.newId`, for a caller that needs it first. */
  id?: string;
}

export function defaultPriority(type: EntryType): string | undefined {
  return isWork(type) ? 'P2' : undefined;
}

/** Every new entry is written here, whether it is created, promoted, adopted or imported. */
export async function addEntry(draft: Draft, entry: NewEntry): Promise<{ id: string; file: string; status?: string }> {
  const { type, title, fields, doneWhen = [], blocks = [] } = entry;
  const id = entry.id ?? (await draft.newId(type));
  const status = fields.status?.toString() ?? (type === 'observation' ? undefined : 'open');
  const isOpenWork = isWork(type) && status !== 'resolved';
  const defaults: Fields = {
    discovered: today(),
    // The time tells the commit that caused a bug from the one that fixed it on the same day.
    discovered_at: isOpenWork && !fields.discovered && !fields.imported_from ? timestamp() : undefined,
    status,
    resolved: status === 'resolved' ? today() : undefined,
    priority: defaultPriority(type),
    affects: undefined,
    files: undefined,
    needs: isOpenWork ? 'tdd' : undefined,
  };
  const given = Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
  const needsCriterion = type !== 'observation' && !blocks.some((block) => /^## +done when\b/im.test(block ?? ''));
  const criteria = doneWhen.length === 0 && needsCriterion ? [PLACEHOLDER_CRITERION] : doneWhen;
  const text = newRecord({ id, type, title, ...defaults, ...given }, [
    section('Done when', checklist(criteria)),
    ...blocks,
  ]);
  return { id, file: draft.create(type, id, title, text), status };
}

/** A list of paths as `affects` and `files`. `files` lists them all, and is left out when it would add nothing. */
export function pathFields(paths: readonly (string | undefined)[]): { affects?: string; files: string[] } {
  const files = unique(paths.flatMap((path) => path || []));
  return { affects: files[0], files: files.length > 1 ? files : [] };
}
