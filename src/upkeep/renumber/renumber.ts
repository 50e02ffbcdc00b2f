import { indexBy } from '../../common/collections.ts';
import { BoardError, orUnusable } from '../../common/errors.ts';
import { claimOn, moveClaim } from '../../entries/claims.ts';
import { CONFLICT_MARKER } from '../../records/frontmatter/spans.ts';
import { compareIds, typeOfId } from '../../records/ids.ts';
import { inlineText } from '../../records/markdown/compose.ts';
import { type BoardRecord, getTitle } from '../../records/record.ts';
import type { Board } from '../../store/board.ts';
import { boardFilePath, readBoardFile, repoPath } from '../../store/boards.ts';
import type { Draft } from '../../store/writing/draft.ts';
import { BoardHistory } from './board-history.ts';
import { listVersions, type Namesake, orderByAge, traceMeaning } from './meaning.ts';
import { mentionsIn } from './mentions.ts';
import { type Note, putInDraft, type Repairs, rewrite } from './rewrite.ts';
import { isMidRebase, type Rewrite, readSources, recordsAddedTwice, type Source } from './sources.ts';

/** Renumbering hides which record a reference meant, so it waits for files that cannot be repaired yet. */
function checkBrokenFiles(board: Board, ids: ReadonlySet<string>, split: readonly Source[]): Note[] {
  const check: Note[] = [];
  for (const { file } of board.broken.filter(({ file }) => !split.some(({ record }) => record.file === file))) {
    const text = orUnusable(() => readBoardFile(board.ref, file)) ?? '';
    const named = [...ids].filter((id) => text.includes(id)).join(', ');
    const path = repoPath(board.ref, file);
    if (named && CONFLICT_MARKER.test(text)) {
      throw new BoardError(
        `Nothing was renumbered: ${path} names ${named} and has a merge conflict. Resolve it first.`,
      );
    }
    if (named) check.push({ file: path, message: `it names ${named}, and cannot be read as a record` });
  }
  return check;
}

/** Ignored and shared files have no history, so a claim goes by its file and an archive row by its title. */
function moveLocalState(draft: Draft, rewrites: readonly Rewrite[]): Note[] {
  const check: Note[] = [];
  const { ref } = draft.board;
  const archive = orUnusable(() => readBoardFile(ref, 'ARCHIVE.md'));
  let rows = archive;
  for (const {
    before: { record: before },
    after: { record: after },
  } of rewrites) {
    if (before.id === after.id) continue;
    const row = (record: BoardRecord): string => `\n- ${record.id} | ${inlineText(getTitle(record))} |`;
    rows = rows?.replace(row(before), () => row(after));
    const claim = claimOn(ref, before.id);
    const isKnown = claim?.file && draft.board.duplicates.has(before.id);
    if (isKnown && claim.file === before.file) moveClaim(draft, claim, after.id, after.file);
    if (claim?.isLive && (!isKnown || claim.file === before.file)) {
      const message = `session ${claim.session} ${isKnown ? 'claimed' : 'may have claimed'} it as ${before.id}: tell it the new id`;
      check.push({ file: repoPath(ref, after.file), message });
    }
  }
  if (rows && rows !== archive) draft.write(boardFilePath(ref, 'ARCHIVE.md'), rows);
  return check;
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
  const sources = [...readSources(board), ...split];
  const shared = [...indexBy(sources, ({ record }) => [record.id])].filter(([, sharing]) => sharing.length > 1);
  const ids = new Set(shared.map(([id]) => id));
  const unreadable = checkBrokenFiles(board, ids, split);
  const mentions = new Map(sources.map((source) => [source, mentionsIn(source.text, ids)]));
  const history = await BoardHistory.of(board.ref);
  await history.load(
    board.ref,
    sources.flatMap((source) => (mentions.get(source)?.length ? listVersions(history, source) : [])),
    ids,
  );
  const holders = new Map(
    shared.sort(([a], [b]) => compareIds(a, b)).map(([id, all]) => [id, orderByAge(history, all)]),
  );
  const newIds = new Map<Source, string>();
  for (const [id, [, ...younger]] of holders) {
    for (const { source } of younger) newIds.set(source, await draft.newId(typeOfId(id) ?? source.record.type));
  }
  const getFinalId = ({ source }: Namesake): string => newIds.get(source) ?? source.record.id;
  const rewrites = sources.map((source) => {
    const readings = (mentions.get(source) ?? []).map((mention) => {
      const sharing = holders.get(mention.id) ?? [];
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
