import { chinese } from './chinese.ts';
import { english } from './english.ts';
import { japanese } from './japanese.ts';
import type { PhraseList } from './vocabulary.ts';

export type Cue = keyof PhraseList;

const OPENING_CUES: Cue[] = ['backReference', 'leadIn'];
/** The ways in which an author speaks about a finding, as opposed to describing it. */
export const REMARKS: Cue[] = ['unfixed', 'untouched', 'unrelated', 'aside'];
const FRAMING_CUES: Cue[] = [...REMARKS, 'openList', 'offer', 'problem', 'filler'];
const CODE_OR_QUOTATION = /`[^`\n]{1,200}`|"[^"\n]{1,300}"|“[^“”\n]{1,300}”|「[^「」\n]{1,300}」/g;
/** Stands in for code and quotations, whose words are not the author's. */
const MASK = 'Ω';
const WORD_OR_IDEOGRAPH = /[a-z0-9Ω]+|[ァ-ー]+|[一-鿿]/g;
const KANA_OR_IDEOGRAPH = /[ぁ-ー一-鿿]/;

// The hook's process is cold and compiling dominates, so only the patterns that an answer needs are built.
const englishPattern = lazyPatterns([english]);
const anyLanguagePattern = lazyPatterns([english, chinese, japanese]);

function lazyPatterns(languages: PhraseList[]): (cue: Cue) => RegExp {
  const patterns: Partial<Record<Cue, RegExp>> = {};
  const compile = (cue: Cue): RegExp => {
    const source = languages.flatMap((language) => language[cue]).join('|');
    return new RegExp(OPENING_CUES.includes(cue) ? `^(?:${source})` : source, 'g');
  };
  return (cue) => (patterns[cue] ??= compile(cue));
}

function patternFor(cue: Cue, words: string): RegExp {
  return KANA_OR_IDEOGRAPH.test(words) ? anyLanguagePattern(cue) : englishPattern(cue);
}

/** The text as the vocabularies expect it. */
export function ownWords(text: string): string {
  return text
    .toLowerCase()
    .replace(CODE_OR_QUOTATION, MASK)
    .replaceAll('’', "'")
    .replaceAll('*', '')
    .replace(/\s+/g, ' ')
    .trim();
}

export function says(words: string, ...cues: Cue[]): boolean {
  return cues.some((cue) => words.search(patternFor(cue, words)) >= 0);
}

export function without(words: string, ...cues: Cue[]): string {
  return cues.reduce((rest, cue) => rest.replace(patternFor(cue, rest), ' '), words);
}

export function withoutLeadIn(text: string): string {
  const leadIn = text.toLowerCase().match(patternFor('leadIn', text))?.[0] ?? '';
  return text.slice(leadIn.length);
}

/** How many words say something beyond "I noticed a problem and left it". */
export function detailCount(words: string): number {
  return without(words, ...FRAMING_CUES).match(WORD_OR_IDEOGRAPH)?.length ?? 0;
}

export function describesMisbehaviour(words: string): boolean {
  // "Did not fix" is a negation too, but describes the author rather than the code.
  return says(without(words, ...REMARKS), 'fault', 'symptom');
}
