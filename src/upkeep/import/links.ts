import { unique } from '../../common/collections.ts';
import { changedFields, type Fields, setFields } from '../../records/frontmatter/write.ts';
import { isOneOf } from '../../records/kinds.ts';
import { type Entry, isEntry } from '../../records/record.ts';
import type { Draft } from '../../store/writing/draft.ts';
import { LINK_KINDS, type Link, type Task } from './task.ts';

type FindId = (key: string) => string | undefined;
type Links = Record<Link['field'], string[]>;

/**
 * The field for links whose target is not imported yet, such as `blocked_by beads:bd-7`. A link is removed from it once
 * made, so that a later import does not restore a link that someone deleted.
 */
const AWAITED = 'awaited_links';

const toFields = ({ parent: [parent, ...others], blocked_by, related }: Links, awaited: string[]): Fields => ({
  parent,
  blocked_by: unique(blocked_by),
  related: unique([...related, ...others]),
  [AWAITED]: unique(awaited),
});

const getLinks = ({ parent, blocked_by, related }: Entry): Links => ({
  parent: parent ? [parent] : [],
  blocked_by: [...blocked_by],
  related: [...related],
});

/** Makes the links of one draft's entries, and of the older entries that waited for them. */
export class Linker {
  readonly #draft: Draft;
  readonly #findId: FindId;
  readonly #changed = new Map<string, Links>();

  constructor(draft: Draft, findId: FindId) {
    this.#draft = draft;
    this.#findId = findId;
  }

  /** The link fields of a new entry. No entry links to it yet, so they cannot form a cycle. */
  makeFields(id: string, task: Task): Fields {
    const links: Links = { parent: [], blocked_by: [], related: [] };
    const awaited: string[] = [];
    for (const { field, key } of task.links.filter((link) => link.key !== task.key)) {
      const target = this.#findId(key);
      if (target) links[field].push(target);
      else awaited.push(`${field} ${key}`);
    }
    this.#changed.set(id, links);
    return toFields(links, awaited);
  }

  /** Makes the awaited links whose target now exists. One that would form a cycle becomes `related`. */
  complete(entry: Entry): void {
    if (!entry.extra?.[AWAITED] || this.#draft.board.duplicates.has(entry.id)) return;
    const links = getLinks(entry);
    const awaited = [entry.extra[AWAITED]].flat().map(String);
    const left = awaited.filter((item) => {
      const [, field, key = ''] = /^(\w+) (.*)/.exec(item) ?? [];
      const target = this.#findId(key);
      if (!target || !isOneOf(LINK_KINDS, field)) return true;
      const isLoop = field !== 'related' && this.#leadsTo(target, field, entry.id);
      if (target !== entry.id) links[isLoop ? 'related' : field].push(target);
      return false;
    });
    if (left.length === awaited.length) return;
    this.#changed.set(entry.id, links);
    this.#draft.edit(entry, (text) => setFields(text, changedFields(entry, toFields(links, left))));
  }

  #leadsTo(start: string, field: Link['field'], goal: string): boolean {
    const reached = new Set([start]);
    for (const id of reached) {
      const stored = this.#draft.board.all(id).filter(isEntry).map(getLinks)[0];
      for (const next of (this.#changed.get(id) ?? stored)?.[field] ?? []) reached.add(next);
    }
    return reached.has(goal);
  }
}
