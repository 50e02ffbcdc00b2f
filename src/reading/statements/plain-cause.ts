import { dropEmphasis, type ProseLine, splitSentences } from './lines.ts';

/* For answers without the label. These are the wordings that real answers bear out. */

const toHeading = (names: string): RegExp =>
  new RegExp(`^[^\\p{L}]{0,8}(?:${names})[*_]{0,2}(?:$|[:：!][*_]{0,2}\\s*(.*))`, 'iu');

/** "## Root cause", "**The bug:** x" */
const CAUSE_HEADING = toHeading(
  '(?:the )?(?:real |actual )?(?:root causes?|bug|diagnosis)(?: analysis| found| identified)?|the (?:real |actual )?(?:problem|issue|gap)|what (?:went|was) wrong|根本原因|根因|原因',
);
/** Plans have these too, so they count only beside a fix. */
const PROBLEM_HEADING = toHeading('problem|issue|why|bug #?\\d[^:]{0,80}');
const FIX_HEADING = toHeading('(?:the )?fix(?:es)?(?: applied)?');
/** Most telling first. */
const STATEMENTS = [
  /\broot cause\b[^.?]{0,60}?(?:\b(?:is|was)\b(?! (?:not|still|well|un\w+))|:)|根本原因(?:是|在于|は)|原因は.{0,200}(?:でした|です)/i,
  /^(?:so |but )?(?:the|your) (?:\w+ )?(?:(?:issue|problem|bug|cause|culprit|failure|flake) was|(?:bug|cause|culprit) is|(?:issue|problem) is(?: that\b| when\b|:))/i,
  /\b(?:fail(?:s|ed|ing)|broke|crash(?:es|ed|ing)|happen(?:s|ed|ing)|(?:did|could|was|were)n['’]t \w+)\b[^.,]{0,60} because\b/i,
  /\b(?:was|were|is) caused by\b|\b(?:was|were) causing\b|, which caused\b/i,
  /^(?:this|that)(?: is|['’]s) a real bug [—–-]|\b(?:exposed|uncovered|revealed) a (?:real )?bug\b|^the fix was\b/i,
];
/** The cause follows. */
const DISCOVERY =
  /^(?:(?:I think )?(?:(?:now )?I(?:'ve)? )?(?:found|see) (?:it|(?:the|an?) (?:\w+ )?(?:issue|problem|bug|cause|culprit))|(?:there's|that's) the (?:issue|problem|bug))(?:[.!:]| [—–-])\s*/i;
/** After "Fixed.", what the code was doing is the cause. */
const SAYS_FIXED = /^(?:fixed|resolved)\b/i;
const FORMER_BEHAVIOUR = /\b(?:was|were)(?:n['’]t| not)? \w+ing\b/;
const SUPPOSITION =
  /^(?:if|when|unless|whether)\b|\?$|\b(?:speculat|might|maybe|perhaps|something else|unclear|unknown to)/i;
const ASIDE = /\([^()]*\)/g;
const LEAST_LENGTH = 25;
const ENOUGH_LENGTH = 100;
const MOST_LINES = 6;

/** A short sentence, or one that ends in a colon, says little without what follows it. */
function complete(sentences: readonly string[]): string | undefined {
  let text = '';
  // A last sentence that ends in a colon led up to code, which is not kept.
  const end = sentences.findLastIndex((sentence) => !sentence.endsWith(':') || sentence.length >= ENOUGH_LENGTH);
  for (const sentence of sentences.slice(0, end + 1)) {
    if (text.length >= ENOUGH_LENGTH && /[.!。]\W?$/.test(text)) break;
    text += (/[^.!?。:：]$/.test(text) ? '; ' : ' ') + sentence;
  }
  return text.length >= LEAST_LENGTH || /\p{sc=Han}/u.test(text) ? text.trim() : undefined;
}

/** The cause that an answer states under a heading or in a plain sentence. */
export function findPlainCause(allLines: readonly ProseLine[]): string | undefined {
  const lines = allLines.filter(({ isQuote }) => !isQuote);
  const sentences = lines.map(({ text }) => splitSentences(dropEmphasis(text)));
  const readOn = (at: number, own: string[]): string | undefined => {
    const said = own.join(' ');
    if (said.length >= 2 * LEAST_LENGTH && !said.endsWith(':')) return complete(own);
    const next = lines.slice(at + 1, at + 1 + MOST_LINES);
    const end = next.findIndex(({ isHeading, text }) => isHeading || FIX_HEADING.test(text));
    return complete([...own, ...sentences.slice(at + 1, at + 1 + (end < 0 ? MOST_LINES : end)).flat()]);
  };

  const hasFix = lines.some(({ text }) => FIX_HEADING.test(text));
  for (const heading of hasFix ? [CAUSE_HEADING, PROBLEM_HEADING] : [CAUSE_HEADING]) {
    for (const [at, { text }] of lines.entries()) {
      const match = heading.exec(text);
      const cause = match && readOn(at, splitSentences(dropEmphasis(match[1] ?? '')));
      if (cause) return cause;
    }
  }
  const saysFixed = SAYS_FIXED.test(sentences[0]?.[0] ?? '');
  for (const statement of [...STATEMENTS, DISCOVERY, ...(saysFixed ? [FORMER_BEHAVIOUR] : [])]) {
    for (const [at, inLine] of sentences.entries()) {
      const position = inLine.findIndex(
        (sentence) => statement.test(sentence.replace(ASIDE, '')) && !SUPPOSITION.test(sentence),
      );
      const [opening, ...rest] = position < 0 ? [] : inLine.slice(position);
      const cause = opening && readOn(at, [opening.replace(DISCOVERY, ''), ...rest].filter(Boolean));
      if (cause) return cause;
    }
  }
  return undefined;
}
