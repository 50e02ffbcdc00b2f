import { orUnusable } from '../../common/errors.ts';
import { readInside } from './files.ts';

const MOST_BYTES = 1024 * 1024;

/** A file of the project's code. One that is missing, large, not text or outside the repository reads as empty. */
export function readCode(root: string, path: string): string {
  return orUnusable(() => readInside(root, path, MOST_BYTES)) ?? '';
}
