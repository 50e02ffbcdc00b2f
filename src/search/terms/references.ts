import { unique } from '../../common/collections.ts';

/* Pull requests and tickets, as terms: `#123` and `#shop-45`. No word's term has that form. */

const NUMBER = /(?<![\w&])(?:#|gh-)(\d{1,7})\b|\/(?:pull|issues|ticket|merge_requests)\/(\d{1,7})\b/gi;
const NUMBER_IN_PROSE = /\b(?:PR|pull request|issue|ticket) (\d{2,7})\b/gi;
const KEY = /\b([A-Z][A-Z\d]{1,9}-\d{1,7})\b/g;
/** Elsewhere in a title, "UTF-8" and "SHA-256" would pass for tickets. */
const KEY_AS_LABEL = /(?:^|[[(])([A-Z][A-Z\d]{1,9}-\d{1,7})(?:[\]):]| - )|^([A-Z][A-Z\d]{1,9}-\d{2,7}) /g;
const CLOSING = /\b(?:clos|fix|resolv|ref)\w{0,3}:? +\S+/gi;
/** The frames of a native stack trace are numbered as pull requests are. */
const STACK_FRAME = /^[ \t]*#\d+ +(?:0x|\/|\S+ \().*/gm;
const HASH = /(?<![\w-])[0-9a-f]{7,64}(?![\w-])/g;

function findAll(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].map(([, first, second]) => `#${(first ?? second ?? '').toLowerCase()}`);
}

/** What a document is or closes, as opposed to what it mentions. */
export function findOwnReferences(title: string, body: string): string[] {
  const closing = body.match(CLOSING)?.join('\n') ?? '';
  return unique([
    ...findAll(`${title}\n${closing}`, NUMBER),
    ...findAll(title, KEY_AS_LABEL),
    ...findAll(closing, KEY),
  ]);
}

export function findReferences(text: string): string[] {
  const prose = text.replace(STACK_FRAME, '');
  return unique([NUMBER, NUMBER_IN_PROSE, KEY].flatMap((pattern) => findAll(prose, pattern)));
}

/** Whatever could be a commit's hash, whole or abbreviated. */
export function findHashes(text: string): string[] {
  return unique(text.match(HASH) ?? []);
}
