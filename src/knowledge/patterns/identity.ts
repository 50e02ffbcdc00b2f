import { indexBy, memoize, unique } from '../../common/collections.ts';
import { BoardError } from '../../common/errors.ts';
import { normalizeLabel } from '../../common/text.ts';
import { A_PATTERN, type Entry, type Learning, type Pattern } from '../../records/record.ts';
import type { Board } from '../../store/board.ts';

/** What makes entries the same kind of trouble: an active pattern's id, or `legacy:<label>` while no pattern owns it. */
export type Identity = string;

interface Labelled {
  pattern: readonly string[];
  pattern_ids: readonly string[];
}

const UNREGISTERED = 'legacy:';

/** The patterns that own each normalised label or alias. More than one owner is a fault. */
export const patternsByLabel = memoize((board: Board) =>
  indexBy(board.patterns, (pattern) => new Set([pattern.label, ...pattern.aliases].map(normalizeLabel))),
);

/** Follows merges. Undefined for an unknown or retired pattern, and for merges that go in a circle. */
export function activePattern(board: Board, id: string): Pattern | undefined {
  let pattern = board.find(id);
  for (let hops = 0; pattern?.type === 'pattern' && hops <= board.patterns.length; hops++) {
    if (pattern.status !== 'merged') return pattern.status === 'retired' ? undefined : pattern;
    pattern = board.find(pattern.merged_into ?? '');
  }
  return undefined;
}

export function requireActivePattern(board: Board, typed: string): Pattern {
  const { id } = board.require(typed, A_PATTERN);
  const pattern = activePattern(board, id);
  if (!pattern) throw new BoardError(`${id} is retired, or merged into a pattern that is. Choose an active one.`);
  return pattern;
}

export function identityOfLabel(board: Board, label: string): Identity | undefined {
  const normal = normalizeLabel(label);
  const owner = patternsByLabel(board).get(normal)?.[0];
  if (owner) return activePattern(board, owner.id)?.id;
  return normal ? UNREGISTERED + normal : undefined;
}

export function isRegistered(identity: Identity): boolean {
  return !identity.startsWith(UNREGISTERED);
}

export function getLabel(board: Board, identity: Identity): string {
  return activePattern(board, identity)?.label ?? identity.replace(UNREGISTERED, '');
}

/** Pattern ids decide when there are any, and labels otherwise. */
export function resolveIdentities(board: Board, { pattern, pattern_ids }: Labelled): Identity[] {
  if (pattern.length === 0 && pattern_ids.length === 0) return [];
  const ofId = (id: string): Identity | undefined =>
    isRegistered(id) ? activePattern(board, id)?.id : identityOfLabel(board, id.slice(UNREGISTERED.length));
  const found = pattern_ids.length > 0 ? pattern_ids.map(ofId) : pattern.map((label) => identityOfLabel(board, label));
  return unique(found.filter((identity) => identity !== undefined));
}

export function resolveLearningIdentities(board: Board, learning: Learning): Identity[] {
  const pattern = learning.pattern_tag ? [learning.pattern_tag, ...learning.pattern] : learning.pattern;
  return resolveIdentities(board, { pattern, pattern_ids: learning.pattern_ids });
}

export const entriesByIdentity = memoize(
  (board: Board): Map<Identity, Entry[]> => indexBy(board.entries, (entry) => resolveIdentities(board, entry)),
);

/** The pattern ids to store for the given labels and ids, and the labels that no pattern owns. */
export function resolveLabels(board: Board, given: Partial<Labelled>): { ids: string[]; unresolved: string[] } {
  const ids = (given.pattern_ids ?? []).map((id) => requireActivePattern(board, id).id);
  const unresolved: string[] = [];
  for (const label of given.pattern ?? []) {
    const identity = identityOfLabel(board, label);
    if (identity && isRegistered(identity)) ids.push(identity);
    else unresolved.push(label);
  }
  return { ids: unique(ids), unresolved };
}

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

const namesOfIdentities = memoize((board: Board) => {
  const unregistered = [
    ...entriesByIdentity(board).keys(),
    ...board.learnings.flatMap((learning) => resolveLearningIdentities(board, learning)),
  ]
    .filter((identity) => !isRegistered(identity))
    .map((identity) => getLabel(board, identity));
  const named = [
    ...board.patterns.map(({ id }) => ({ name: id.toLowerCase(), identity: activePattern(board, id)?.id })),
    ...unique([...patternsByLabel(board).keys(), ...unregistered]).map((name) => ({
      name,
      identity: identityOfLabel(board, name),
    })),
  ];
  return named.flatMap(({ name, identity }) =>
    identity ? [{ identity, name, needle: UNSPACED.test(name) ? name : `-${name}-` }] : [],
  );
});

/** The patterns that a text names, by id, label or alias, each with the name that was used. */
export function patternsNamedIn(board: Board, text: string): Map<Identity, string> {
  const names = namesOfIdentities(board);
  const words = names.length > 0 ? `-${normalizeLabel(text)}-` : '';
  return new Map(names.filter(({ needle }) => words.includes(needle)).map(({ identity, name }) => [identity, name]));
}

/** An entry's pattern ids plus `id`. Ids override labels, so the first id also brings in the patterns of the labels. */
export function patternIdsWith(board: Board, entry: Labelled, id: string): string[] {
  const kept = entry.pattern_ids.length > 0 ? entry.pattern_ids : resolveIdentities(board, entry).filter(isRegistered);
  return unique([...kept, id]);
}
