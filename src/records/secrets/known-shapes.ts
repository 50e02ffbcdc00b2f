import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { Range } from './range.ts';

type Scanner = ReturnType<(typeof rules)[number]['create']>;
type RuleContext = Parameters<(typeof rules)[number]['create']>[0];
type Source = Parameters<NonNullable<Scanner['file']>>[0];

/** Providers' keys that the rule set leaves out. */
const FURTHER_SHAPES = [
  /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/g,
  /\bAIza[\w-]{35}/g,
  /\b[sr]k_(?:live|test)_[A-Za-z0-9]{16,}/g,
  /(?<![\w-])sk-(?=[\w-]{0,80}\d)(?=[\w-]{0,80}[A-Za-z0-9]{16})[\w-]{20,}/g,
  /\bgh[pousr]_[A-Za-z0-9]{20,}/g,
  /(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}/g,
];
/**
 * `filter-comments` would let a comment in the text switch masking off. The other three mask a whole URL or key even
 * when it is harmless, so our own rules handle those.
 */
const UNUSED_RULES = /(?:filter-comments|basicauth|database-connection-string|privatekey)$/;

/** Most texts have no word that is long enough, which is much quicker to see than to run every rule. */
const MAY_HOLD_A_KEY = /(?:^|[^\w-])[\w-]{20}|_authToken=|hooks\.slack|eyJ/;

let reported: Range[] = [];
let scanners: Scanner[] | undefined;

// The rules are called directly: secretlint's runner is asynchronous and keeps a profile of every call it ever made.
function createScanners(): Scanner[] {
  const context = {
    createTranslator: () => () => undefined,
    report: ({ range }: { range: Range }) => reported.push(range),
  } as unknown as RuleContext;
  return rules.filter((rule) => !UNUSED_RULES.test(rule.meta.id)).map((rule) => rule.create(context, {}));
}

/** Keys that are recognised by their format alone, such as `ghp_…`. */
export function findKnownShapes(text: string): Range[] {
  if (!MAY_HOLD_A_KEY.test(text)) return [];
  // The rules want a word boundary, which Chinese text does not give.
  const content = text.replace(/[\u0080-\uffff]/g, ' ');
  reported = FURTHER_SHAPES.flatMap((shape) =>
    [...content.matchAll(shape)].map(({ 0: key, index }): Range => [index, index + key.length]),
  );
  scanners ??= createScanners();
  for (const scanner of scanners) scanner.file?.({ content, filePath: '', ext: '' } as Source);
  return reported;
}
