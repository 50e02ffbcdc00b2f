import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const readRows = (file: string) =>
  readFileSync(file, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

/** Each subfolder of `folder` is one project's sessions, with an `events.jsonl` as docs/benchmarks.md describes it. */
export function readSessionSets(folder: string) {
  return readdirSync(folder)
    .sort()
    .map((name) => ({ name, events: readRows(join(folder, name, 'events.jsonl')) }));
}
