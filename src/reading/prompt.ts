import { splitLines } from '../common/text.ts';

const TAG = /<(\/?)([A-Za-z][\w-]{0,60})(?:[ \t][^<>\n]{0,300})?>/g;
/** Hosts name their tags with several words or in capitals. HTML and type parameters seldom are. */
const HOST_TAG_NAME = /^(?:[a-z]+[_-][a-z_-]+|[A-Z][A-Z_]{7,}|skill|image|attachment|instructions)$/;
/** These wrap what the user typed, so only the tags go. */
const USER_TAG_NAME = /(?:^|[_-])(?:args|query|request|prompt)$|^user[_-](?:message|input)$/i;
const REQUEST_HEADING = /^#{1,3} My request\b.{0,40}:[ \t]*$/m;
const INSTRUCTIONS_HEADING = /^(?:# |Contents of )\S{1,200}\.md\b.{0,40}\binstructions\b/;
/** A skill's body or a summary of the session runs to the end, or to the arguments that the user gave. */
const HOST_DOCUMENT = /^(?:Base directory for this skill:|This session is being continued|---\r?\nname: )/;
const ARGUMENTS = /^ARGUMENTS: /m;
const MARKER = /\[(?:Image|Pasted text|Attachment|Request interrupted)\b[^[\]\n]{0,300}\]/gi;
const ADDRESS = /\b(?:https?|ssh|ftp):\/\/[^\s<>"'`)\]\u3000-\u9fff\uff00-\uffef]+/g;
const NUMBERED_PAGE = /\/(?:pull|pulls|pull-requests|issues|merge_requests)\/(\d{1,9})\b/;
const COMMIT_PAGE = /\/commits?\/([\da-f]{7,40})\b/;

/** The user's own words: no preamble or attachment of a host, and no URL. */
export function stripPreamble(prompt: string): string {
  const request = REQUEST_HEADING.exec(prompt);
  const text = dropHostBlocks(request ? prompt.slice(request.index + request[0].length) : prompt).trim();
  return dropHostDocument(text).replace(MARKER, '').replace(ADDRESS, shortenAddress).trim();
}

function shortenAddress(address: string): string {
  const number = NUMBERED_PAGE.exec(address)?.[1];
  return COMMIT_PAGE.exec(address)?.[1] ?? (number ? `#${number}` : '');
}

function dropHostDocument(text: string): string {
  if (INSTRUCTIONS_HEADING.test(text)) return splitLines(text).slice(1).join('\n');
  if (!HOST_DOCUMENT.test(text)) return text;
  const given = ARGUMENTS.exec(text);
  return given ? text.slice(given.index + given[0].length) : '';
}

function dropHostBlocks(text: string): string {
  const tags = [...text.matchAll(TAG)].filter(([, , name = '']) => HOST_TAG_NAME.test(name));
  const closings = new Map<RegExpExecArray, RegExpExecArray>();
  const nextClosing = new Map<string | undefined, RegExpExecArray>();
  for (const tag of tags.toReversed()) {
    const closing = nextClosing.get(tag[2]);
    if (tag[1]) nextClosing.set(tag[2], tag);
    else if (closing) closings.set(tag, closing);
  }
  let kept = '';
  let from = 0;
  for (const tag of tags) {
    const closing = closings.get(tag);
    if (!closing || tag.index < from) continue;
    const before = text.slice(Math.max(from, tag.index - 8), tag.index);
    // A custom element in the middle of a line, or indented, is part of something that the user pasted.
    if (tag[2]?.includes('-') && !/(?:^ *|\n)$/.test(before)) continue;
    const inside = USER_TAG_NAME.test(tag[2] ?? '') ? text.slice(tag.index + tag[0].length, closing.index) : '';
    kept += `${text.slice(from, tag.index)}${inside}\n`;
    from = closing.index + closing[0].length;
  }
  return kept + text.slice(from);
}
