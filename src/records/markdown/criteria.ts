import type { ListItem, Nodes } from 'mdast';
import { detectLineEnding, oneLine, splice } from '../../common/text.ts';
import { findSection, getEnd, getStart, parseBlocks, readNodes, splitSections, unescapeMarks } from './blocks.ts';
import { checklist } from './compose.ts';
import { appendToSection } from './edit-body.ts';

/** One criterion's own lines, from the start of the first to the end of the last. */
interface Criterion {
  start: number;
  end: number;
  /** Its indentation and bullet. */
  lead: string;
  wording: string;
}

const SECTION = 'Done when';
const BOX = /^\[[ xX]\]\s*/;

function listItems(node: Nodes): ListItem[] {
  if (node.type === 'list') return node.children.flatMap(listItems);
  return node.type === 'listItem' ? [node, ...node.children.flatMap(listItems)] : [];
}

/** The section's tasks at any depth, or its plain items when it has no task. */
function readCriteria(text: string): Criterion[] {
  const nodes = findSection(splitSections(parseBlocks(text)), SECTION)?.nodes ?? [];
  const read = (item: ListItem): string => readNodes(text, item.children.slice(0, 1));
  const tasks = nodes.flatMap(listItems).filter((item) => BOX.test(read(item)));
  const items = tasks.length > 0 ? tasks : nodes.flatMap((node) => (node.type === 'list' ? node.children : []));
  const findLineStart = (item: ListItem): number => getStart(item) - ((item.position?.start.column ?? 1) - 1);
  return items.map((item, at) => {
    const [start, next] = [findLineStart(item), items[at + 1]];
    const source = text.slice(start, Math.min(getEnd(item), next ? findLineStart(next) : text.length)).trimEnd();
    const lead = `${/^\s*\S+/.exec(source)?.[0] ?? '-'} `;
    return { start, end: start + source.length, lead, wording: unescapeMarks(read(item).replace(BOX, '')) };
  });
}

/** Makes `wanted` the record's criteria. One that stays keeps its tick and its lines, and so does all else. */
export function setCriteria(text: string, wanted: readonly string[]): string {
  const old = readCriteria(text);
  if (old.length === 0) return wanted.length > 0 ? appendToSection(text, SECTION, checklist(wanted)) : text;
  const readSource = ({ start, end }: Criterion): string => text.slice(start, end);
  // Each old criterion is a place, which gets the lines of none, one or several of the wanted ones.
  const places = old.map((criterion) => ({ criterion, lines: [] as string[] }));
  const unused = new Set(old);
  const matches = wanted.map((wording) => {
    const match = [...unused].find((criterion) => criterion.wording === unescapeMarks(oneLine(wording)));
    if (match) unused.delete(match);
    return { wording, match };
  });
  let at = -1;
  for (const { wording, match } of matches) {
    const next = old[at + 1];
    if (match) at = Math.max(at, old.indexOf(match));
    else if (next && unused.has(next)) at++;
    const place = places[Math.max(at, 0)];
    place?.lines.push(match ? readSource(match) : `${place.criterion.lead}[ ] ${oneLine(wording)}`);
  }
  const lineEnding = detectLineEnding(text);
  return places.reduceRight((edited, { criterion: { start, end }, lines }) => {
    if (lines.length > 0) return splice(edited, start, end, lines.join(lineEnding));
    // Between two blank lines, one of them goes too.
    const isApart = /\n\r?\n$/.test(edited.slice(0, start));
    const after = (isApart ? /^(?:[ \t]*\r?\n){1,2}/ : /^[ \t]*\r?\n/).exec(edited.slice(end))?.[0] ?? '';
    return splice(edited, start, end + after.length, '');
  }, text);
}
