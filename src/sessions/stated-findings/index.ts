import type { Claim } from './claims.ts';
import { pathsIn } from './paths.ts';
import { type Statement, statementsIn } from './statements.ts';
import { cutTo, titleOf } from './title.ts';
import { ownWords, REMARKS, says } from './wording.ts';

export interface StatedFinding {
  type: 'bug' | 'feature' | 'question' | 'observation';
  /** The defect without its lead-in: one line of at most 120 characters. */
  title: string;
  /** An exact substring of the answer, of at most 600 characters. */
  quote: string;
  /** Paths as written, without line numbers. */
  files: string[];
}

const MAX_QUOTE_LENGTH = 600;
const TYPES_BESIDES_BUG = ['question', 'feature', 'observation'] as const;

/**
 * The problems that an agent's answer plainly says it noticed and left unfixed. Doubtful wording yields nothing:
 * noise costs more than a miss, which the finding extractor can still catch.
 */
export function statedFindings(answer: string): StatedFinding[] {
  if (!says(ownWords(answer), ...REMARKS, 'openList')) return [];
  const findingsByTitle = new Map<string, StatedFinding>();
  for (const statement of statementsIn(answer)) {
    const title = titleOf(statement.defect.text);
    if (findingsByTitle.has(title)) continue;
    const quote = quoteOf(answer, statement);
    findingsByTitle.set(title, { type: typeOf(statement.defect), title, quote, files: pathsIn(quote) });
  }
  return [...findingsByTitle.values()];
}

function quoteOf(answer: string, { defect, claims }: Statement): string {
  const first = claims[0] ?? defect;
  const last = claims.at(-1) ?? defect;
  const start = endOf(defect) - first.start <= MAX_QUOTE_LENGTH ? first.start : defect.start;
  return cutTo(answer.slice(start, endOf(last)), MAX_QUOTE_LENGTH);
}

function endOf(claim: Claim): number {
  return claim.start + claim.text.length;
}

function typeOf({ words }: Claim): StatedFinding['type'] {
  if (/[?？]$/.test(words)) return 'question';
  return TYPES_BESIDES_BUG.find((type) => says(words, type)) ?? 'bug';
}
