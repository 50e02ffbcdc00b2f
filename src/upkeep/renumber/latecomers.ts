import { posix } from 'node:path';
import { indexBy, unique } from '../../common/collections.ts';
import { idInFileName, withIdInFileName } from '../../records/ids.ts';
import type { Board } from '../../store/board.ts';
import { repoPath } from '../../store/boards.ts';
import { git } from '../../store/git/run.ts';
import type { Draft } from '../../store/writing/draft.ts';
import { type BoardCommit, BoardHistory } from './board-history.ts';
import { mentionsIn } from './mentions.ts';
import { putInDraft, type Reading, type Repairs, rewrite } from './rewrite.ts';
import { readSources } from './sources.ts';

interface Renumbering {
  commit: BoardCommit;
  /** The last version that had the old id. */
  blob: string;
  oldId: string;
  newId: string;
}

/** Found by name, since records look so alike that git often pairs the wrong two as a rename. */
async function renumberingsIn(history: BoardHistory, { ref, records }: Board): Promise<Renumbering[]> {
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

/** Tells the commits whose author knew the record by its old id, and which the renumbering did not have. */
function lateness(
  history: BoardHistory,
  board: Board,
  { commit, blob, oldId }: Renumbering,
): (origin: BoardCommit) => boolean {
  const withRecord = (versions: string[]): Set<string> => history.since(history.findOrigins(`${oldId} id`, versions));
  const withRenumbered = withRecord([blob]);
  const withOthers = withRecord(board.all(oldId).flatMap(({ file }) => history.listVersions(file)));
  const after = history.since([commit]);
  return (origin) => {
    const copies = history.findCopies(origin);
    const knewOldId = copies.some(({ hash }) => withRenumbered.has(hash) && !withOthers.has(hash) && !after.has(hash));
    return knewOldId && !history.since(copies).has(commit.hash);
  };
}

/** Repairs references that a clone wrote to its own record while another clone was renumbering that record. */
export async function repairLatecomers(draft: Draft): Promise<Repairs> {
  const { board } = draft;
  const history = await BoardHistory.of(board.ref);
  const renumberings = await renumberingsIn(history, board);
  if (renumberings.length === 0) return { fixed: [], check: [] };
  const ids = new Set(renumberings.map(({ oldId }) => oldId));
  const sources = readSources(board).map((source) => ({ source, mentions: mentionsIn(source.text, ids) }));
  const versions = sources.flatMap(({ source, mentions }) =>
    mentions.length > 0 ? history.listVersions(source.record.file) : [],
  );
  await history.load(board.ref, [...versions, ...renumberings.map(({ blob }) => blob)], ids);
  const byOldId = indexBy(
    renumberings.map((renumbering) => ({ ...renumbering, isLate: lateness(history, board, renumbering) })),
    ({ oldId }) => [oldId],
  );
  const rewrites = sources.map(({ source, mentions }) => {
    const readings = mentions.flatMap((mention): Reading[] => {
      const idAt = (origin: BoardCommit): string =>
        byOldId.get(mention.id)?.find(({ isLate }) => isLate(origin))?.newId ?? mention.id;
      const meant = unique(history.findOrigins(mention.key, history.listVersions(source.record.file)).map(idAt)).sort();
      const choices = meant.filter((id) => id !== mention.id);
      return choices.length > 0 && mention.field !== 'id' ? [{ ...mention, meant, choices }] : [];
    });
    return rewrite(source, readings);
  });
  const repairs = putInDraft(draft, rewrites);
  // A doubt stays in history for good, so it is told with the repair and not on every later run.
  return repairs.fixed.length > 0 ? repairs : { fixed: [], check: [] };
}
