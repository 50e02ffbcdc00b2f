import { unique } from './collections.ts';

const PATH_LIKE = /[\p{L}\p{N}\p{M}_.@+~/\\[\]-]{1,1000}/gu;
// Chinese and Japanese put no space around a path, so ASCII runs are matched on their own too.
const ASCII_PATH_LIKE = /[\w.@+~/\\[\]-]{1,1000}/g;
const HAS_FOLDER_OR_EXTENSION = /[/\\][^/\\]|\.[a-z]/i;
const FILE_IN_FOLDER = /[/\\][^/\\]*\.[a-z][a-z0-9]{0,9}$/i;
const BARE_FILE =
  /\w\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|cs|cpp|cc|c|h|hpp|php|exs?|scala|dart|lua|sh|sql|vue|svelte|html|s?css|json|ya?ml|toml|ini|xml|md|tf|proto|gradle|lock|txt)$/;
const WELL_KNOWN_FILE = /(?:^|\/)(?:Dockerfile|Makefile|Gemfile|Jenkinsfile|\.env(?:\.\w+)?|\.gitignore)$/;
/** Looks like a file but is not: `example.com/a.html`, `Node.js`, `res.json`. */
const NOT_A_FILE =
  /^\/\/|^[\w.-]+\.(?:com|org|net|io|dev)\/|^(?:(?:Node|Next|Nuxt|Vue|React|Express|Three|Chart|D3)\.js|(?:res|resp|response|req|request)\.json)$/;
const LONGEST_PATH = 260;

function listRuns(text: string, shape: RegExp): string[] {
  // A Markdown link's text and target are two paths. Brackets inside a path stay, as in `app/[id]/page.tsx`.
  const runs = text.replaceAll('](', ' ').match(shape) ?? [];
  return runs.filter((run) => run.length <= LONGEST_PATH).map((run) => run.replace(/^\[|^@(?=.*\/)|[.\]]+$/g, ''));
}

/** Whatever in a text could be a path, without its line number. For callers that check each against real files. */
export function findPossiblePaths(text: string): string[] {
  const runs = [...(/[\u0080-\uffff]/.test(text) ? listRuns(text, PATH_LIKE) : []), ...listRuns(text, ASCII_PATH_LIKE)];
  return unique(runs.filter((run) => HAS_FOLDER_OR_EXTENSION.test(run)));
}

/** The words of a text that plainly name a file. */
export function findFileNames(text: string): string[] {
  const isFile = (run: string): boolean =>
    [FILE_IN_FOLDER, BARE_FILE, WELL_KNOWN_FILE].some((shape) => shape.test(run));
  return unique(listRuns(text, ASCII_PATH_LIKE).filter((run) => isFile(run) && !NOT_A_FILE.test(run)));
}
