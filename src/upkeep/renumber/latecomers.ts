import { posix } from 'node:path';
import { indexBy, unique } from '../../common/collections.ts';
import { idInFileName, withIdInFileName } from '../../records/ids.ts';
import type { Board } from '../../store/board.ts';
import { repoPath } from '../../store/boards.ts';
import { git } from '../../store/git/run.ts';
import type { Draft } from '../../store/writing/draft.ts';
import { type BoardCommit, BoardHistory } from './board-history.ts';
import { putInDraft, type Reading, type Repairs, rewrite } from './rewrite.ts';
import { readSources } from './sources.ts';

interface Renumbering {
  commit: BoardCommit;
  /** The last version that had the old id. */
  blob: string;
  oldId: string;
  newId: string;
}

/**
 * Finds past renumberings: commits that replaced a file with one whose name differs only in the id. Git's rename
 * detection is not used, because records look so alike that it often pairs the wrong two.
 */
async function findRenumberings(history: BoardHistory, { ref, records }: Board): Promise<Renumbering[]> {
  const current = new Set(records.map(({ file }) => posix.join(ref.checkout.git?.prefix ?? '', repoPath(ref, file))));
  const idAt = (path: string): string => idInFileName(posix.basename(path)) ?? '';
  const withoutId = (path: string): string => withIdInFileName(path, '');
  const gone = indexBy(history.arrivals.keys(), (path) => (current.has(path) || !idAt(path) ? [] : [withoutId(path)]));
  const found: Renumbering[] = [];
  for (const to of current) {
    for (const from of gone.get(withoutId(to)) ?? []) {
      for (const commit of idAt(to) === idAt(from) ? [] : (history.arrivals.get(to) ?? [])) {
        const input = ['', '^1', '^2'].map((parent) => `${commit.hash}${parent}:${from}\n`).join('');
        const answers = await git(ref.checkout, ['cat-file', '--batch-check'], { input });
        const [kept, first, second] = answers.split('\n').map((line) => /^(\w+) blob /.exec(line)?.[1]);
        const blob = first ?? second;
        if (blob && !kept) found.push({ commit, blob, oldId: idAt(from), newId: idAt(to) });
      }
    }
  }
  return found;
}

/**
 * Returns a test for late commits: the author still knew the renumbered record by its old id, and the commit was not
 * yet there to be repaired when the renumbering was made.
 */
function createLateTest(
  history: BoardHistory,
  board: Board,
  renumbering: Renumbering,
): (origin: BoardCommit) => boolean {
  const { commit, blob, oldId } = renumbering;
  const withRecord = (versions: string[]): Set<string> =>
    history.findDescendants(history.findOrigins(`${oldId} id`, versions));
  const withRenumbered = withRecord([blob]);
  const withOthers = withRecord(board.all(oldId).flatMap((record) => history.listVersions({ record })));
  const after = history.findDescendants([commit]);
  return (origin) => {
    const copies = history.findCopies(origin);
    const knewOldId = copies.some(({ hash }) => withRenumbered.has(hash) && !withOthers.has(hash) && !after.has(hash));
    const wasRepaired = history.findDescendants(copies).has(commit.hash);
    return knewOldId && !wasRepaired;
  };
}

/** Repairs references that a clone wrote to its own record while another clone was renumbering that record. */
export async function repairLatecomers(draft: Draft): Promise<Repairs> {
  const { board } = draft;
  const history = await BoardHistory.of(board.ref);
  const renumberings = await findRenumberings(history, board);
  if (renumberings.length === 0) return { fixed: [], check: [] };
  const ids = new Set(renumberings.map(({ oldId }) => oldId));
  const old = renumberings.map(({ blob }) => blob);
  const found = await history.readMentions(board.ref, readSources(board), ids, old);
  const byOldId = indexBy(
    renumberings.map((renumbering) => ({ ...renumbering, isLate: createLateTest(history, board, renumbering) })),
    ({ oldId }) => [oldId],
  );
  const rewrites = found.map(([source, mentions]) => {
    const readings = mentions.flatMap((mention): Reading[] => {
      const idAt = (origin: BoardCommit): string =>
        byOldId.get(mention.id)?.find(({ isLate }) => isLate(origin))?.newId ?? mention.id;
      const meant = unique(history.findOrigins(mention.key, history.listVersions(source)).map(idAt)).sort();
      const choices = meant.filter((id) => id !== mention.id);
      return choices.length > 0 && mention.field !== 'id' ? [{ ...mention, meant, choices }] : [];
    });
    return rewrite(source, readings);
  });
  const repairs = putInDraft(draft, rewrites);
  // Report doubts only along with a repair. They come from history, so otherwise every later run would repeat them.
  return repairs.fixed.length > 0 ? repairs : { fixed: [], check: [] };
}
