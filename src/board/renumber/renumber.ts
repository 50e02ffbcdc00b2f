import { BoardError } from '../../records/board-error.ts';
import { indexBy, unique } from '../../records/collections.ts';
import { inlineText } from '../../records/compose.ts';
import { CONFLICT_MARKER } from '../../records/frontmatter-fields.ts';
import { compareIds, typeOfId } from '../../records/ids.ts';
import { codeLines, parseBlocks } from '../../records/markdown.ts';
import { parseRecord } from '../../records/parse-record.ts';
import { type BoardRecord, frontmatterOf, titleOf } from '../../records/record.ts';
import { splice } from '../../records/text.ts';
import { setFields } from '../../records/write-frontmatter.ts';
import type { Board } from '../../store/board.ts';
import { boardFilePath, readBoardFile, repoPath } from '../../store/boards.ts';
import type { Draft } from '../../store/draft.ts';
import { claimOn, moveClaim } from '../claims.ts';
import { type Rewrite, refingerprinter } from './fingerprints.ts';
import { History } from './history.ts';
import { type Holder, holdersOf, meaningOf } from './meaning.ts';
import { ID_LISTS, type Mention, mentionsIn } from './mentions.ts';
import { isMidRebase, orUnusable, recordsAddedTwice, type Source } from './sources.ts';

/** Something that `doctor --fix` did, or leaves for a person to check. */
export interface Note {
  /** Relative to the repository. */
  file: string;
  line?: number;
  message: string;
}

export interface Repairs {
  fixed: Note[];
  check: Note[];
}

interface Renumbering extends Repairs {
  board: Board;
  history: History;
  holders: Map<string, Holder[]>;
  newIds: Map<Source, string>;
}

function fileWithId(file: string, id: string): string {
  return file.replace(/\/(?:[BFQOLPH]\d+(?=[-_. ]))?/i, (start) => (start === '/' ? `/${id}-` : `/${id}`));
}

/** Renumbering hides which record a reference meant, so it waits for files that cannot be repaired yet. */
function checkBrokenFiles({ board, holders, check }: Renumbering, split: readonly Source[]): void {
  for (const { file } of board.broken.filter(({ file }) => !split.some(({ record }) => record.file === file))) {
    const text = orUnusable(() => readBoardFile(board.ref, file)) ?? '';
    const named = [...holders.keys()].filter((id) => text.includes(id)).join(', ');
    const path = repoPath(board.ref, file);
    if (named && CONFLICT_MARKER.test(text)) {
      throw new BoardError(
        `Nothing was renumbered: ${path} names ${named} and has a merge conflict. Resolve it first.`,
      );
    }
    if (named) check.push({ file: path, message: `it names ${named}, and cannot be read as a record` });
  }
}

function rewrite(job: Renumbering, source: Source, mentions: readonly Mention[]): Source {
  const idOf = (holder: Source): string => job.newIds.get(holder) ?? holder.record.id;
  const file = job.newIds.has(source) ? fileWithId(source.record.file, idOf(source)) : source.record.file;
  const code = codeLines(parseBlocks(source.text));
  const lists = frontmatterOf(source.record);
  const additions: [field: string, id: string][] = [];
  const doubts: Note[] = [];
  let { text } = source;
  for (const mention of mentions.toReversed()) {
    const { id, field = '', line, start, end } = mention;
    const holders = job.holders.get(id) ?? [];
    const [first, ...others] = meaningOf(job.history, source, mention, holders).map(({ source }) => idOf(source));
    const isList = ID_LISTS.includes(field) && Array.isArray(lists[field]);
    // Quoted code and output stay as they were, since other tools have codes such as B008 too.
    if (!first || (others.length > 0 && !isList) || (code.has(line) && first !== id)) {
      const choices = holders.slice(1).map(({ source }) => idOf(source));
      const message = `${id} was left as it is, and may mean ${choices.join(' or ')}`;
      doubts.unshift({ file: repoPath(job.board.ref, file), line, message });
      continue;
    }
    if (first !== id) text = splice(text, start, end, first);
    for (const other of others) additions.push([field, other]);
  }
  for (const [field, id] of additions) {
    text = setFields(text, { [field]: unique([...(frontmatterOf(parseRecord(text, file))[field] as string[]), id]) });
  }
  job.check.push(...new Map(doubts.map((note) => [`${note.line} ${note.message}`, note])).values());
  return text === source.text ? source : { record: parseRecord(text, file), text };
}

/** Ignored and shared files have no history, so a claim goes by its file and an archive row by its title. */
function moveLocalState(draft: Draft, job: Renumbering, moved: readonly [BoardRecord, BoardRecord][]): void {
  const { ref } = draft.board;
  const archive = orUnusable(() => readBoardFile(ref, 'ARCHIVE.md'));
  let rows = archive;
  for (const [before, after] of moved) {
    const row = (record: BoardRecord): string => `\n- ${record.id} | ${inlineText(titleOf(record))} |`;
    rows = rows?.replace(row(before), () => row(after));
    const claim = claimOn(ref, before.id);
    const isKnown = claim?.file && draft.board.duplicates.has(before.id);
    if (isKnown && claim.file === before.file) moveClaim(draft, claim, after.id, after.file);
    if (claim?.isLive && (!isKnown || claim.file === before.file)) {
      const message = `session ${claim.session} ${isKnown ? 'claimed' : 'may have claimed'} it as ${before.id}: tell it the new id`;
      job.check.push({ file: repoPath(ref, after.file), message });
    }
  }
  if (rows && rows !== archive) draft.write(boardFilePath(ref, 'ARCHIVE.md'), rows);
}

function putInDraft(draft: Draft, job: Renumbering, rewrites: readonly Rewrite[]): void {
  const { ref } = draft.board;
  const finalText = refingerprinter(ref, rewrites);
  const moved: [BoardRecord, BoardRecord][] = [];
  for (const { before, after } of rewrites) {
    const text = finalText({ before, after });
    if (text === before.text && !before.side) continue;
    draft.replace(after.record.file, text);
    const note = (message: string): number => job.fixed.push({ file: repoPath(ref, after.record.file), message });
    if (job.newIds.has(before)) {
      note(`renumbered from ${before.record.id} to ${after.record.id}`);
      moved.push([before.record, after.record]);
      if (!before.side) draft.write(boardFilePath(ref, before.record.file), null);
    } else note(before.side ? 'conflict resolved: both sides are kept, each as a record' : 'references repaired');
  }
  moveLocalState(draft, job, moved);
}

/** Of records that share an id the oldest keeps it. The others get new ids, and their references follow them. */
export async function renumberDuplicates(draft: Draft): Promise<Repairs> {
  const { board } = draft;
  const split = await recordsAddedTwice(board);
  if (board.duplicates.size + split.length === 0) return { fixed: [], check: [] };
  if (isMidRebase(board.ref.checkout)) {
    throw new BoardError(
      'Nothing was renumbered: the rebase has commits left that may use the old id. Finish it first.',
    );
  }
  const sources: Source[] = [...board.records.map((record) => ({ record, text: board.read(record) })), ...split];
  const shared = [...indexBy(sources, ({ record }) => [record.id])].filter(([, sharing]) => sharing.length > 1);
  const ids = new Set(shared.map(([id]) => id));
  const mentions = new Map(sources.map((source) => [source, mentionsIn(source.text, ids)]));
  const files = sources.filter((source) => mentions.get(source)?.length).map(({ record }) => record.file);
  const history = await History.of(board.ref, files, ids);
  const holders = new Map(
    shared.sort(([a], [b]) => compareIds(a, b)).map(([id, all]) => [id, holdersOf(history, all)]),
  );
  const job: Renumbering = { board, history, holders, newIds: new Map(), fixed: [], check: [] };
  checkBrokenFiles(job, split);
  for (const [id, [, ...younger]] of holders) {
    for (const { source } of younger) job.newIds.set(source, await draft.newId(typeOfId(id) ?? source.record.type));
  }
  const rewrites = sources.map((before) => {
    const found = mentions.get(before) ?? [];
    return { before, after: found.length > 0 ? rewrite(job, before, found) : before };
  });
  putInDraft(draft, job, rewrites);
  return { fixed: job.fixed, check: job.check };
}
