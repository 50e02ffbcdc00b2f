import { indexBy, memoize, unique } from '../common/collections.ts';
import type { Aftermath } from './aftermath.ts';
import type { Trace } from './history-index.ts';

export const SHORTEST_HASH = 7;

/** Either may be abbreviated. */
export function isSameCommit(one: string, other: string): boolean {
  const length = Math.min(one.length, other.length);
  return length >= SHORTEST_HASH && one.slice(0, length).toLowerCase() === other.slice(0, length).toLowerCase();
}

/** Reverts by the opening of the hash that they undid, and by the entries that its title named. */
const revertsByKey = memoize((aftermath: Aftermath) =>
  indexBy(aftermath.reverts, ([hash, { undid = [] }]) => [
    hash.slice(0, SHORTEST_HASH),
    ...(undid.find((target) => target.hash === hash)?.entries ?? []),
  ]),
);

/** The reverts that undid any of these commits, or a commit whose title names one of these entries. */
export function findReverts(aftermath: Aftermath, commits: readonly string[], entryIds: readonly string[]): Trace[] {
  const byKey = revertsByKey(aftermath);
  const ofCommits = commits.flatMap((listed) =>
    (byKey.get(listed.slice(0, SHORTEST_HASH).toLowerCase()) ?? []).filter(([hash]) => isSameCommit(hash, listed)),
  );
  return unique([...ofCommits, ...entryIds.flatMap((id) => byKey.get(id) ?? [])].map(([, revert]) => revert));
}
