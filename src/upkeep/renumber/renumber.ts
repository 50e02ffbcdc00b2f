import { indexBy } from '../../common/collections.ts';
import { fingerprint } from '../../common/digest.ts';
import { BoardError, orUnusable } from '../../common/errors.ts';
import { claimOn, moveClaim } from '../../entries/claims.ts';
import { CONFLICT_MARKER } from '../../records/frontmatter/spans.ts';
import { compareIds, typeOfId } from '../../records/ids.ts';
import { inlineText } from '../../records/markdown/compose.ts';
import { type BoardRecord, getTitle } from '../../records/record.ts';
import type { Board } from '../../store/board.ts';
import { boardFilePath, isInWorkTree, readBoardFile, repoPath } from '../../store/boards.ts';
import type { Draft } from '../../store/writing/draft.ts';
import { BoardHistory } from './board-history.ts';
import { type Namesake, orderByAge, traceMeaning } from './meaning.ts';
import { type Note, putInDraft, type Repairs, rewrite } from './rewrite.ts';
import { isMidRebase, type Rewrite, readSources, type Source, splitConflictedRecords } from './sources.ts';

/**
 * Lists the unreadable files that name a shared id. Throws if one has a merge conflict, because its references cannot
 * be repaired now, and after renumbering nothing would show which record they meant.
 */
function checkBrokenFiles(board: Board, ids: ReadonlySet<string>, split: readonly Source[]): Note[] {
  const check: Note[] = [];
  for (const { file } of board.broken.filter(({ file }) => !split.some(({ record }) => record.file === file))) {
    const text = orUnusable(() => readBoardFile(board.ref, file)) ?? '';
    const named = [...ids].filter((id) => text.includes(id)).join(', ');
    if (!named) continue;
    if (CONFLICT_MARKER.test(text)) {
      const cause = `${repoPath(board.ref, file)} names ${named} and has a merge conflict`;
      throw new BoardError(`Nothing was renumbered: ${cause}. Resolve it first.`);
    }
    check.push({ file, message: `it names ${named}, and cannot be read as a record` });
  }
  return check;
}

/**
 * Moves each renumbered record's claim and archive row. Git has no history of those, so a claim is matched by its file
 * and a row by its title.
 */
function moveLocalState(draft: Draft, rewrites: readonly Rewrite[]): Note[] {
  const check: Note[] = [];
  const { ref } = draft.board;
  const archive = orUnusable(() => readBoardFile(ref, 'ARCHIVE.md'));
  let rows = archive;
  for (const rewritten of rewrites) {
    const [before, after] = [rewritten.before.record, rewritten.after.record];
    if (before.id === after.id) continue;
    const row = (record: BoardRecord): string => `\n- ${record.id} | ${inlineText(getTitle(record))} |`;
    rows = rows?.replace(row(before), () => row(after));
    const claim = claimOn(ref, before.id);
    if (!claim) continue;
    const knowsFile = Boolean(claim.file) && draft.board.duplicates.has(before.id);
    if (knowsFile && claim.file !== before.file) continue;
    if (knowsFile) moveClaim(draft, claim, after.id, after.file);
    if (claim.isLive) {
      const message = `session ${claim.session} ${knowsFile ? 'claimed' : 'may have claimed'} it as ${before.id}: tell it the new id`;
      check.push({ file: after.file, message });
    }
  }
  if (rows && rows !== archive) draft.write(boardFilePath(ref, 'ARCHIVE.md'), rows);
  return check;
}

/** Of records that share an id the oldest keeps it. The others get new ids, and their references follow them. */
export async function renumberDuplicates(draft: Draft): Promise<Repairs> {
  const { board } = draft;
  const split = await splitConflictedRecords(board);
  if (board.duplicates.size + split.length === 0) return { fixed: [], check: [] };
  if (isInWorkTree(board.ref) && isMidRebase(board.ref.checkout)) {
    throw new BoardError(
      'Nothing was renumbered: the rebase has commits left that may use the old id. Finish it first.',
    );
  }
  const sources = [...readSources(board), ...split];
  const shared = [...indexBy(sources, ({ record }) => [record.id])].filter(([, sharing]) => sharing.length > 1);
  const ids = new Set(shared.map(([id]) => id));
  const unreadable = checkBrokenFiles(board, ids, split);
  const history = await BoardHistory.of(board.ref);
  const mentions = await history.readMentions(board.ref, sources, ids);
  const namesakes = new Map(
    shared.sort(([a], [b]) => compareIds(a, b)).map(([id, all]) => [id, orderByAge(history, all)]),
  );
  const newIds = new Map<Source, string>();
  for (const [id, [, ...younger]] of namesakes) {
    for (const [rank, { source }] of younger.entries()) {
      const repair = fingerprint([source.record.file, rank]);
      newIds.set(source, await draft.newId(typeOfId(id) ?? source.record.type, repair));
    }
  }
  const getFinalId = ({ source }: Namesake): string => newIds.get(source) ?? source.record.id;
  const rewrites = mentions.map(([source, found]) => {
    const readings = found.map((mention) => {
      const sharing = namesakes.get(mention.id) ?? [];
      return {
        ...mention,
        meant: traceMeaning(history, source, mention, sharing).map(getFinalId),
        choices: sharing.slice(1).map(getFinalId),
      };
    });
    return rewrite(source, readings, newIds.get(source));
  });
  const { fixed, check } = putInDraft(draft, rewrites);
  return { fixed, check: [...unreadable, ...check, ...moveLocalState(draft, rewrites)] };
}
