import type { BlockContent, Heading, Nodes } from 'mdast';
import { toMarkdown } from 'mdast-util-to-markdown';
import { asText, oneLine, splitLines } from '../../common/text.ts';
import { codeLines, getStart, parseFragment } from './blocks.ts';

const STARTS_A_BLOCK = /^(?:[#>+_=~<|\\[-]|```|\*(?!\*?\w))/;
const MERGE_MARKER = /^( {0,3})(?=<{7}|>{7}(?: |$)|={7}$)/;
const BREAKS_A_SECTION = /^( {0,3})(?=##?(?:\s|$)|[-=]+\s*$|<|>{7}(?: |$))/;

function serialize(node: Nodes): string {
  return toMarkdown(node, { bullet: '-' }).trimEnd();
}

// An `html` node is written verbatim, which keeps `user_id` and `code` readable in the file.
const verbatim = (value: string): BlockContent => ({ type: 'html', value });

/** Escapes text so that none of it is read as a link, emphasis or tag. */
export function inlineText(text: string): string {
  const line = oneLine(text);
  if (!/[\\`*_[\]<&]/.test(line)) return line;
  return serialize({ type: 'paragraph', children: [{ type: 'text', value: line }] });
}

export function heading(title: string, depth: Heading['depth'] = 2): string {
  if (/^[a-z]+(?: [a-z]+)*$/i.test(title)) return `${'#'.repeat(depth)} ${title}`;
  return serialize({ type: 'heading', depth, children: [{ type: 'text', value: oneLine(title) }] });
}

/** One line that is read back as typed and never as a heading, fence or list. */
export function paragraph(text: string): string {
  const line = oneLine(text);
  return STARTS_A_BLOCK.test(line) ? `\\${line}` : line;
}

/** A list of Markdown items. Further lines of an item are indented into it. */
export function bullets(items: readonly string[]): string {
  const children = items.map((item) => ({ type: 'listItem' as const, children: [verbatim(item)] }));
  return serialize({ type: 'list', spread: false, children });
}

export function textBullets(items: readonly string[]): string {
  return bullets(items.map(paragraph));
}

export function checklist(items: readonly string[]): string {
  return bullets(items.map((item) => `[ ] ${oneLine(item)}`));
}

export function blockquote(text: string): string {
  return serialize({ type: 'blockquote', children: [verbatim(splitTrimmed(text).join('\n'))] });
}

export function section(title: string, content: string | undefined): string | undefined {
  return content ? `${heading(title)}\n\n${content}` : undefined;
}

/** Escapes a user's Markdown and closes its open fence, so that it cannot end its section or swallow the next. */
export function contained(text: string): string {
  return escapeLines(text, BREAKS_A_SECTION);
}

/** Like `contained`, but headings stay, because a whole body may have its own sections. */
export function authoredBody(text: string): string {
  return escapeLines(text, MERGE_MARKER);
}

function splitTrimmed(text: string): string[] {
  return splitLines(
    asText(text)
      .trimEnd()
      .replace(/^(?:\uFEFF|[ \t]*[\r\n])+/, ''),
  );
}

function escapeLines(text: string, structure: RegExp): string {
  const lines = splitTrimmed(text);
  const joined = lines.join('\n');
  const hasFence = /```|~~~/.test(joined);
  const code = hasFence ? codeLines(parseFragment(joined)) : undefined;
  const escaped = lines
    .map((line, index) => (code?.has(index + 1) ? line : line.replace(structure, '$1\\')))
    .join('\n');
  return hasFence ? escaped + closerOfOpenBlock(escaped, parseFragment) : escaped;
}

/** What must follow `text` so that a heading after it is a heading, when it ends inside a fence or a comment. */
export function closerOfOpenBlock(text: string, parse: typeof parseFragment): string {
  const last = parse(`${text}\n\n#`).children.at(-1);
  if (!last || last.type === 'heading') return '';
  const opener = text.slice(getStart(last), getStart(last) + 100).trimStart();
  return `\n${findCloser(opener)}`;
}

function findCloser(opener: string): string {
  const [, fence, tag] = /^(?:(`+|~+)|<(pre|script|style|textarea))/i.exec(opener) ?? [];
  if (fence) return fence;
  if (tag) return `</${tag}>`;
  if (opener.startsWith('<?')) return '?>';
  return opener.startsWith('<![') ? ']]>' : '-->';
}
