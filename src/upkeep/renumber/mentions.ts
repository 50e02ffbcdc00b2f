import { oneLine } from '../../common/text.ts';
import { fieldName } from '../../records/frontmatter/read.ts';
import { fieldSpans, locateFrontmatter } from '../../records/frontmatter/spans.ts';
import { ID_IN_PROSE_SOURCE, ID_SOURCE, normalizeId } from '../../records/ids.ts';
import { LINK_FIELDS } from '../../records/kinds.ts';

/** One place where a record's text names an id. */
export interface Mention {
  id: string;
  start: number;
  end: number;
  line: number;
  /** Undefined in the body. */
  field?: string;
  /** What is attached to the id: `@digest` in an evidence mark, or the rest of a file name. */
  suffix: string;
  /** Identifies the mention across versions of the file: the id with its field or its line's text, not its position. */
  key: string;
}

export const ID_LISTS: readonly string[] = [
  ...LINK_FIELDS,
  'pattern_ids',
  'derived_from',
  'reviewed',
  'outcome_refs',
  'supersedes',
];
const ID_FIELDS = [...ID_LISTS, 'id', 'parent', 'evidence_digests'];
/** These hold paths, labels and hashes. Text in them that looks like an id is not a reference. */
const LITERAL_FIELDS = [
  'affects',
  'files',
  'applies_to',
  'affected_domains',
  'commits',
  'imported_from',
  'label',
  'aliases',
  'pattern',
  'pattern_tag',
  'tags',
  'claim_key',
  'split_claim_keys',
];

const IN_ID_FIELD = new RegExp(String.raw`(?<![\w@])(${ID_SOURCE})(?!\w)(?=(@\w+)?)`, 'gi');
// Does not match a source file such as `B003.ts`. URLs are matched only to skip the ids inside them.
const IN_PROSE = new RegExp(
  String.raw`:\/\/[^\s"')>]+|(?<!\w)(${ID_IN_PROSE_SOURCE})(?!\w|\.(?!md\b)[a-z])(?=((?:-[^\s/]{1,200}?)?\.md\b)?)`,
  'g',
);

/** Throws when the text has no readable frontmatter. */
export function findMentions(text: string, ids: ReadonlySet<string>): Mention[] {
  const span = locateFrontmatter(text);
  const fields = fieldSpans(text, span);
  const mentions: Mention[] = [];
  let line = 0;
  for (const { 1: content = '', index: offset } of text.matchAll(/([^\r\n]*)(?:\r\n|\r|\n|$)/g)) {
    line += 1;
    const owner = offset < span.closing ? fields.find(({ start, end }) => start <= offset && offset < end) : undefined;
    const field = owner && fieldName(owner.key);
    if (field && LITERAL_FIELDS.includes(field)) continue;
    const holdsIds = field !== undefined && ID_FIELDS.includes(field);
    for (const { 1: typed = '', 2: suffix = '', index } of content.matchAll(holdsIds ? IN_ID_FIELD : IN_PROSE)) {
      const id = normalizeId(typed);
      if (!ids.has(id)) continue;
      const place = holdsIds ? field : oneLine(content.replace(/\[[xX]\]/, '[ ]'));
      const start = offset + index;
      mentions.push({ id, start, end: start + typed.length, line, field, suffix, key: `${id}${suffix} ${place}` });
    }
  }
  return mentions;
}
