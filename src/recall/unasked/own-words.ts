import { tokenize } from '../../search/terms/tokenize.ts';

/* Bug reports and failing tests share a frame of words, whatever went wrong. Two texts that share only those are not alike. */

const FRAME = new Set(
  tokenize(
    `bug error issue fail failure fix broken wrong test spec assert assertion expect expected received actual got want
    equal equality deep deeply strict strictly true false`,
  ),
);
/** An error's class, and the matcher that a runner names after `//`. */
const RUNNER_TERMS = /\b[A-Z]\w{0,40}(?:Error|Exception)\b|\/\/ Object\.is\b/g;
/** With its line and column. All of a project's paths begin alike. */
const PATH = /(?<!\S)\S{0,200}[/\\]\S{0,100}\.[a-z]{1,5}\b\S{0,20}/g;

/** The terms of a text that say what this trouble is, and not merely that there is some. */
export function listOwnTerms(text: string): Set<string> {
  return new Set(tokenize(text.replace(PATH, ' ').replace(RUNNER_TERMS, ' ')).filter((term) => !FRAME.has(term)));
}

export function isFrameWord(word: string): boolean {
  return tokenize(word).every((term) => FRAME.has(term));
}
