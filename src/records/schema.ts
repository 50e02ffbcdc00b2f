import * as z from 'zod';
import { parseDate } from '../common/dates.ts';
import { normalizePath } from '../common/paths.ts';
import { oneLine } from '../common/text.ts';
import { normalizeId } from './ids.ts';
import { DISPOSITIONS, FIX_RESULTS } from './kinds.ts';

const isBlank = (value: string): boolean => /^(?:|~|null|Null|NULL)$/.test(value);
const ONE_VALUE = 'must be one value, not a list or a map';

const requiredText = z
  .string({ error: (issue) => (issue.input === undefined ? 'is missing' : ONE_VALUE) })
  .transform(oneLine)
  .refine(Boolean, 'is empty');

function scalar(normalize: (value: string) => string = String) {
  return z
    .string(ONE_VALUE)
    .transform((value) => (isBlank(value.trim()) ? undefined : normalize(oneLine(value))))
    .optional();
}

/** A bare value is a list too; commas separate its items. */
function list(normalize: (value: string) => string = String, isItem = (item: string): boolean => !isBlank(item)) {
  const split = (value: string): string[] => (isBlank(value.trim()) ? [] : value.split(','));
  return z
    .union([z.array(z.string()), z.string().transform(split)], 'must be a list of plain values')
    .transform((items) => [...new Set(items.map(oneLine).filter(isItem).map(normalize))])
    .default(() => []);
}

/** Unlike other lists this keeps "null", which is a valid pattern label. */
const labels = list(String, Boolean);
const keyword = scalar((value) => value.toLowerCase().replace(/[ -]/g, '_'));
const date = scalar((value) => parseDate(value) ?? value);
const ids = list(normalizeId);
const id = requiredText.transform(normalizeId);

const sharedByEntriesAndLearnings = {
  id,
  type: keyword,
  title: requiredText,
  discovered: date,
  status: keyword,
  resolved: date,
  source: scalar(),
  parent: scalar(normalizeId),
  pattern: labels,
  pattern_ids: ids,
  imported_from: scalar(),
};

export const entrySchema = z.object({
  ...sharedByEntriesAndLearnings,
  priority: scalar((value) => value.toUpperCase()),
  needs: scalar((value) => value.toLowerCase().replace(/^done$/, 'resolved')),
  resolution: keyword,
  affects: scalar(normalizePath),
  files: list(normalizePath),
  commits: list((hash) => hash.toLowerCase()),
  not_fixed_by: list((hash) => hash.toLowerCase()),
  tags: list(),
  recurrence_of: ids,
  blocked_by: ids,
  superseded_by: ids,
  merged_into: ids,
  contradicts: ids,
  related: ids,
  discovered_at: scalar(),
  promoted_from: list(),
});

export const learningSchema = z.object({
  ...sharedByEntriesAndLearnings,
  subtype: keyword,
  confidence: keyword,
  confidence_basis: scalar(),
  recurrence: scalar(),
  derived_from: ids,
  applies_to: list(normalizePath),
  pattern_tag: scalar(),
  outcome_status: keyword,
  outcome_refs: ids,
  takeaway_digest: scalar(),
});

export const patternSchema = z.object({
  id,
  type: keyword,
  status: keyword,
  label: requiredText,
  aliases: labels,
  merged_into: scalar(normalizeId),
  created: date,
});

export const hypothesisSchema = z.object({
  id,
  type: keyword,
  status: keyword,
  title: requiredText,
  claim_key: requiredText,
  claim_fingerprint: scalar(),
  cluster_fingerprint: scalar(),
  graph_source_fingerprint: scalar(),
  pattern: labels,
  pattern_ids: ids,
  confidence: keyword,
  derived_from: ids,
  commits: list(),
  reviewed: ids,
  evidence_digests: list(),
  affected_domains: list(),
  supersedes: ids,
  split_claim_keys: list(),
  merged_into: scalar(normalizeId),
  created: date,
  last_evaluated: date,
  revision: scalar(),
});

export const outcomeSchema = z.object({
  event_id: z.string(),
  entry_id: z.string(),
  hypothesis_id: z.string(),
  fix_result: z.enum(FIX_RESULTS),
  hypothesis_disposition: z.enum(DISPOSITIONS),
  fix_summary: z.string(),
  evidence_ids: z.array(z.string()),
  observed_until: z.string(),
  actor: z.string(),
  context_used: z.boolean(),
  context_reference: z
    .object({
      context_fingerprint: z.string(),
      source_fingerprint: z.string(),
      source_state: z.enum(['current', 'stale']),
      verified: z.boolean(),
    })
    .nullish(),
});

export const FIELD_NAMES = new Set(
  [entrySchema, learningSchema, patternSchema, hypothesisSchema].flatMap((schema) => Object.keys(schema.shape)),
);
