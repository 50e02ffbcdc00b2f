import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import { COLOUR_CODE } from './text.ts';

type Range = readonly [start: number, end: number];
type Scanner = ReturnType<(typeof rules)[number]['create']>;
type RuleContext = Parameters<(typeof rules)[number]['create']>[0];
type Source = Parameters<NonNullable<Scanner['file']>>[0];

export const MASK = '[masked]';

/** Shapes that the rule set leaves out. The first group, when there is one, is the secret. */
const FURTHER_SHAPES = [
  /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/dg,
  /\bAIza[\w-]{35}/dg,
  /\b[sr]k_(?:live|test)_[A-Za-z0-9]{16,}/dg,
  /(?<![\w-])sk-(?=[\w-]{0,80}\d)(?=[\w-]{0,80}[A-Za-z0-9]{16})[\w-]{20,}/dg,
  /\bgh[pousr]_[A-Za-z0-9]{20,}/dg,
  /(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}/dg,
  /-----BEGIN[ A-Z]{0,20}PRIVATE KEY[ A-Z]{0,10}-----(?:[\s>]*[\w+/=]{16,})+(?:[\s>\w+/=]{0,40}-----END[ A-Z]{0,40}-----)?/dg,
  /\b(?:Bearer|Authorization: Basic) ((?=[\w.~+/-]{0,80}[\d=])[\w.~+/=-]{16,})/dgi,
  /:\/\/[^\s:/@]{0,100}:(?![$<{*[]|pass(?:word)?@)([^\s/@]{3,200})@/dg,
];

const ASSIGNMENT = `(?:passw(?:or)?d|secret|token|(?:api|access|secret|private)[_-]?key)["']? {0,20}[:=] {0,20}`;
/** A value given to a secret's name, quoted or bare. It must mix letters and digits. */
const ASSIGNED_VALUES = [
  String.raw`["'](?![$<{[])((?=[^\s"']{0,80}\d)(?=[^\s"']{0,80}[a-z])[^\s"']{8,200})["']`,
  String.raw`["']?((?=[\w+/!@#%^*$~-]{0,80}\d)(?=[\w+/!@#%^*$~-]{0,80}[a-z])[\w+/!@#%^*-][\w+/=!@#%^*$~.-]{7,})(?![\w(])`,
].map((value) => new RegExp(ASSIGNMENT + value, 'dgi'));

/** A password needs no digit where the syntax shows a literal: quotes, a shell or URL assignment, hyphens in YAML. */
const LITERAL_PASSWORDS = [
  String.raw`["']? {0,20}[:=] {0,20}"(\w[^"\n]{3,200})"`,
  String.raw`["']? {0,20}[:=] {0,20}'(\w[^'\n]{3,200})'`,
  String.raw`=([a-z\d][a-z\d!@#%^*+-]{5,200})(?=\.?(?:[\s&;"'\x60]|$))`,
  ': {1,20}([a-z]{1,40}(?:-[a-z]{1,40}){1,10}) {0,20}$',
].map((value) => new RegExp(`pass(?:w(?:or)?d|phrase)${value}`, 'dgim'));

/** A label, a variable or a placeholder that stands for a password. */
const ABOUT_A_PASSWORD = /passw(?:or)?d|passphrase|^(?:undefined|required|optional|string|redacted)$/i;

const TERM_WITH_DIGITS =
  /^(?:(?:sha|md|utf|base|oauth|u?int|float|argon|pbkdf|aes|rsa|[ehr]s|ed|ipv|http|[svx])\d{1,5}|argon2id?|i18n)$/i;

/** `token: Uint8Array` and `password = sha256Hash` are code: whole words, with digits only where a standard has them. */
function isNameInCode(value: string): boolean {
  const words = value.split(/[_./-]+|(?<=[a-z\d])(?=[A-Z])/).filter(Boolean);
  return words.every((word) => TERM_WITH_DIGITS.test(word) || /^(?:[A-Za-z][a-z]{1,15}|[A-Z]{2,15})$/.test(word));
}

let reported: Range[] = [];
let scanners: Scanner[] | undefined;

// The rules are called directly: secretlint's runner is asynchronous and keeps a profile of every call it ever made.
function ruleScanners(): Scanner[] {
  const context = {
    createTranslator: () => () => undefined,
    report: ({ range }: { range: Range }) => reported.push(range),
  } as unknown as RuleContext;
  // A comment in a stranger's text must not switch masking off.
  return rules.filter((rule) => !rule.meta.id.endsWith('filter-comments')).map((rule) => rule.create(context, {}));
}

function reportValues(content: string, shapes: RegExp[], isHarmless: (value: string) => boolean): void {
  for (const shape of shapes) {
    for (const { 1: value = '', indices } of content.matchAll(shape)) {
      if (indices?.[1] && !isHarmless(value)) reported.push(indices[1]);
    }
  }
}

function secretRanges(text: string): Range[] {
  // Rules want a word boundary, which Chinese text, an escaped line break and a colour code do not give.
  const sameLengthOfSpace = (found: string): string => ' '.repeat(found.length);
  const content = text.replace(COLOUR_CODE, sameLengthOfSpace).replace(/[\u0080-\uffff]|\\[nrt]/g, sameLengthOfSpace);
  reported = [];
  if (/[\w-]{20}|:\/\/|_authToken=/.test(content)) {
    scanners ??= ruleScanners();
    for (const scanner of scanners) scanner.file?.({ content, filePath: '', ext: '' } as Source);
  }
  for (const shape of FURTHER_SHAPES) {
    for (const { indices } of content.matchAll(shape)) {
      const range = indices?.[1] ?? indices?.[0];
      if (range) reported.push(range);
    }
  }
  reportValues(content, ASSIGNED_VALUES, isNameInCode);
  reportValues(content, LITERAL_PASSWORDS, (value) => ABOUT_A_PASSWORD.test(value));
  return reported.sort((a, b) => a[0] - b[0]);
}

export function maskSecrets(text: string): string {
  let masked = '';
  let position = 0;
  for (const [start, end] of secretRanges(text)) {
    if (start >= position) masked += text.slice(position, start) + MASK;
    position = Math.max(position, end);
  }
  return masked + text.slice(position);
}

/** Masks every string in a piece of JSON-like data, and says whether any held a secret. */
export function maskDeep<Value>(value: Value): { value: Value; masked: boolean } {
  let masked = false;
  const visit = (item: unknown): unknown => {
    if (Array.isArray(item)) return item.map(visit);
    if (item && typeof item === 'object') {
      return Object.fromEntries(Object.entries(item).map(([key, child]) => [key, visit(child)]));
    }
    if (typeof item !== 'string') return item;
    const clean = maskSecrets(item);
    masked ||= clean !== item;
    return clean;
  };
  return { value: visit(value) as Value, masked };
}
