import * as z from 'zod';
import { ifAny, memoize } from '../common/collections.ts';
import { parseDate } from '../common/dates.ts';
import { digestText, sha256 } from '../common/digest.ts';
import { BoardError } from '../common/errors.ts';
import { leavesRepository } from '../common/paths.ts';
import { splitLines } from '../common/text.ts';
import { digestEvidence } from './evidence-digest.ts';
import { readFrontmatter } from './frontmatter/read.ts';
import { CONFLICT_MARKER, conflictAt, locateFrontmatter } from './frontmatter/spans.ts';
import { readHypothesisBody } from './hypothesis-body.ts';
import { typeOfId } from './ids.ts';
import * as kinds from './kinds.ts';
import { codeLines, parseBlocks, sectionText } from './markdown/blocks.ts';
import { type BoardRecord, listPaths } from './record.ts';
import { entrySchema, hypothesisSchema, learningSchema, patternSchema } from './schema.ts';
import { hideSecrets } from './secrets/in-records.ts';
import { maskDeep } from './secrets/mask.ts';

type Raw = Record<string, unknown>;
type Vocabulary = Record<string, readonly string[]>;

const ENTRY_VALUES: Vocabulary = { status: kinds.STATUSES, priority: kinds.PRIORITIES, needs: kinds.NEEDS };
const LEARNING_VALUES: Vocabulary = {
  status: kinds.STATUSES,
  subtype: kinds.LEARNING_SUBTYPES,
  confidence: kinds.CONFIDENCES,
  outcome_status: kinds.LEARNING_OUTCOMES,
};
const HYPOTHESIS_VALUES: Vocabulary = { status: kinds.HYPOTHESIS_STATUSES, confidence: kinds.CONFIDENCES };

/**
 * Throws a BoardError that says why when the text is not a usable record. Secrets are masked in the record and the
 * error.
 */
export function parseRecord(text: string, file: string): BoardRecord {
  try {
    // The copy takes half the memory: V8 gives it a compact shape, and its strings no longer hold the whole text.
    return JSON.parse(JSON.stringify(hideSecrets(readRecord(text, file), text)));
  } catch (error) {
    throw error instanceof BoardError ? new BoardError(maskDeep([error.message, text]).value[0]) : error;
  }
}

function readRecord(text: string, file: string): BoardRecord {
  const span = locateFrontmatter(text);
  const raw = readFrontmatter(text, span);
  refuseConflict(text);
  const type = readType(raw);
  const flags: string[] = [];
  const read = <Schema extends z.ZodObject>(schema: Schema, vocabulary: Vocabulary) =>
    readFields(raw, schema, vocabulary, flags);
  const body = text.slice(span.bodyStart);
  const complete = <Fields extends object, Own>(fields: Fields, own: Own, title: string, paths: string[] = []) =>
    Object.assign(fields, own, {
      file,
      digest: digestText(text),
      evidenceDigest: digestEvidence(title, paths, body),
      formerEvidenceDigest: sha256([title, ...paths, body].join('').replace(/\s+/g, ''), 8),
      flags: ifAny(flags),
    });

  if (type === 'pattern') {
    const fields = read(patternSchema, { status: kinds.PATTERN_STATUSES });
    return complete(fields, { type, content: { definition: sectionText(text, 'Definition') } }, fields.label);
  }
  if (type === 'hypothesis') {
    const fields = read(hypothesisSchema, HYPOTHESIS_VALUES);
    const content = readHypothesisBody(text, flags);
    return complete(fields, { type, status: fields.status ?? 'proposed', content }, fields.title);
  }
  if (type === 'learning') {
    const fields = read(learningSchema, LEARNING_VALUES);
    for (const path of fields.applies_to.filter(leavesRepository)) {
      flags.push(`applies_to ${JSON.stringify(path)} is outside the repository and matches nothing`);
    }
    const content = { takeaway: sectionText(text, 'Takeaway') || fields.title };
    return complete(fields, { type, content }, fields.title);
  }
  if (Array.isArray(raw.affects)) {
    raw.files = [raw.affects.slice(1), raw.files ?? []].flat();
    raw.affects = raw.affects[0];
  }
  const fields = read(entrySchema, ENTRY_VALUES);
  if (!fields.discovered) flags.push('"discovered" is missing, so it counts as not recent');
  return complete(fields, { type, content: undefined }, fields.title, listPaths(fields));
}

function refuseConflict(text: string): void {
  if (!CONFLICT_MARKER.test(text)) return;
  const code = codeLines(parseBlocks(text));
  const line = splitLines(text).findIndex((content, index) => /^<{7}(?: |$)/.test(content) && !code.has(index + 1));
  if (line >= 0) throw conflictAt(line + 1);
}

/** The id's letter gives the kind. Among entries `type` wins, since people reclassify one and keep its id. */
function readType(raw: Raw): kinds.RecordType {
  if (!raw.id) throw new BoardError('"id" is missing');
  const byId = typeOfId(String(raw.id).trim());
  if (!byId) throw new BoardError(`its id ${JSON.stringify(raw.id)} is not a letter and a number, such as B001`);
  const stated = String(raw.type || byId).toLowerCase();
  if (stated === byId) return byId;
  if (kinds.isOneOf(kinds.ENTRY_TYPES, stated) && kinds.isOneOf(kinds.ENTRY_TYPES, byId)) return stated;
  throw new BoardError(`its type is ${JSON.stringify(raw.type)}, but the id ${raw.id} belongs to type ${byId}`);
}

const compile = memoize((schema: z.ZodObject) => z.compile(schema));

function readFields<Schema extends z.ZodObject>(
  raw: Raw,
  schema: Schema,
  vocabulary: Vocabulary,
  flags: string[],
): z.infer<Schema> & { extra?: Raw } {
  const { data, error } = (compile(schema) as Schema).safeParse(raw);
  if (error)
    throw new BoardError(error.issues.map((issue) => `"${String(issue.path[0])}" ${issue.message}`).join('; '));
  for (const [key, allowed] of Object.entries(vocabulary)) {
    if (data[key] !== undefined && !kinds.isOneOf(allowed, data[key])) {
      flags.push(`${key} ${JSON.stringify(raw[key])} is not one of ${allowed.join(', ')}`);
    }
  }
  for (const key of ['discovered', 'resolved']) {
    if (typeof data[key] === 'string' && !parseDate(data[key])) {
      flags.push(`${key} ${JSON.stringify(raw[key])} is not a YYYY-MM-DD date, so it counts as not recent`);
    }
  }
  const extra = Object.entries(raw).filter(([key]) => !Object.hasOwn(schema.shape, key));
  return extra.length > 0 ? Object.assign(data, { extra: Object.fromEntries(extra) }) : data;
}
