import { unique } from '../../common/collections.ts';
import { findPossiblePaths } from '../../common/paths-in-text.ts';

const TEST_AFFIX = /^(?:tests?|spec)[_-]|[_-](?:tests?|spec)$|(?<=[a-z\d])(?:Tests?|Spec)$|^Test(?=[A-Z])/;
const DEEPEST_FOLDER = 16;

/** A path as the index keeps it: forward slashes, with no leading `./` and no trailing slash. */
export function indexedPath(path: string): string {
  const slashed = path.replaceAll('\\', '/');
  return slashed.slice(slashed.startsWith('./') ? 2 : 0, slashed.endsWith('/') ? -1 : undefined);
}

/** The file's name without folders and extensions. */
export function bareName(path: string): string {
  const name = path.slice(path.lastIndexOf('/') + 1);
  const dot = name.indexOf('.', 1);
  return dot < 0 ? name : name.slice(0, dot);
}

/** What a source, its header and its test have in common: `cart` for `cart.ts`, `cart.test.ts` and `test_cart.py`. */
export function getFamily(path: string): string {
  return bareName(path).replace(TEST_AFFIX, '').toLowerCase();
}

export function listFolders(path: string): string[] {
  const names = path.split('/', DEEPEST_FOLDER + 1).slice(0, -1);
  return names.map((_, index) => names.slice(0, index + 1).join('/'));
}

/** The paths that a text may name, as the index keeps them and without a leading `../`. */
export function pathsNamedIn(text: string): string[] {
  return unique(findPossiblePaths(text).map((path) => indexedPath(path).replace(/^(?:\.+\/)+/, '')));
}

/** The known paths that a named one can mean: itself, else all that end with it, else the longest that it ends with. */
export function pathsMeantBy(named: string, known: readonly string[]): string[] {
  if (known.includes(named)) return [named];
  const completions = known.filter((path) => endsWithPath(path, named));
  if (completions.length > 0) return completions;
  const tails = known.filter((path) => endsWithPath(named, path));
  return tails.sort((a, b) => b.length - a.length).slice(0, 1);
}

function endsWithPath(path: string, tail: string): boolean {
  return path.endsWith(tail) && (path.length === tail.length || path[path.length - tail.length - 1] === '/');
}
