import { escapeRegExp } from './text.ts';

/** `other` is prose, settings and data. `generated` is what no person wrote: lockfiles, builds and transcripts. */
export type FileKind = 'source' | 'test' | 'other' | 'generated';

export const GENERATED_FOLDERS = ['node_modules', 'vendor', 'third_party', 'dist', '__snapshots__', '__generated__'];
export const GENERATED_ENDINGS = [
  ...['.lock', '-lock.json', '-lock.yaml', 'shrinkwrap.json', 'go.sum'],
  ...['.min.js', '.min.css', '.map', '.snap', '.pb.go', '_pb2.py', '.po', '.pot', '.svg', '.ipynb'],
  ...['.jsonl', '.ndjson', '.log', '.csv', '.tsv'],
];

const LISTED = new RegExp(
  `(?:^|/)(?:${GENERATED_FOLDERS.join('|')})/|(?:${GENERATED_ENDINGS.map(escapeRegExp).join('|')})$`,
);
const GENERATED =
  /[._-](?:gen|generated)\.\w+$|(?:^|\/)(?:generated|\.specstory|\.entire\/metadata)\/|(?:^|[/._-])(?:transcripts?|chat[._-]history)(?:\/.*)?\.(?:md|txt|json)$/i;
const TEST =
  /(?:^|\/)(?:tests?|testing|specs?|e2e|__tests__|__mocks__|test-?data|fixtures)\/|(?:^|\/)(?:test_[^/]*|tests?\.\w+|conftest\.py)$|[._-](?:test|spec)\.\w+$|[a-z]Tests?\.\w+$/;
const DOCUMENTATION = /^(?:docs?|examples?)\//;
const CODE =
  /\.(?:[cm]?[jt]sx?|py[xi]?|rb|go|rs|java|kts?|swift|cs|fs|c|cc|cpp|cxx|h|hh|hpp|mm?|php|exs?|erl|hs|ml|clj[sc]?|scala|groovy|dart|lua|r|jl|p[lm]|zig|nim|sol|sh|bash|zsh|ps1|sql|vue|svelte|astro|html|s?css|tf|proto|wgsl|glsl)$/i;
const PROSE = /\.(?:mdx?|rst|adoc)$|(?:^|\/)docs?\/.*\.txt$|(?:^|\/)[A-Z]+(?:\.txt)?$/;
const ORDER: readonly FileKind[] = ['source', 'test', 'other', 'generated'];

/** What a file is, by its path alone. */
export function classifyFile(path: string): FileKind {
  if (LISTED.test(path) || GENERATED.test(path)) return 'generated';
  if (TEST.test(path)) return 'test';
  return CODE.test(path) && !DOCUMENTATION.test(path) ? 'source' : 'other';
}

export function isSourceFile(path: string): boolean {
  return classifyFile(path) === 'source';
}

export function isProse(path: string): boolean {
  return PROSE.test(path);
}

/** Sources, then tests, then the rest, each in the order given. */
export function putSourcesFirst(paths: readonly string[]): string[] {
  const kinds = paths.map(classifyFile);
  return ORDER.flatMap((kind) => paths.filter((_, at) => kinds[at] === kind));
}
