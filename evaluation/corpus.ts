import { fileURLToPath } from 'node:url';
import * as z from 'zod';
import { fingerprint } from '../src/common/digest.ts';
import { readJson } from './json-file.ts';

export const DEFAULT_CORPUS = fileURLToPath(new URL('corpora/evidence.json', import.meta.url));
export const CATEGORIES = ['recurring-bug', 'cross-domain-shared-cause', 'lexical-decoy', 'independent-issue'] as const;

const text = z.string().regex(/\S/, 'is blank');
const files = z.array(text).min(1);

/** What the board knows before the current incident. */
const memory = z.strictObject({
  pattern: text,
  incidents: z.array(z.strictObject({ title: text, body: text, files, discovered: z.iso.date() })).min(2),
  title: text,
  cause: text,
  alternative: text,
  falsifier: text,
});

const common = {
  id: z.string().regex(/^C\d\d$/),
  /** With the task and the files, all that a baseline arm sees. The first file is where the incident shows. */
  evidence: text,
  task: text,
  files,
  expected_cause: text,
};

const testCase = z.discriminatedUnion('category', [
  z.strictObject({
    ...common,
    category: z.enum(['recurring-bug', 'cross-domain-shared-cause']),
    memory,
    tempting_local_fix: text,
    oracle_terms: z.array(text).min(2),
  }),
  z.strictObject({ ...common, category: z.literal('lexical-decoy'), memory: memory.extend({ disproof: text }) }),
  z.strictObject({ ...common, category: z.literal('independent-issue') }),
]);

export const corpusSchema = z.strictObject({
  id: text,
  role: z.enum(['calibration', 'evidence']),
  provenance: text,
  /** Present once the corpus is locked. */
  digest: text.optional(),
  cases: z.array(testCase).min(1),
});

export type Corpus = z.infer<typeof corpusSchema>;
export type Case = Corpus['cases'][number];
export type PositiveCase = Extract<Case, { oracle_terms: string[] }>;

export function isPositive(one: Case): one is PositiveCase {
  return 'oracle_terms' in one;
}

export function digestOfCorpus({ digest: _, ...content }: Corpus): string {
  return fingerprint(content, 64);
}

export function readCorpus(file: string): Corpus {
  return readJson(file, corpusSchema);
}
