import { unique } from '../common/collections.ts';
import { clip, oneLine } from '../common/text.ts';

const LONGEST_TITLE = 300;
const LONGEST_BODY = 4000;
/** Much longer than the stored text, so that a secret is never cut in half before it is masked. */
const LONGEST_MASKED = 20_000;
const SEPARATOR = '\n\0\n';

const CREDIT_LINE =
  /^[ \t>*-]{0,8}(?:[a-z-]{2,30}-(?:by|to) ?:|(?:reported|reviewed|tested|suggested|authored|written|patch|found|spotted) by\b|(?:cc|authors?|reviewers?|credits?|change-id|git-svn-id):|thanks to @).*$/gim;
/** A tool's trailer, whose value is an id or a link, and its signature. "Ruled-out: the cache" is neither. */
const TOOL_LINE =
  /^[ \t]*(?:(?!root-|ruled-)[a-z]+(?:-[a-z]+)+: (?=\S*[\d/])\S{8,}|\W{0,4}(?:generated|made)[ -]with:? (?:\[.*|\w+))[ \t]*$/gim;
/** What git and its hosts put between the messages of a squash. */
const SQUASH_LINE =
  /^[ \t]*(?:-{3,}|(?:\* )?(?:Merge (?:remote-tracking )?branch |(?:fixup|squash)! ).*|commit [0-9a-f]{40}|Date: {3}.*|<!--.*-->)[ \t]*$/gm;
const NAMED_ADDRESS = /(?:\p{Lu}[\p{L}.'-]{0,30} ){0,4}<[^\s<>@]{1,64}@[^\s<>]{1,200}>/gu;
const ADDRESS = /(?<![\w.+-])[\w.+-]{1,64}@(?:[a-z][\w-]{0,62}\.){1,6}[a-z]{2,24}\b/gi;
const FIX_IN_TITLE =
  /\b(?:(?:bug|hot)?fix(?:e[sd]|ing)?|bugs?|regress\w*|crash\w*|leaks?|panics?|segfault|deadlock|race|overflow|broken|incorrect(?:ly)?|wrong(?:ly)?|avoid|prevent|repair|correct|workaround|revert|don't|do not|no longer)\b|修复|修正|修復|バグ|不具合|수정|исправ|\bbeheb|\bcorrig/i;
const FIX_IN_BODY = /\b(?:fix(?:e[sd])?:? +(?:#\d|https?:|[0-9a-f]{7})|regress(?:ion|ed)|bug: )/i;
const CHORE =
  /^(?:docs?|chore|style|ci|build|feat|tests?)(?:\([^)]*\))?!?:|\b(?:typos?|spelling|grammar|lint|clippy|formatting|whitespace|(?:broken|dead|docs?) links?)\b/i;
const REVERT_LINE = /\bThis reverts commit\s+([0-9a-f]{7,64})\b(?:,\s+reversing\s+changes made to \w+)?\.?/gi;
const REVERT_TITLE = /^(?:Revert|Reapply):? "(.+)"|^revert: (.+)/i;
const UNDOING = /\b(?:revert|undo|back(?:ed)? out|roll(?:ed)? ?back)/i;
const UNDOING_TITLE = /(?:^|[:\]-] )(?:partial(?:ly)? )?(?:revert(?:ed|s)?|back(?:ed)? out|roll(?:ed)? back)\b/i;
const SQUASHED_TITLE = /^(?:\* |\s*(?:- )?Revert ")/m;

export interface Message {
  title: string;
  body: string;
}

function removeClutter(body: string): string {
  const bare = body.replace(CREDIT_LINE, '').replace(TOOL_LINE, '').replace(SQUASH_LINE, '');
  // A squash repeats a message for each commit that had it.
  return unique(bare.trim().split(/\n\s*\n/)).join('\n\n');
}

/** Messages without people or secrets. They are masked as one text, since each call has a fixed cost. */
export function cleanMessages(messages: readonly string[], mask: (text: string) => string): Message[] {
  const bounded = messages.map((message) => message.slice(0, LONGEST_MASKED));
  const together = mask(bounded.join(SEPARATOR)).split(SEPARATOR);
  return bounded.map((message, at) => {
    // One message's secret must not decide what is masked in another.
    const masked = together[at] === message ? message : mask(message);
    const text = (masked.includes('@') ? masked.replace(NAMED_ADDRESS, '').replace(ADDRESS, '') : masked).trim();
    const [title = ''] = text.split('\n', 1);
    const body = removeClutter(text.slice(title.length));
    return { title: clip(oneLine(title), LONGEST_TITLE), body: clip(body, LONGEST_BODY) };
  });
}

export function isPlainlyFix({ title, body }: Message): boolean {
  return !CHORE.test(title) && (FIX_IN_TITLE.test(title) || FIX_IN_BODY.test(body));
}

/** For a revert that was written by hand, and names no commit. */
export function isUndoingTitle(title: string): boolean {
  return UNDOING_TITLE.test(title);
}

/** What a revert says that it undid, and why. Undefined for any other commit. */
export function readRevert({ title, body }: Message): { hashes: string[]; title?: string; reason: string } | undefined {
  const hashes = [...body.matchAll(REVERT_LINE)].map(([, hash = '']) => hash.toLowerCase());
  const named = REVERT_TITLE.exec(title);
  if (hashes.length === 0 && !named) return undefined;
  // A squash lists the messages of its branch, where one commit may have undone another.
  if (!named && !UNDOING.test(title) && SQUASHED_TITLE.test(body.slice(0, body.search(REVERT_LINE)))) return undefined;
  const said = oneLine(body.replace(REVERT_LINE, '').replace(/^Reverts \S*#\d+/gm, ''));
  return { hashes, title: named?.[1] ?? named?.[2], reason: clip(said || (named ? '' : title), 300) };
}
