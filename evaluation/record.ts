import { existsSync } from 'node:fs';
import { maskDeep } from '../src/records/secrets/mask.ts';
import { writeJson } from './json-file.ts';
import { readRun, recordFile, requireIntactPrompt, type Scored, scoredOf } from './run.ts';

/** The first attempt, and one replacement. */
const FAILURES = ['failure-1', 'failure-2'];

/** Keeps one attempt at an arm. Nothing is ever replaced, so an operator cannot try until the answer pleases. */
export function record(folder: string, key: string, attempt: Scored | { failure: string }): void {
  const arm = readRun(folder).arms.find((candidate) => candidate.key === key);
  if (!arm) throw new Error(`The run has no arm ${JSON.stringify(key)}. The folders in ${folder}/arms are its keys.`);
  requireIntactPrompt(folder, arm);
  if (scoredOf(folder, arm)) throw new Error(`${key} is already scored.`);
  const nextFailure = FAILURES.find((name) => !existsSync(recordFile(folder, key, name)));
  if (!nextFailure) throw new Error(`${key} has failed twice, and only one replacement is allowed.`);
  writeJson(recordFile(folder, key, 'failure' in attempt ? nextFailure : 'scored'), maskDeep(attempt).value, 'wx');
}
