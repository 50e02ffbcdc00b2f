import { type Checkout, listSiblings } from '../checkout.ts';
import { readHead } from './head.ts';
import { gitIfAble } from './run.ts';

/** Whether the worktree at `root` has work that this checkout lacks, of what it did while it was at `commit`. */
export async function hasUnmergedWork(checkout: Checkout, root: string, commit: string | undefined): Promise<boolean> {
  const sibling = listSiblings(checkout).find((one) => one.root === root);
  const head = sibling?.git && readHead(sibling.git).hash;
  if (!sibling || !head) return false;
  if (await gitIfAble(checkout, ['rev-list', '-1', head, '--not', 'HEAD', '--'])) return true;
  return head === commit && Boolean(await gitIfAble(sibling, ['--no-optional-locks', 'status', '--porcelain']));
}
