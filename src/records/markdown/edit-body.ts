import { detectLineEnding, splice } from '../../common/text.ts';
import { findSection, getEnd, getStart, parseBlocks, parseBody, splitSections } from './blocks.ts';
import { closerOfOpenBlock, heading } from './compose.ts';

function insert(text: string, start: number, end: number, addition: string): string {
  return splice(text, start, end, addition.replaceAll('\n', detectLineEnding(text)));
}

/** The text to put before an appended block: it closes any open fence or comment, and leaves a blank line. */
function gapAfter(text: string): string {
  const closer = /```|~~~|^ *</m.test(text) ? closerOfOpenBlock(text, parseBlocks) : '';
  const endsLine = /[\r\n]$/.test(text);
  if (closer) return `${endsLine ? closer.slice(1) : closer}\n\n`;
  if (/(?:\n\r?\n|\r\r)$/.test(text)) return '';
  return endsLine ? '\n' : '\n\n';
}

/** Adds blocks after all that the record holds. */
export function appendBlock(text: string, block: string): string {
  return insert(text, text.length, text.length, `${gapAfter(text)}${block}\n`);
}

/** Adds to the end of a section, which is made when the record has none. A list item joins a list that ends it. */
export function appendToSection(text: string, title: string, block: string): string {
  // Parsing is most of an edit's time, and a text that lacks the title's first word has no such section.
  const tree = text.toLowerCase().includes(/[a-z]+/.exec(title.toLowerCase())?.[0] ?? '') && parseBody(text);
  const section = tree && findSection(splitSections(tree), title);
  if (!section) return appendBlock(text, `${heading(title)}\n\n${block}`);
  const last = section.nodes.at(-1) ?? section.heading;
  if (last === tree.children.at(-1) && last.type !== 'list') return appendBlock(text, block);
  const joinsList = last.type === 'list' && block.startsWith('- ');
  const end = text.slice(0, getEnd(last)).replace(/(?<![\r\n])[\r\n]+$/, '').length;
  return insert(text, end, end, `${joinsList ? '\n' : '\n\n'}${block}`);
}

export function replaceSection(text: string, title: string, block: string): string {
  const nodes = findSection(splitSections(parseBody(text)), title)?.nodes ?? [];
  const [first, last] = [nodes[0], nodes.at(-1)];
  return first && last ? insert(text, getStart(first), getEnd(last), block) : appendToSection(text, title, block);
}
