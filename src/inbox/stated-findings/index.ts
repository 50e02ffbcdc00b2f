import { findFileNames } from '../../common/paths-in-text.ts';
import type { Remark } from './remarks.ts';
import { type Statement, statementsIn } from './statements.ts';
import { cutTo, writeTitle } from './title.ts';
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
    const title = writeTitle(statement.defect.text);
    if (findingsByTitle.has(title)) continue;
    const quote = cutQuote(answer, statement);
    findingsByTitle.set(title, { type: inferType(statement.defect), title, quote, files: findFileNames(quote) });
  }
  return [...findingsByTitle.values()];
}

function cutQuote(answer: string, { defect, remarks }: Statement): string {
  const first = remarks[0] ?? defect;
  const last = remarks.at(-1) ?? defect;
  const start = getEndOffset(defect) - first.start <= MAX_QUOTE_LENGTH ? first.start : defect.start;
  return cutTo(answer.slice(start, getEndOffset(last)), MAX_QUOTE_LENGTH);
}

function getEndOffset(remark: Remark): number {
  return remark.start + remark.text.length;
}

function inferType({ words }: Remark): StatedFinding['type'] {
  if (/[?？]$/.test(words)) return 'question';
  return TYPES_BESIDES_BUG.find((type) => says(words, type)) ?? 'bug';
}
