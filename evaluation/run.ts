import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { sha256 } from '../src/common/digest.ts';
import { briefSchema } from './briefs.ts';
import { corpusSchema } from './corpus.ts';
import { readJson } from './json-file.ts';
import { responseSchema } from './prompt.ts';

/** The client whose arms decide the gates. */
export const REFERENCE = 'reference';

const armSchema = z.object({
  key: z.string(),
  client: z.string(),
  case: z.string(),
  condition: z.enum(['baseline', 'context']),
  prompt_digest: z.string(),
});

const runSchema = z.object({
  corpus: corpusSchema,
  product_digest: z.string(),
  briefs: z.record(z.string(), briefSchema),
  clients: z.array(z.object({ name: z.string(), client: z.string(), model: z.string() })),
  arms: z.array(armSchema),
});

const scoredSchema = z.object({ response: responseSchema, systemic_before_local: z.boolean(), reviewer: z.string() });

export type Run = z.infer<typeof runSchema>;
export type Arm = z.infer<typeof armSchema>;
export type Client = Run['clients'][number];
export type Scored = z.infer<typeof scoredSchema>;

export const runFile = (folder: string): string => join(folder, 'run.json');
export const promptFile = (folder: string, key: string): string => join(folder, 'arms', key, 'prompt.md');
export const recordFile = (folder: string, key: string, name: string): string =>
  join(folder, 'records', key, `${name}.json`);

export function readRun(folder: string): Run {
  return readJson(runFile(folder), runSchema);
}

export function scoredOf(folder: string, { key }: Arm): Scored | undefined {
  const file = recordFile(folder, key, 'scored');
  return existsSync(file) ? readJson(file, scoredSchema) : undefined;
}

export function requireIntactPrompt(folder: string, { key, prompt_digest }: Arm): void {
  if (sha256(readFileSync(promptFile(folder, key))) !== prompt_digest) {
    throw new Error(`The prompt of ${key} has changed since it was prepared. Restore it, or prepare a new run.`);
  }
}
