import { existsSync } from 'node:fs';
import { classifyFile, type FileKind, GENERATED_ENDINGS, GENERATED_FOLDERS } from '../../common/file-kinds.ts';
import type { Replacement } from '../../reading/patch.ts';
import { type Checkout, statePath } from '../../store/checkout.ts';
import { readTrimmed, replaceFile, unlessUnreadable } from '../../store/files/files.ts';
import { GitRefusal, git, streamGit } from '../../store/git/run.ts';
import { LOG } from '../git-log.ts';

export interface Hunk {
  /** `@@ -1,2 +1,3 @@`, then the line that opens the function around it. */
  header: string;
  /** Each opens with `+`, `-` or a space. */
  lines: string[];
}

export interface FilePatch {
  path: string;
  kind: FileKind;
  hunks: Hunk[];
}

export interface Patch {
  hash: string;
  files: FilePatch[];
  /** Files deleted whole, which only the guard compares. */
  deleted?: FilePatch[];
}

/** Git's own rule takes only lines without an indent, and so misses methods. */
const FUNCTION_LINE = [
  '!^[ \t]*(if|else|for|while|switch|catch|return|do|case|new|await|throw|go|defer|select)[ \t(]',
  '^[ \t]*(([a-z()]+ ){0,3}(def|class|func|fn|fun|function|interface|struct|impl|module)[ *].*)$',
  '^((export )?(const|let|var|type) [A-Za-z_$].*|[A-Za-z_].*\\(.*)$',
  '^[ \t]+([A-Za-z_#][^=(.]*\\(.*\\{|(it|test|describe)\\(.*)$',
].join('\n');

/** A language's driver that the repository's own `.gitattributes` names still applies. */
const SETTINGS = [
  `diff.default.xfuncname=${FUNCTION_LINE}`,
  'diff.default.binary=auto',
  'diff.suppressBlankEmpty=false',
  // Git takes a larger file for binary, and does not compare it.
  'core.bigFileThreshold=1m',
].flatMap((setting) => ['-c', setting]);

const DIFF = [
  ...['-M', '--no-prefix', '--submodule=short', '-O/dev/null'],
  ...['--diff-algorithm=myers', '--inter-hunk-context=0'],
];
const PATCH = ['--format=%x00%H', ...DIFF, '--no-walk=unsorted'];

const GENERATED_FILES = [
  ...GENERATED_ENDINGS.map((ending) => `*${ending}`),
  ...GENERATED_FOLDERS.map((folder) => `**/${folder}/**`),
];

/**
 * Git's settings for a diff. Calling generated files binary saves it from comparing them, at a fraction of the cost
 * of leaving them out by a pathspec. Where the file that says so cannot be written, they are dropped afterwards.
 */
function configureDiff(checkout: Checkout): string[] {
  const path = statePath(checkout, 'cache', 'generated-files');
  const attributes = GENERATED_FILES.map((pattern) => `${pattern} -diff\n`).join('');
  if (readTrimmed(path) !== attributes.trim() && existsSync(checkout.root))
    unlessUnreadable(() => replaceFile(path, attributes));
  return [...SETTINGS, '-c', `core.attributesFile=${path}`];
}

const GENERATED_NOTICE =
  /^\+\W*(?:@generated|(?:code |auto-?|this file (?:is|was) (?:\w+ )?)?generated (?:by|from)\b)/i;
const NOTICE_LINES = 5;

function isWritten({ kind, hunks: [first] }: FilePatch): boolean {
  if (kind === 'generated' || !first) return false;
  const opening = /^@@ \S+ \+1\b/.test(first.header) ? first.lines.slice(0, NOTICE_LINES) : [];
  return !opening.some((line) => GENERATED_NOTICE.test(line));
}

class PatchParser {
  #patch: Patch | undefined;
  #file: FilePatch | undefined;
  #hunk: Hunk | undefined;
  #oldName = '';

  /** Gives the previous commit's patch when a line opens the next one. */
  read(line: string): Patch | undefined {
    const mark = line[0];
    if (this.#hunk && (mark === '+' || mark === '-' || mark === ' ')) {
      this.#hunk.lines.push(line);
    } else if (mark === '@') {
      this.#hunk = { header: line, lines: [] };
      this.#file?.hunks.push(this.#hunk);
    } else if (line.startsWith('--- ')) {
      this.#oldName = line;
    } else if (line.startsWith('+++ ')) {
      const isDeleted = line === '+++ /dev/null';
      const path = (isDeleted ? this.#oldName : line)
        .slice(4)
        .replace(/^"|"?\t?$/g, '')
        .normalize('NFC');
      this.#file = { path, kind: classifyFile(path), hunks: [] };
      this.#patch?.[isDeleted ? 'deleted' : 'files']?.push(this.#file);
    } else if (mark !== '\\') {
      this.#hunk = undefined;
    }
    if (mark !== '\0') return undefined;
    const finished = this.finish();
    this.#patch = { hash: line.slice(1), files: [], deleted: [] };
    return finished;
  }

  finish(): Patch | undefined {
    if (!this.#patch) return undefined;
    const { hash, files, deleted } = this.#patch;
    return { hash, files: files.filter(isWritten), deleted: deleted?.filter(isWritten) };
  }
}

/** Git's arguments for the diffs of the commits that its input names. */
export function patchLog(checkout: Checkout, context: number): string[] {
  const log = LOG.filter((flag) => flag !== '-z');
  return [...configureDiff(checkout), ...log, ...PATCH, `-U${context}`, '--stdin', '--'];
}

/** What these commits changed in the files that people wrote, in the order given. The text is not masked. */
export async function* readPatches(checkout: Checkout, hashes: readonly string[], context = 0): AsyncGenerator<Patch> {
  const parser = new PatchParser();
  let unfinished = '';
  let refusal: GitRefusal | undefined;
  try {
    for await (const chunk of streamGit(checkout, patchLog(checkout, context), hashes)) {
      const lines = chunk.split('\n');
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop() ?? '';
      for (const line of lines) {
        const patch = parser.read(line);
        if (patch) yield patch;
      }
    }
  } catch (error) {
    if (!(error instanceof GitRefusal)) throw error;
    refusal = error;
  }
  const last = parser.finish();
  if (last) yield last;
  if (refusal) throw refusal;
}

/** The files of a change that the guard looks at. Only of source can it tell a deletion from a move. */
export function listGuardedFiles({ files, deleted = [] }: Patch): FilePatch[] {
  return [...files, ...deleted.filter(({ kind }) => kind === 'source')];
}

/** What the working tree's tracked files have changed since a commit. The text is not masked. */
export async function readWorkingPatch(checkout: Checkout, commit: string, pathspecs = ['.']): Promise<FilePatch[]> {
  const plain = ['-U0', '--relative', '--no-color', '--no-ext-diff', '--no-textconv'];
  const diff = await git(checkout, [...configureDiff(checkout), 'diff', ...DIFF, ...plain, commit, '--', ...pathspecs]);
  const parser = new PatchParser();
  for (const line of ['\0', ...diff.split('\n')]) parser.read(line);
  const patch = parser.finish();
  return patch ? listGuardedFiles(patch) : [];
}

/** One for each hunk. */
export function listReplacements({ path, hunks }: FilePatch): Replacement[] {
  return hunks.map(({ header, lines }) => {
    const select = (sign: string): string[] => lines.filter((line) => line[0] === sign).map((line) => line.slice(1));
    return { path, removed: select('-'), added: select('+'), within: header.slice(header.indexOf('@@', 2) + 3) };
  });
}
