import { lstatSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import * as z from 'zod';
import { BoardError } from '../../common/errors.ts';
import { LIMITS } from '../../common/limits.ts';
import { compareText } from '../../common/text.ts';
import { readFrontmatter } from '../../records/frontmatter/read.ts';
import { locateFrontmatter } from '../../records/frontmatter/spans.ts';
import { namesIn, readText, resolveInside, tryStat } from '../../store/files/files.ts';
import { looseList, required, word } from './task.ts';

const ROOT_CONFIG = 'backlog.config.yml';
const configSchema = z.object({ statuses: looseList(required), backlog_directory: word });
type Config = z.infer<typeof configSchema>;

interface BacklogFolder {
  folder: string;
  /** The columns of its board, in order. */
  statuses: string[];
}

/** Backlog.md reads its settings line by line, so they are read here as leniently as frontmatter. */
function readConfig(path: string): Config | undefined {
  if (!tryStat(path)) return undefined;
  try {
    const text = `---\n${readText(path, LIMITS.recordBytes).replace(/^\uFEFF?(?:---\s*\n)?/, '')}\n---\n`;
    return configSchema.parse(readFrontmatter(text, locateFrontmatter(text)));
  } catch (error) {
    const reason = error instanceof BoardError ? error.message : '"statuses" must be a list of names';
    throw new BoardError(`${path} cannot be read: ${reason}.`);
  }
}

function holdsTasks(folder: string): boolean {
  return ['tasks', 'completed'].some((name) => tryStat(join(folder, name))?.isDirectory());
}

function findProjectBacklog(project: string): string | undefined {
  const named = readConfig(join(project, ROOT_CONFIG))?.backlog_directory;
  return (named ? [named] : ['backlog', '.backlog']).map((name) => resolveInside(project, name)).find(holdsTasks);
}

/** The settings lie at the top of the project that the folder belongs to, or else in the folder. */
function findConfig(folder: string): Config | undefined {
  for (let project = dirname(folder); project !== dirname(project); project = dirname(project)) {
    const config = readConfig(join(project, ROOT_CONFIG));
    if (config && resolve(project, config.backlog_directory ?? basename(folder)) === folder) return config;
    if (tryStat(join(project, '.git'))) break;
  }
  return readConfig(join(folder, 'config.yml')) ?? readConfig(join(folder, 'config.yaml'));
}

/** `path` has its symbolic links resolved. It may be a project, its Backlog.md folder, or that folder's `tasks`. */
export function findBacklog(path: string): BacklogFolder {
  const folder =
    findProjectBacklog(path) ?? [path, ...(basename(path) === 'tasks' ? [dirname(path)] : [])].find(holdsTasks);
  if (!folder) throw new BoardError(`${path} has no "tasks" or "completed" folder. Name the Backlog.md folder.`);
  return { folder, statuses: findConfig(folder)?.statuses ?? [] };
}

/** The files under `folder`, relative to `root`. Backlog.md finds tasks in subfolders when it reads a branch. */
export function listTaskFiles(root: string, folder: string): string[] {
  const path = resolveInside(root, folder);
  return namesIn(path)
    .filter((name) => !/^\.|^readme\.md$/i.test(name))
    .sort(compareText)
    .flatMap((name) =>
      lstatSync(join(path, name)).isDirectory() ? listTaskFiles(root, `${folder}/${name}`) : `${folder}/${name}`,
    );
}
