import type * as z from 'zod';
import { ENTRY_TYPES, type EntryType, isOneOf, priorityRank, RESOLUTIONS } from './kinds.ts';
import type { entrySchema, hypothesisSchema, learningSchema, outcomeSchema, patternSchema } from './schema.ts';
import type { Range } from './secrets/range.ts';

/** What is known of a record besides its frontmatter. Records are plain data, so that they can be cached as JSON. */
interface Stored<Content = undefined> {
  /** Relative to the board's folder. */
  file: string;
  /** Changes with any byte of the file. */
  digest: string;
  /** Changes with what it says about the problem, and not with its formatting or its place in the workflow. */
  evidenceDigest: string;
  /** The digest that hypotheses of format 1 hold, which covers every word and mark of the body. */
  formerEvidenceDigest: string;
  /** Values that could not be understood. The record is still usable. */
  flags?: string[];
  /** Where its text holds secrets. Every other property here has them masked. */
  secrets?: { ranges: Range[]; lines: number[] };
  /** What to show in place of `file`, when its name holds a secret. */
  maskedFile?: string;
  /** Frontmatter keys that are not ours. */
  extra?: Record<string, unknown>;
  content: Content;
}

export type Outcome = z.infer<typeof outcomeSchema>;

export interface Evaluation {
  date: string;
  status: string;
  actor: string;
  evidence: string[];
  reason: string;
}

export interface HypothesisContent {
  cause: string;
  evidence: { id: string; reason: string }[];
  alternatives: string[];
  counterEvidence: string[];
  basis: string;
  falsifier: string;
  /** Every change of status, oldest first, whether an evaluation or an outcome made it. */
  evaluations: Evaluation[];
  outcomes: Outcome[];
}

export type Entry = z.infer<typeof entrySchema> & Stored & { type: EntryType };
export type Learning = z.infer<typeof learningSchema> & Stored<{ takeaway: string }> & { type: 'learning' };
export type Pattern = z.infer<typeof patternSchema> & Stored<{ definition: string }> & { type: 'pattern' };
export type Hypothesis = z.infer<typeof hypothesisSchema> &
  Stored<HypothesisContent> & { type: 'hypothesis'; status: string };
export type BoardRecord = Entry | Learning | Pattern | Hypothesis;

export function isEntry(record: BoardRecord): record is Entry {
  return isOneOf(ENTRY_TYPES, record.type);
}

export function isResolved(record: BoardRecord): boolean {
  return record.status === 'resolved';
}

/**
 * Resolved by a fix. An import writes the resolution `unknown` when its tracker does not say why an issue was closed.
 */
export function isFixed(entry: Entry): boolean {
  return isResolved(entry) && !isOneOf([...RESOLUTIONS, 'unknown'], entry.resolution);
}

/** The status to show. A record that states none is open, and one closed without a fix says why. */
export function describeState(record: BoardRecord): string {
  if (isEntry(record) && isResolved(record) && !isFixed(record)) return record.resolution ?? 'resolved';
  return record.status ?? 'open';
}

/** Undefined when the record has no usable date. */
export function discoveredTime(record: Entry | Learning): number | undefined {
  const { discovered = '' } = record;
  return (/^\d{4}-\d\d-\d\d$/.test(discovered) && Date.parse(discovered)) || undefined;
}

export function getTitle(record: BoardRecord): string {
  return record.type === 'pattern' ? record.label : record.title;
}

/** Every path that an entry involves, the main one first. */
export function listPaths({ affects, files }: { affects?: string; files: string[] }): string[] {
  return affects ? [affects, ...files.filter((file) => file !== affects)] : files;
}

/** The frontmatter fields that are ours. */
export function knownFields<Kind extends BoardRecord>(record: Kind): Omit<Kind, keyof Stored> {
  const { file, digest, evidenceDigest, formerEvidenceDigest, flags, secrets, maskedFile, extra, content, ...fields } =
    record;
  return fields;
}

/** The fields as they were understood, with the empty ones left out. */
export function getFrontmatter(record: BoardRecord): Record<string, unknown> {
  const present = Object.entries(knownFields(record)).filter(([, value]) => value !== undefined && value.length > 0);
  return { ...Object.fromEntries(present), ...record.extra };
}

function kind<Kind extends BoardRecord>(name: string, isKind: (record: BoardRecord) => record is Kind) {
  return { name, isKind };
}

/** The kinds of record that `Board.require` can ask for. The name goes into its error message. */
export const AN_ENTRY = kind('a bug, feature, question or observation', isEntry);
export const AN_ENTRY_OR_LEARNING = kind(
  'an entry or a learning',
  (record): record is Entry | Learning => isEntry(record) || record.type === 'learning',
);
export const A_LEARNING = kind('a learning', (record): record is Learning => record.type === 'learning');
export const A_PATTERN = kind('a pattern', (record): record is Pattern => record.type === 'pattern');
export const A_HYPOTHESIS = kind('a hypothesis', (record): record is Hypothesis => record.type === 'hypothesis');

export function byPriority(a: Entry, b: Entry): number {
  return priorityRank(a.priority) - priorityRank(b.priority);
}
