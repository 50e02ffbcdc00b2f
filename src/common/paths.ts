/** One spelling for a path in a record: forward slashes, and no `.` or empty segment. A folder keeps its last slash. */
export function normalizePath(path: string): string {
  return path
    .trim()
    .normalize('NFC')
    .replace(/[\\/]+/g, '/')
    .replace(/(?<=^|\/)(?:\.\/)+/g, '');
}

export function leavesRepository(path: string): boolean {
  return /^(?:\/|~\/|[A-Za-z]:\/)|(?:^|\/)\.\.(?:\/|$)/.test(path);
}

export function splitPath(path: string): string[] {
  return path
    .toLowerCase()
    .split('/')
    .filter((segment) => segment !== '' && segment !== '.');
}

/** A path as `isUnder` compares it. */
export function foldPath(path: string): string {
  return splitPath(path).join('/');
}

/** Every scope that a path is under, folded, from the whole repository to the path itself. */
export function listScopes(path: string): string[] {
  const scopes = [''];
  for (const segment of splitPath(path)) scopes.push(scopes.length > 1 ? `${scopes.at(-1)}/${segment}` : segment);
  return scopes;
}

/** Whether `path` is `scope` or lies under it, by whole segments and in any case. `.` is the whole repository. */
export function isUnder(path: string, scope: string): boolean {
  const segments = splitPath(path);
  return splitPath(scope).every((segment, index) => segments[index] === segment);
}

const CONTAINERS = new Set(
  'src source sources lib libs packages pkg crates apps app modules services internal cmd main java kotlin'.split(' '),
);

/** The first folder that is not a generic container: `billing` for `src/billing/total.ts`. */
export function findDomain(path: string): string | undefined {
  const segments = path.split('/').filter((segment) => segment !== '' && segment !== '.');
  const isFile = !path.endsWith('/') && segments.at(-1)?.includes('.');
  const folders = isFile ? segments.slice(0, -1) : segments;
  return (
    folders.find((folder) => !CONTAINERS.has(folder.toLowerCase())) ?? folders.at(-1) ?? (isFile ? '(root)' : undefined)
  );
}
