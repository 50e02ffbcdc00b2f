import { BoardError } from '../../common/errors.ts';

/** One top-level key and everything that belongs to it, as offsets into the file. */
export interface FieldSpan {
  key: string;
  line: number;
  start: number;
  /** Just after the colon. */
  valueStart: number;
  /** The end of its last line, before the line ending. */
  end: number;
}

export interface FrontmatterSpan {
  /** The opening `---`. */
  start: number;
  /** The closing `---`. */
  closing: number;
  bodyStart: number;
}

/** Text that people write without quotes, and that is therefore read to the end of its line. */
export const FREE_TEXT = new Set(['title', 'affects', 'source', 'label', 'confidence_basis', 'pattern_tag']);

export const CONFLICT_MARKER = /^(?:<{7}|>{7})(?: |$)/m;

const QUOTED = String.raw`"(?:[^"\\]|\\(?:[0abtnvfre "/\\N_LP\r\n]|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}))*"|'(?:[^']|'')*'`;
export const QUOTED_SCALAR = new RegExp(String.raw`^(?:${QUOTED})(?=(?:\s+#\s.*)?$)`);
export const LIST_ITEM = new RegExp(String.raw`\s*(?:(${QUOTED})\s*|([^,]*))(?:,|$)`, 'gy');

const QUOTED_ITEM = new RegExp(String.raw`[[,]\s*(?:${QUOTED})(?=\s*[,\]])`, 'g');

/** The offset of the bracket that closes a one-line `[a, b]`, which a comment may follow. -1 when it is no such list. */
export function flowListEnd(value: string): number {
  if (!value.startsWith('[')) return -1;
  return value.replace(QUOTED_ITEM, (item) => 'x'.repeat(item.length)).search(/\](?:\s+#\s.*|\s*)$/);
}

const KEY = /^(["']?)([^\s:#"'\]-][^:]{0,200}?)\1[ \t]*:/;

export function locateFrontmatter(text: string): FrontmatterSpan {
  const opening = /^(\s*)---[ \t]*(?=[\r\n])/.exec(text);
  if (!opening) {
    throw new BoardError(text.trim() ? 'it has no frontmatter: the first line must be ---' : 'the file is empty');
  }
  const fence = /(?<=[\r\n])---[ \t]*(?:\r\n|\r|\n|$)/g;
  fence.lastIndex = opening[0].length;
  const closing = fence.exec(text);
  if (!closing) throw new BoardError('its frontmatter is not closed by a --- line');
  return { start: opening[1]?.length ?? 0, closing: closing.index, bodyStart: fence.lastIndex };
}

export function fieldSpans(text: string, span: FrontmatterSpan): FieldSpan[] {
  const fields: FieldSpan[] = [];
  let line = 0;
  for (const { 1: content = '', index } of text.slice(0, span.closing).matchAll(/([^\r\n]*)(?:\r\n|\r|\n)/g)) {
    line += 1;
    if (index <= span.start || content.startsWith('#') || !content.trim()) continue;
    if (CONFLICT_MARKER.test(content)) throw conflictAt(line);
    const key = KEY.exec(content);
    const previous = fields.at(-1);
    const end = index + content.length;
    if (key?.[2]) fields.push({ key: key[2], line, start: index, valueStart: index + key[0].length, end });
    else if (previous && /^[\s\]-]/.test(content)) previous.end = end;
    else if (!/^\s*#/.test(content)) throw new BoardError(`line ${line} of its frontmatter is not "key: value"`);
  }
  return fields;
}

export function conflictAt(line: number): BoardError {
  return new BoardError(`it has an unresolved merge conflict at line ${line}`);
}

/** The text after the frontmatter. */
export function sliceBody(text: string): string {
  return text.slice(locateFrontmatter(text).bodyStart);
}
