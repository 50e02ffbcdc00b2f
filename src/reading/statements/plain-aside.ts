import { dropEmphasis, type Passage, type ProseLine, readPassagesUnder, splitSentences } from './lines.ts';

/* For answers without the label. An aside counts only when it says both that something was noticed and that it was left. */

const NOTICED =
  /\bI (?:also |did )?(?:noticed?|spotted|found|saw)\b|\b(?:unrelated|another|separate|pre-?existing) (?:bug|issue|problem|defect)|另外|还发现|顺便|无关的|別件|ついでに|気づ[きい]/i;
const LEFT =
  /\b(?:(?:did|have|has|was|is)(?: not|n['’]t)(?: been)?|not) fix(?:ed)?\b|\bunfixed\b|\bleft (?:it|that|this|them) (?:as is|alone|untouched)|(?:没有|没|未)修复|(?:修正し|直し)てい(?:ません|ない)|未修正/i;
/** "…that I did not fix: ", "I also noticed that ", "別件ですが、" */
const LEAD_IN =
  /^(?:[^:：`]{0,120}(?:: |：)|.{0,40}?\bI (?:also )?(?:noticed|spotted|found|saw) that |[^、]{0,12}(?:ですが|ついでに)、)/i;
/** "; I left it unfixed" */
const LAST_CLAUSE = /(?:[;,] | [—–-] |[，；]|が、)[^;,，；、]{1,60}$/;
/** "Other issues that I did not fix:", "## Not fixed" */
const LIST_OF_LEFT =
  /^\W{0,4}(?:(?:other|unrelated|known|unfixed) (?:bugs|issues|problems|defects)(?: (?:I )?(?:noticed|found))?|not fixed|unfixed)\W{0,4}$/i;
const NAMES_NO_DEFECT = /\b(?:bug|issue|problem|defect)\W?$/i;
const OFFER_TO_FIX =
  /\b(?:(?:want|like) me to|shall I|should I|if you want, I can) (?:go ahead and )?(?:fix|patch|(?:implement|apply) (?:the|this|that) fix)\b/i;
const CALLS_IT_A_BUG =
  /^(?:[^.]{0,30}[,—-] )?(?:this|that|there)(?: is|['’]s) (?:indeed )?a (?:real |genuine )?(?:bug|gap)\b/i;

const ownWords = (text: string): string => text.replace(/"[^"]*"|`[^`]*`/g, '');
const isFraming = (text: string): boolean => NOTICED.test(ownWords(text)) || LEFT.test(ownWords(text));

/** The sentence without the words, at either end, that only say that it was noticed or left. */
function dropFraming(sentence: string): string {
  const [lead = ''] = LEAD_IN.exec(sentence) ?? [];
  const rest = isFraming(lead) ? sentence.slice(lead.length) : sentence;
  const [last = ''] = LAST_CLAUSE.exec(rest.slice(-70)) ?? [];
  return last && LEFT.test(last) ? rest.slice(0, -last.length) : rest;
}

function readAside(line: ProseLine): Passage[] {
  const sentences = splitSentences(line.text);
  return sentences.flatMap((sentence, at) => {
    if (!NOTICED.test(ownWords(sentence))) return [];
    const near = sentences.slice(at, at + 3);
    const leftAt = near.findIndex((one) => LEFT.test(ownWords(one)));
    if (leftAt < 0 || near.slice(1, leftAt + 1).some((one) => NOTICED.test(ownWords(one)))) return [];
    const own = dropFraming(dropEmphasis(sentence));
    // In "I noticed a bug that I did not fix. Uploads reuse one name.", the first sentence is all framing.
    const follower =
      (LEFT.test(ownWords(own)) || NAMES_NO_DEFECT.test(own)) && near[1] && !isFraming(near[1]) ? near[1] : undefined;
    if (!follower && (LEFT.test(ownWords(own)) || NAMES_NO_DEFECT.test(own))) return [];
    const last = near[Math.max(leftAt, follower ? 1 : 0)] as string;
    const start = line.text.indexOf(sentence);
    const quote = line.text.slice(start, line.text.indexOf(last, start) + last.length);
    return [{ text: follower ? dropEmphasis(follower) : own, quote }];
  });
}

/** The defects that an answer plainly says it noticed and did not fix. */
export function findPlainAsides(source: string, lines: readonly ProseLine[]): Passage[] {
  return lines.flatMap((line, at) => {
    if (line.isQuote) return [];
    const words = ownWords(line.text);
    const isLeadIn = LIST_OF_LEFT.test(words) || (LEFT.test(words) && (line.isHeading || /[:：]\W{0,2}$/.test(words)));
    if (!isLeadIn) return readAside(line);
    const items = lines[at + 1]?.isItem ? readPassagesUnder(source, lines, at) : [];
    return items.map(({ text, quote }) => ({ text: dropEmphasis(text), quote }));
  });
}

/** Whether an answer ends by offering to fix what it has diagnosed, or calls that a bug. */
export function awaitsAFix(lines: readonly ProseLine[]): boolean {
  return lines.some(({ text, isQuote }) => !isQuote && (OFFER_TO_FIX.test(text) || CALLS_IT_A_BUG.test(text)));
}
