const URL_OR_TOKEN = /https?:\/\/[!-~]+|[\w@~./\\[\]-]+/g;
const FILE_IN_FOLDER = /[/\\][^/\\]*\.[a-z][a-z0-9]{0,9}$/i;
const BARE_FILE =
  /\w\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|cs|cpp|cc|c|h|hpp|php|exs?|scala|dart|lua|sh|sql|vue|svelte|html|s?css|json|ya?ml|toml|ini|xml|md|tf|proto|gradle|lock|txt)$/;
const WELL_KNOWN_FILE = /(?:^|\/)(?:Dockerfile|Makefile|Gemfile|Jenkinsfile|\.env(?:\.\w+)?|\.gitignore)$/;
/** Look like files, but name a framework or a method. */
const NOT_A_FILE =
  /^(?:(?:Node|Next|Nuxt|Vue|React|Express|Three|Chart|D3)\.js|(?:res|resp|response|req|request)\.json)$/;
const MAX_PATH_LENGTH = 260;

/** File paths as written, without their line numbers. */
export function pathsIn(text: string): string[] {
  const tokens = text.replaceAll('](', ' ').match(URL_OR_TOKEN) ?? [];
  const candidates = tokens
    .filter((token) => token.length <= MAX_PATH_LENGTH && !token.includes('://'))
    .map((token) => token.replace(/^\[|[.\]]+$/g, ''));
  return [...new Set(candidates.filter(isPath))];
}

function isPath(token: string): boolean {
  return !NOT_A_FILE.test(token) && [FILE_IN_FOLDER, BARE_FILE, WELL_KNOWN_FILE].some((shape) => shape.test(token));
}
