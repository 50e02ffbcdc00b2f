import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import type { Document } from '../src/search/index/corpus.ts';

const change = z.object({ id: z.string(), date: z.string(), title: z.string(), files: z.array(z.string()) });
const recallRecord = change.extend({ body: z.string() });
const recallQuery = change.extend({ task: z.string(), gold: z.array(z.string()), after: z.number(), kind: z.string() });

export type RecallRecord = z.infer<typeof recallRecord>;
/** A later fix that cited the `gold` records. It may see only the first `after` records. */
export type RecallQuery = z.infer<typeof recallQuery>;

export interface RecallSet {
  name: string;
  /** Oldest first. */
  records: RecallRecord[];
  queries: RecallQuery[];
}

/** Reads every subfolder that holds `records.jsonl` and `queries.jsonl`, in order of name. */
export function loadRecallSets(folder: string): RecallSet[] {
  const names = readdirSync(folder).filter((name) => existsSync(join(folder, name, 'records.jsonl')));
  if (names.length === 0) throw new Error(`No recall set in ${folder}: expected <set>/records.jsonl.`);
  return names.sort().map((name) => ({
    name,
    records: readLines(join(folder, name, 'records.jsonl'), recallRecord),
    queries: readLines(join(folder, name, 'queries.jsonl'), recallQuery),
  }));
}

export function toDocument({ id, date, title, body, files }: RecallRecord): Document {
  return { key: id, title, body, files, time: Date.parse(date) };
}

function readLines<T>(path: string, schema: z.ZodType<T>): T[] {
  const lines = readFileSync(path, 'utf8').split('\n');
  return lines.filter((line) => line.trim() !== '').map((line) => schema.parse(JSON.parse(line)));
}
