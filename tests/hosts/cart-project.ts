import assert from 'node:assert/strict';
import { CART, CART_FILES } from '../support/debugging.ts';
import { cli, cliJson } from '../support/product.ts';
import { commitAll, git, repository, worktreeOf } from '../support/scratch.ts';

export const NOTE = 'Left unfixed: a defect that you saw';
export const CHECK = 'sh check.sh | tail -5';
export const FLOOR = '  return Math.floor(sum * coupon.rate);';
export const ROUND = '  return Math.round(sum * coupon.rate);';

/** A repository with a board and a bug that `CHECK` shows, and another worktree of it. */
export function cartProject() {
  const check = `if grep -q floor ${CART}; then echo "AssertionError: expected 899 to be 900"; echo "1 failed"; else echo "1 passed"; fi\n`;
  const root = repository({ ...CART_FILES, 'check.sh': check });
  cli(root, ['setup']);
  commitAll(root, 'Add the board');
  return { root, other: worktreeOf(root, 'next') };
}

export function assertKeptPrivately(root: string) {
  const [fix, ...others] = cliJson(root, ['search', 'truncated']).unreviewed;
  assert.deepEqual([fix.functions, fix.outcome, others], [['total'], 'the failing command then passed', []]);
  assert.equal(git(root, 'status', '--porcelain'), ` M ${CART}`);
}
