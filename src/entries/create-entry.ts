import { ifAny } from '../common/collections.ts';
import { today } from '../common/dates.ts';
import { UsageError } from '../common/errors.ts';
import { resolveLabels } from '../knowledge/patterns/identity.ts';
import { newRecord } from '../records/frontmatter/write.ts';
import { listIds } from '../records/ids.ts';
import { type EntryType, isBreakage, isWork } from '../records/kinds.ts';
import { authoredBody, contained, section, textBullets } from '../records/markdown/compose.ts';
import { isFixed, isResolved, listPaths } from '../records/record.ts';
import type { Board } from '../store/board.ts';
import { repoPath } from '../store/boards.ts';
import type { Draft } from '../store/writing/draft.ts';
import { refuseCycle } from '../workspace/blocker-cycles.ts';
import { addEntry, pathFields } from './add-entry.ts';
import { sameThings } from './likeness.ts';
import { keepCreatedRecord } from './uncommitted-notes.ts';

interface SharedRequest {
  title: string;
  discovered?: string;
  status?: string;
  source?: string;
  parent?: string;
  pattern?: string[];
  pattern_ids?: string[];
  body?: string;
}

interface EntryRequest extends SharedRequest {
  type: EntryType;
  priority?: string;
  affects?: string;
  files?: string[];
  commits?: string[];
  needs?: string;
  blocked_by?: string[];
  recurrence_of?: string[];
  done_when?: string[];
}

interface LearningRequest extends SharedRequest {
  subtype: string;
  confidence: string;
  recurrence: number;
  derived_from: string[];
  takeaway?: string;
  sources?: string[];
  applies_to?: string[];
  pattern_tag?: string;
}

type CreatedRecord = {
  id: string;
  type: string;
  title: string;
  file: string;
  status: string;
  recurrence_of?: string[];
  warnings?: string[];
};

export function referenceWarnings(board: Board, references: Record<string, string | string[] | undefined>): string[] {
  return Object.entries(references).flatMap(([field, ids]) =>
    [ids ?? []]
      .flat()
      .filter((id) => id && !board.find(id))
      .map((id) => `${field} names ${id}, which does not exist.`),
  );
}

export function labelWarnings(unresolved: readonly string[]): string[] {
  return unresolved.map(
    (label) =>
      `No pattern has the label ${JSON.stringify(label)}. It is kept as a label; board_patterns can register and assign it.`,
  );
}

/** A body that opens without a heading gets one, so that it does not read as part of the section before it. */
function writeDetails(body: string | undefined, followsSection: boolean): string | undefined {
  const text = body && authoredBody(body);
  return text && followsSection && !/^##? /.test(text) ? section('Details', text) : text;
}

export async function createEntry(draft: Draft, request: EntryRequest): Promise<CreatedRecord> {
  const { board } = draft;
  const { type, title, done_when, body, affects, files = [], ...fields } = request;
  const paths = pathFields([affects, ...files]);
  if (isWork(type) && !(fields.priority && paths.affects))
    throw new UsageError(`A ${type} needs priority (P0 to P3) and affects (its main path).`);
  const { ids, unresolved } = resolveLabels(board, request);
  const same = sameThings(board, { type, title, affects: paths.affects });
  const recurrence_of = fields.recurrence_of ?? listIds(same.filter(isBreakage).filter(isFixed).slice(-1));
  const { id, file, status } = await addEntry(draft, {
    type,
    title,
    doneWhen: done_when,
    fields: { ...fields, ...paths, pattern_ids: ids, recurrence_of },
    blocks: [writeDetails(body, type !== 'observation' || done_when !== undefined)],
  });
  refuseCycle(board, id, fields.blocked_by);
  keepCreatedRecord(draft, id, {
    type,
    title,
    files: listPaths(paths),
    evidence: [body, ...(done_when ?? [])].filter(Boolean).join('\n'),
    patterns: fields.pattern ?? [],
    priority: fields.priority,
  });
  const open = same.find((entry) => !isResolved(entry));
  const warnings = [
    ...labelWarnings(unresolved),
    ...referenceWarnings(board, { parent: fields.parent, blocked_by: fields.blocked_by, recurrence_of }),
    ...(open ? [`${open.id} is open with the same title and path.`] : []),
  ];
  return {
    id,
    type,
    title,
    file: repoPath(board.ref, file),
    status: status ?? '(none)',
    recurrence_of: ifAny(recurrence_of),
    warnings: ifAny(warnings),
  };
}

export async function createLearning(
  draft: Draft,
  request: LearningRequest & { context?: string },
): Promise<CreatedRecord> {
  const { board } = draft;
  const { title, subtype, takeaway, sources, body, context, discovered = today(), ...fields } = request;
  const { ids, unresolved } = resolveLabels(board, request);
  const id = await draft.newId('learning');
  const text = newRecord({ id, type: 'learning', subtype, title, discovered, ...fields, pattern_ids: ids }, [
    section('Takeaway', contained(takeaway ?? body ?? title)),
    section('Sources', textBullets(sources ?? fields.derived_from)),
    section('When this applies', context && contained(context)),
    takeaway && writeDetails(body, true),
  ]);
  const file = repoPath(board.ref, draft.create('learning', id, title, text));
  keepCreatedRecord(draft, id, {
    type: 'observation',
    title,
    files: fields.applies_to ?? [],
    evidence: [takeaway, context, body].filter(Boolean).join('\n'),
    patterns: fields.pattern ?? [],
  });
  const warnings = [...labelWarnings(unresolved), ...referenceWarnings(board, { parent: fields.parent })];
  return { id, type: 'learning', title, file, status: fields.status ?? '(none)', warnings: ifAny(warnings) };
}
