import { escapeRegExp, oneLine } from '../../../common/text.ts';
import { normalizeId } from '../../../records/ids.ts';

/** A word of a search, or several words in quotes. */
export interface Term {
  pattern: RegExp;
  /** The term as an id: `B094` for `b94`. */
  id: string;
}

const TERM = /["“„«]([^"“”«»]+)["”“»]?|(?<!\S)['‘`]([^'’`]+)['’`](?!\S)|[^\s"“”„«»]+/g;
/** A label has dashes where a reader types spaces, and Markdown may set one word of a phrase as code. */
const GAP = /[ _`*-]+/;

/** Text in the form that terms are sought in. */
export function foldText(text: string): string {
  return oneLine(text.normalize('NFKC'));
}

export function readTerms(search = ''): Term[] {
  return [...foldText(search).matchAll(TERM)].flatMap(([whole, quoted, ticked]) => {
    const words = (quoted ?? ticked ?? whole).trim();
    const id = normalizeId(words);
    const phrase = (words.includes(' ') ? words.split(GAP) : [words]).map(escapeRegExp).join(GAP.source);
    return words ? { id, pattern: new RegExp(id === words ? phrase : `\\b${id}\\b|\\b${phrase}\\b`, 'iu') } : [];
  });
}
