import { basename } from 'node:path';
import type { Heading } from 'mdast';
import { ifAny, unique } from '../common/collections.ts';
import { timestamp, today } from '../common/dates.ts';
import { BoardError, ClaimedError, UsageError } from '../common/errors.ts';
import { normalizeLabel, slugify } from '../common/text.ts';
import { resolveLabels } from '../knowledge/patterns/identity.ts';
import { changedFields, type Fields, setFields } from '../records/frontmatter/write.ts';
import { PLACEHOLDER_CRITERION } from '../records/kinds.ts';
import { bullets, contained, heading, inlineText } from '../records/markdown/compose.ts';
import { setCriteria } from '../records/markdown/criteria.ts';
import { appendBlock, appendToSection } from '../records/markdown/edit-body.ts';
import { AN_ENTRY_OR_LEARNING, type Entry, isEntry, isResolved, type Learning } from '../records/record.ts';
import type { Board } from '../store/board.ts';
import { repoPath } from '../store/boards.ts';
import type { Draft } from '../store/writing/draft.ts';
import { refuseCycle } from '../workspace/blocker-cycles.ts';
import { claimOn, freeEntry } from './claims.ts';
import { labelWarnings, referenceWarnings } from './create-entry.ts';
import { markProgress, reopeningChanges } from './progress-elsewhere.ts';
import { openBlockers } from './readiness.ts';

interface UpdateRequest {
  entry_id: string;
  session_id?: string;
  force?: boolean;
  title?: string;
  status?: string;
  resolution?: string;
  needs?: string;
  priority?: string;
  affects?: string;
  files?: string[];
  commits?: string[];
  not_fixed_by?: string[];
  done_when?: string[];
  applies_to?: string[];
  blocked_by?: string[];
  recurrence_of?: string[];
  parent?: string;
  pattern?: string[];
  pattern_ids?: string[];
  comment?: { author: string; text: string };
  append_section?: { heading: string; body?: string };
}

type UpdatedRecord = { id: string; project: string; file: string; changes: string[]; warnings?: string[] };

const ENTRY_ONLY = [
  'resolution',
  'needs',
  'priority',
  'affects',
  'files',
  'commits',
  'blocked_by',
  'recurrence_of',
  'done_when',
];

export function addComment(text: string, author: string, comment: string): string {
  const lead = `**${inlineText(author)}** ${timestamp()}:`;
  // A fence opens only at the start of a line.
  const gap = /^\s*(?:```|~~~)/.test(comment) ? '\n' : ' ';
  return appendToSection(text, 'Comments', bullets([contained(lead + gap + comment.trim())]));
}

function addSection(text: string, typed: string, body: string | undefined): string {
  const [, marks = '##', title = ''] = /^(?:(#{1,6}) +)?(.*)$/.exec(typed) ?? [];
  if (body && marks === '##') return appendToSection(text, title, contained(body));
  const headingLine = heading(title, marks.length as Heading['depth']);
  return appendBlock(text, body ? `${headingLine}\n\n${contained(body)}` : headingLine);
}

/** Only an observation may be without criteria. */
function replaceCriteria(text: string, { type }: Entry | Learning, criteria: readonly string[]): string {
  return setCriteria(text, criteria.length === 0 && type !== 'observation' ? [PLACEHOLDER_CRITERION] : criteria);
}

function statusFields(record: Entry | Learning, { status, resolution }: UpdateRequest): Fields {
  if (resolution && (status ?? record.status) !== 'resolved')
    throw new UsageError('resolution goes only with the status resolved.');
  if (!status || status === record.status) return {};
  if (!isResolved(record)) return status === 'resolved' ? { resolved: today() } : {};
  if (status !== 'open') throw new BoardError(`${record.id} is resolved and can only go back to open.`);
  return { resolved: undefined, resolution: undefined };
}

/** New labels replace the ids that the old labels gave. Ids that someone assigned stay. */
function patternFields(board: Board, record: Entry | Learning, request: UpdateRequest, warnings: string[]): Fields {
  if (!request.pattern && !request.pattern_ids) return {};
  const { ids, unresolved } = resolveLabels(board, request);
  const ofOldLabels = resolveLabels(board, { pattern: record.pattern }).ids;
  const assigned = request.pattern_ids ? [] : record.pattern_ids.filter((id) => !ofOldLabels.includes(id));
  warnings.push(...labelWarnings(unresolved));
  return { pattern_ids: unique([...assigned, ...ids]) };
}

function pathChanges(record: Entry | Learning, { affects, files }: UpdateRequest): Fields {
  if (!isEntry(record)) return {};
  if (!affects) return !record.affects && files?.[0] ? { affects: files[0] } : {};
  return files ? {} : { files: unique(record.files.map((file) => (file === record.affects ? affects : file))) };
}

/**
 * Refuses to change an entry that another session has claimed. Without `session_id`, a claim counts as the caller's if
 * it was taken in this worktree or through this connection.
 */
function refuseIfClaimed(board: Board, id: string, request: UpdateRequest, ownSessions: ReadonlySet<string>): void {
  const claim = claimOn(board.ref, id);
  if (!claim?.isLive || request.force) return;
  const isOwn = request.session_id
    ? claim.session === request.session_id
    : claim.root === board.ref.checkout.root || ownSessions.has(claim.session);
  if (isOwn) return;
  throw new ClaimedError(
    `${id} is claimed by session ${claim.session} until ${timestamp(claim.expiresAt)}. Leave its status to that session. If the claim is yours, pass session_id; to override it, pass force.`,
  );
}

/** False when the file's name shares no word with the title: someone chose that name, so a new title keeps it. */
function isNamedAfterTitle({ file, title }: Entry | Learning): boolean {
  const words = normalizeLabel(basename(file, '.md')).split('-').slice(1);
  return slugify(title)
    .split('-')
    .some((word) => words.includes(word));
}

function unblockDependants(draft: Draft, id: string): string[] {
  const { board } = draft;
  const freed = board.entries.filter(
    (entry) =>
      entry.status === 'blocked' &&
      entry.id !== id &&
      entry.blocked_by.includes(id) &&
      openBlockers(board, entry).every((blocker) => blocker === id),
  );
  for (const entry of freed) draft.editFile(entry, (text) => setFields(text, { status: 'open' }));
  return freed.map((entry) => `unblocked ${entry.id}`);
}

export function updateEntry(
  draft: Draft,
  request: UpdateRequest,
  ownSessions: ReadonlySet<string> = new Set(),
): UpdatedRecord {
  const { board } = draft;
  const { entry_id, session_id, force, comment, append_section, ...given } = request;
  const record = board.require(entry_id, AN_ENTRY_OR_LEARNING);
  const { id } = record;
  const unusable = Object.keys(given).find((key) =>
    isEntry(record) ? key === 'applies_to' : ENTRY_ONLY.includes(key),
  );
  if (unusable) throw new UsageError(`${id} is of type ${record.type}, which has no ${unusable}.`);
  if (Object.keys(given).length === 0 && !comment && !append_section)
    throw new UsageError(`Say what to change in ${id}, such as its status or priority, or add a comment.`);
  const { done_when, ...givenFields } = given;
  const { parent, blocked_by, recurrence_of } = given;
  if ([parent, blocked_by, recurrence_of].flat().includes(id)) throw new BoardError(`${id} cannot link to itself.`);

  refuseCycle(board, id, blocked_by);
  const warnings = referenceWarnings(board, { parent, blocked_by, recurrence_of });
  const fields = changedFields(record, {
    ...givenFields,
    ...(parent === '' && { parent: undefined }),
    ...statusFields(record, request),
    ...patternFields(board, record, request, warnings),
    ...pathChanges(record, request),
  });
  const movesOn = 'status' in fields || 'needs' in fields;
  if (movesOn) refuseIfClaimed(board, id, request, ownSessions);
  let hasNewCriteria = false;
  draft.edit(record, (text) => {
    const withFields = setFields(text, fields);
    let edited = done_when ? replaceCriteria(withFields, record, done_when) : withFields;
    hasNewCriteria = edited !== withFields;
    if (append_section) edited = addSection(edited, append_section.heading, append_section.body);
    return comment ? addComment(edited, comment.author, comment.text) : edited;
  });
  const file =
    given.title && (record.maskedFile || ('title' in fields && isNamedAfterTitle(record)))
      ? draft.rename(record, given.title)
      : record.file;
  const releases = fields.status === 'resolved' && claimOn(board.ref, id) !== undefined;
  if (releases) freeEntry(draft, id);
  if (board.ref.checkout.git && (fields.status === 'resolved' || 'needs' in fields)) {
    const { path, text } = markProgress(board.ref, id);
    draft.writeAfterwards(path, text);
  }
  if (isResolved(record) && fields.status === 'open')
    for (const { path, text } of reopeningChanges(board.ref, id)) draft.write(path, text);
  const changes = [
    ...Object.entries(fields).map(
      ([key, value]) => `${key}=${Array.isArray(value) ? `[${value.join(', ')}]` : (value ?? '')}`,
    ),
    ...(hasNewCriteria ? ['set the criteria'] : []),
    ...(append_section ? [`appended section ${append_section.heading}`] : []),
    ...(comment ? [`comment by ${comment.author}`] : []),
    ...(releases ? ['released its claim'] : []),
    ...(fields.status === 'resolved' ? unblockDependants(draft, id) : []),
  ];
  return { id, project: board.project, file: repoPath(board.ref, file), changes, warnings: ifAny(warnings) };
}
