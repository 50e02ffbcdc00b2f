import { resolve } from 'node:path';
import { git, scratchFolder } from '../../tests/support/scratch.ts';
import { runProcess } from './timing.ts';

/** A copy of a repository may lack its largest files, so an empty one stands in for each that these commits need. */
export function replaceMissingFiles(root: string, tips: string): void {
  const empty = runProcess('git', ['hash-object', '-w', '--stdin'], root, '').trim();
  const missing = runProcess('git', ['rev-list', '--objects', '--missing=print', '--quiet', '--stdin'], root, tips);
  runProcess('git', ['update-ref', '--stdin'], root, missing.replace(/^\?(\w+)$/gm, `update refs/replace/$1 ${empty}`));
}

/** A scratch clone that borrows a repository's objects. */
export function cloneOf(source: string): string {
  const root = scratchFolder();
  git(root, 'clone', '-q', '--shared', '--no-checkout', resolve(source), '.');
  replaceMissingFiles(root, 'HEAD');
  git(root, 'checkout', '-qf');
  return root;
}
