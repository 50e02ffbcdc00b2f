import type { Nodes, Root, RootContent } from 'mdast';
import remarkFrontmatter from 'remark-frontmatter';
import remarkParse from 'remark-parse';
import { unified } from 'unified';
import { oneLine } from '../../common/text.ts';
import { parseInWindows } from './windowed-parse.ts';

export interface MarkdownSection {
  title: string;
  heading: RootContent;
  nodes: RootContent[];
}

// Inline syntax is switched off: it takes most of the parser's time, and records are read and edited by block.
const INLINE = ['attention', 'autolink', 'codeText', 'htmlText', 'labelStartImage', 'labelStartLink', 'labelEnd'];
const ESCAPES = ['characterEscape', 'characterReference', 'hardBreakEscape'];

function createParser(disabled: string[]) {
  return unified()
    .use(remarkParse)
    .data('micromarkExtensions', [{ disable: { null: [...INLINE, ...ESCAPES, ...disabled] } }]);
}

const headParser = createParser([]).use(remarkFrontmatter).freeze();
const bodyParser = createParser([]).freeze();
const fragmentParser = createParser(['htmlFlow']).freeze();

const FRONTMATTER = /^\s*---[ \t]*(?=[\r\n]).*?[\r\n]---[ \t]*(?=[\r\n]|$)/s;

/** The blocks of a whole record. Their offsets index `text`. */
export function parseBlocks(text: string): Root {
  const head = FRONTMATTER.exec(text)?.[0] ?? '';
  // The parser wants `---` first and drops a BOM. Move any leading space or BOM behind it, which keeps the offsets.
  const tree = headParser.parse(head.replace(/^(\s+)---/, (_all, lead: string) => `---${' '.repeat(lead.length)}`));
  return { ...tree, children: [...tree.children, ...parseBody(text).children] };
}

/** The same without the frontmatter. */
export function parseBody(text: string): Root {
  const body = text.replace(FRONTMATTER, (head) => head.replace(/[^\r\n]/g, ' '));
  return { type: 'root', children: parseInWindows(body, (part) => bodyParser.parse(part)) };
}

/** The blocks of a piece of text that is about to go into a record, with HTML read as prose. */
export function parseFragment(text: string): Root {
  return { type: 'root', children: parseInWindows(text, (part) => fragmentParser.parse(part)) };
}

export const getStart = (node: Nodes): number => node.position?.start.offset ?? 0;
export const getEnd = (node: Nodes): number => node.position?.end.offset ?? 0;

/** The numbers of the lines that lie in fenced or indented code, at any depth. */
export function codeLines(node: Nodes, lines = new Set<number>()): Set<number> {
  if (node.type === 'code' && node.position) {
    for (let line = node.position.start.line; line <= node.position.end.line; line++) lines.add(line);
  } else if ('children' in node) {
    for (const child of node.children) codeLines(child, lines);
  }
  return lines;
}

/** A section runs from a first- or second-level heading to the next. */
export function splitSections(tree: Root): MarkdownSection[] {
  const sections: MarkdownSection[] = [];
  for (const node of tree.children) {
    if (node.type === 'heading' && node.depth <= 2) {
      const source = node.children.map((child) => ('value' in child ? child.value : '')).join('');
      const title = source.replace(/\\([!-/:-@[-`{-~])/g, '$1');
      sections.push({ title, heading: node, nodes: [] });
    } else sections.at(-1)?.nodes.push(node);
  }
  return sections;
}

export function findSection(sections: MarkdownSection[], title: string): MarkdownSection | undefined {
  const fold = (text: string): string => oneLine(text).toLowerCase().replace(/:$/, '');
  return sections.find((section) => fold(section.title) === fold(title));
}

/** The source of some sibling nodes as one line, without the backslashes that escape the start of a line. */
export function readNodes(text: string, nodes: readonly Nodes[] = []): string {
  const [first, last] = [nodes[0], nodes.at(-1)];
  return first && last
    ? oneLine(text.slice(getStart(first), getEnd(last)).replace(/^( *)\\(?=[!-/:-@[-`{-~])/gm, '$1'))
    : '';
}

/** Undoes the backslashes that a formatter puts before Markdown's marks. */
export function unescapeMarks(text: string): string {
  return text.replace(/\\(\\|[*_[\]#<>~|&$+.-])/g, (all, mark: string) => (mark === '\\' ? all : mark));
}

export function readItems(text: string, section: MarkdownSection | undefined): string[] {
  return (section?.nodes ?? []).flatMap((node) =>
    node.type === 'list' ? node.children.map((item) => readNodes(text, item.children)) : [],
  );
}

/** The text of a named section of a record, as one line. */
export function sectionText(text: string, title: string): string {
  return readNodes(text, findSection(splitSections(parseBody(text)), title)?.nodes);
}
