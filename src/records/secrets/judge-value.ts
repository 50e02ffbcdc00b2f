import { LETTER_PAIR_BITS } from '../../common/fitted.ts';

/**
 * What a value looks like on its own.
 * - `random`: made by a generator, such as `q7Zr2Lm9Xw4T`.
 * - `mixed`: chosen by a person, such as `Summer24!`, or hexadecimal and so perhaps a commit or an id.
 * - `words`: plain words or digits, such as `correct-horse`.
 * - `harmless`: a path, a name in code, a placeholder or a message.
 */
export type ValueKind = 'random' | 'mixed' | 'words' | 'harmless';

const SHORTEST = 6;
const SHORTEST_RANDOM = 8;
const BITS_OF_ANY_LETTER = Math.log2(26);
/** The evidence, in bits, from which a value counts as random. A value with the form of a path or a name needs more. */
const RANDOM_BITS = 7;
const RANDOM_BITS_PER_CHARACTER = { plain: 0.5, structured: 1 };

const HASH_OR_ID = /^(?:0x)?[\da-f-]+$/i;
const COMMIT_OR_ID = /^(?:[\da-f]{7,12}|[\da-f]{40}|[\da-f]{64}|[\d-]*[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})$/i;
/** `$FROM_VAULT`, `${name}`, `<token>`, `[masked]`, `%NAME%`, `--flag`. */
const PLACEHOLDER = /^(?:\$\w+(?:$|[$/])|[$#%][({]|<[\w -]+>?$|\[(?:\w+(?:\]|$)|\^)|\{[{\w]|%\w+%$|--[a-z])/i;
const PATH = /^[\w.@~:*$-]*(?:[/\\][\w.@*{}$-]*)+(?::[\d:-]+)?$|^[\w.-]*:\d+$/;
/** `a.b`, `a::b`, `f(x)`, `a[0]`. */
const EXPRESSION = /^[&*!$]?[a-z_][\w-]*(?:(?:\??\.|::|->)[a-z_]{2}|!?[([<{])/i;
/** The next setting or option on a line, which has a label of its own. */
const NAMED_VALUE = /^-{0,2}(?:[A-Z_]{3,}|[a-z_-]{3,})=[^=]/;
const ADDRESS_OR_CUT = /\w:\/\/|^[.~]*\/?[a-z]{3,}\/.*\.\w+$|^[\w.+-]+@[\w-]+\.[a-z]{2,}$|\.\.\.|…|\*\*\*|xxxx/i;
const ID_OF_A_NOTE = /^\[?(?:f-[\da-f]{12}|fix-[\da-f]{10})$/;
const DATE_OR_VERSION = /^(?:\d{4}-\d\d-\d\d|[v^~]?\d+\.\d)/;
/** Digits that belong to a name or a unit: `sha256`, `v2`, `e2e`, `30s`. */
const TERM_WITH_DIGITS =
  /^(?:(?:sha|md|utf|base|oauth|u?int|float|argon|pbkdf|aes|rsa|[ehr]s|ed|ipv|http|tls|secp|bip|erc|web|[a-z])\d{1,5}[a-z]?\d?|argon2id?|\d+[a-z]{0,5})$/i;
const WORD_IN_A_NAME = /^(?:[A-Za-z][a-z]{2,15}|[A-Z]{2,15}|[a-z]{0,2}|I[dfns]|O[fknr]|A[st]|Db|To|By|Up|No)$/;
const ABOUT_A_SECRET = /pass(?:w|phrase)|secret|token|key|your|example|placeholder/i;
/** A sentence, or a word that says what state a password is in. */
const MESSAGE_WORD =
  /^(?:an?|the|is|are|was|be|not?|must|should|can|cannot|to|of|for|in|at|and|or|too|de|du|la|el|ist|\w{3,}(?:ed|ing|less|able|ible|tion|ory)|string|boolean|number|optional|invalid|incorrect|wrong|empty|hidden|unset|blank|unknown|mismatch|default|correct|null|none|true|false)$/i;

/** How much likelier two neighbouring characters are in a generated value than in a name, in bits. */
function weighPair(pair: string): number {
  // In a name, a capital opens a word.
  if (/^[a-z][A-Z]/.test(pair)) return /[a-z]$/.test(pair) ? 2 : 3.5;
  if (/^[a-z]{2}/i.test(pair)) {
    const [first = 0, second = 0] = [...pair.toLowerCase()].map((letter) => letter.charCodeAt(0) - 97);
    return Number(LETTER_PAIR_BITS[first]?.[second]) - BITS_OF_ANY_LETTER + (/[A-Z]{2}[a-z]/.test(pair) ? 2 : 0);
  }
  if (/^\d[a-z]/i.test(pair)) return 4;
  if (/^[a-z]\d/i.test(pair)) return 2.5;
  if (/^.[-_./]/.test(pair)) return -1;
  return /^.[!#$%&*+?@^~]|^[)\]}]\w/.test(pair) ? 3.5 : 0;
}

function isRandom(value: string, form: keyof typeof RANDOM_BITS_PER_CHARACTER): boolean {
  let bits = 0;
  // Pass a third character, so that `weighPair` sees capitals that run into a word, as in `XKc`.
  for (let at = 0; at < value.length - 1; at++) bits += weighPair(value.slice(at, at + 3));
  return (
    value.length >= SHORTEST_RANDOM && bits >= Math.max(RANDOM_BITS, RANDOM_BITS_PER_CHARACTER[form] * value.length)
  );
}

function judgePhrase(value: string): ValueKind {
  const words = value.split(/[ -]/);
  // "correct" alone is a message, but "correct horse battery staple" is a passphrase.
  const isMessage = words.some((word) => MESSAGE_WORD.test(word) && (word !== 'correct' || words.length === 1));
  const isPassphrase = !value.includes(' ') || (words.length > 2 && /^[a-z ]+$/.test(value));
  return isPassphrase && !isMessage && !ABOUT_A_SECRET.test(value) ? 'words' : 'harmless';
}

/** `isQuoted` says that the value is a string in quotes, so that it cannot be an expression. */
export function judgeValue(value: string, isQuoted: boolean): ValueKind {
  if (
    value.length < SHORTEST ||
    [NAMED_VALUE, ADDRESS_OR_CUT, DATE_OR_VERSION, ID_OF_A_NOTE].some((form) => form.test(value))
  )
    return 'harmless';
  if (/\s/.test(value)) return judgePhrase(value);
  if (/^\d+$/.test(value)) return 'words';
  if (COMMIT_OR_ID.test(value)) return /\d/.test(value) ? 'mixed' : 'words';
  if (HASH_OR_ID.test(value) && /^(?=.*\d).*[a-f]/i.test(value) && value.length >= 16) return 'random';
  const words = value
    .split(/^[&*]|[-_./]+|(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/)
    .filter((word) => !TERM_WITH_DIGITS.test(word));
  if (words.length === 0) return 'harmless';
  const isName = words.every((word) => WORD_IN_A_NAME.test(word));
  const isStructured = [PLACEHOLDER, PATH, EXPRESSION].some((form) => form.test(value));
  if (isRandom(value, isStructured || (isName && words.length > 1) ? 'structured' : 'plain')) return 'random';
  if (isStructured) return 'harmless';
  const isNumberedVariable = !isQuoted && ABOUT_A_SECRET.test(value) && /^\D+\d$/.test(value);
  if (isNumberedVariable) return 'harmless';
  if (words.some((word) => /\p{L}/u.test(word) && /[\d!#$%&*+@^]/.test(word))) return 'mixed';
  const hasStrayCapitals = /^(?=.*[a-z][A-Z])[a-zA-Z\d]{8,}$/.test(value) && (!isName || isRandom(value, 'plain'));
  if (hasStrayCapitals && !ABOUT_A_SECRET.test(value)) return 'mixed';
  const isCode = !isQuoted && /_|[a-z\d][A-Z]/.test(value) && isName;
  return isCode || !/[a-z]/i.test(value) ? 'harmless' : judgePhrase(value);
}
