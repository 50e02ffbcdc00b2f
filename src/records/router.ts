import { normalizePath } from '../common/paths.ts';
import { detectLineEnding, splice, splitLines } from '../common/text.ts';

export interface RouterRow {
  project: string;
  path: string;
  /** A comma list of the source folders whose findings belong on this board. */
  affectsPrefix: string;
}

const TABLE_HEAD = '| project | path | affects prefix |\n|---|---|---|';
export const EMPTY_ROUTER = `# Board Router\n\nEach row names a project, its board, and the source paths that belong to it.\n\n${TABLE_HEAD}\n`;

export function isProjectName(name: string): boolean {
  return /^[A-Za-z0-9][A-Za-z0-9._-]{0,99}$/.test(name) && !name.includes('..');
}

export function parseRouter(text: string): RouterRow[] {
  return splitLines(text).flatMap((line) => {
    const [lead, project = '', path, affectsPrefix = ''] = line
      .split('|')
      .map((cell) => cell.replaceAll('`', '').trim());
    const isHead = /^[-: ]*$/.test(project) || (project.toLowerCase() === 'project' && !path?.includes('/'));
    if (lead !== '' || !path || isHead) return [];
    return [{ project, path: normalizePath(path).replace(/\/$/, ''), affectsPrefix }];
  });
}

export function addRouterRow(text: string, row: RouterRow): string {
  const eol = detectLineEnding(text);
  const line = `| ${row.project} | ${row.path} | ${row.affectsPrefix} |`;
  const last = [...text.matchAll(/^[ \t]*\|.*$/gm)].at(-1);
  if (!last) return `${text}\n${TABLE_HEAD}\n${line}\n`.replace(/\r?\n/g, eol);
  const end = last.index + last[0].length;
  return splice(text, end, end, eol + line);
}

export function listPrefixes(row: Pick<RouterRow, 'affectsPrefix'>): string[] {
  return row.affectsPrefix
    .split(',')
    .filter((prefix) => prefix.trim())
    .map(normalizePath);
}
