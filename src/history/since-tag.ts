import type { Query } from '../search/scoring/matches.ts';
import type { Checkout } from '../store/checkout.ts';
import { gitIfAble } from '../store/git/run.ts';

/** "since 8.4.1", "after v2.0", "worked fine in version 3.1". */
const SINCE_VERSION =
  /\b(?:since|after|work(?:ed|s)(?: \w+)? (?:in|on|with)|upgrad\w+ from) (?:[a-z][\w-]* ){0,2}v?(\d+(?:\.\d+){1,3}(?:-?[a-z]+\.?\d+)?)/i;
const MOST_COMMITS_SINCE = 5000;

/** The commits since the release that a text gives as the start of its trouble. It starts git only for such a text. */
export async function findCommitsSince(checkout: Checkout, text: string): Promise<Query['since']> {
  const version = SINCE_VERSION.exec(text)?.[1];
  if (!version) return undefined;
  const patterns = [version, `${version}.0`].flatMap((name) => [name, `*[-v@/_]${name}`]);
  const tags = (await gitIfAble(checkout, ['tag', '--list', '--no-column', ...patterns]))?.split('\n').filter(Boolean);
  const [tag] = tags?.sort((a, b) => a.length - b.length) ?? [];
  const list =
    tag && (await gitIfAble(checkout, ['rev-list', `-n${MOST_COMMITS_SINCE}`, `refs/tags/${tag}..HEAD`, '--']));
  return tag && list ? { tag, commits: new Set(list.trim().split('\n')) } : undefined;
}
