import { escapeRegExp, oneLine } from '../../../common/text.ts';
import { normalizeId } from '../../../records/ids.ts';

/** A word of a search, or several words in quotes. */
export interface Term {
  pattern: RegExp;
  /** The term as an id: `B094` for `b94`. */
  id: string;
}

const TERM = /["“„«]([^"“”«»]+)["”“»]?|(?<!\S)['‘`]([^'’`]+)['’`](?!\S)|[^\s"“”„«»]+/g;

/** Text in the form that terms are sought in. */
export function foldText(text: string): string {
  return oneLine(text.normalize('NFKC'));
}

export function readTerms(search = ''): Term[] {
  return [...foldText(search).matchAll(TERM)].flatMap(([whole, quoted, ticked]) => {
    const words = (quoted ?? ticked ?? whole).trim();
    const id = normalizeId(words);
    // A label has dashes where a reader types spaces, and Markdown may set one word of a phrase as code.
    const phrase = escapeRegExp(words).replaceAll(' ', '[ _`*-]+');
    return words ? { id, pattern: new RegExp(id === words ? phrase : `\\b${id}\\b|\\b${phrase}\\b`, 'iu') } : [];
  });
}
