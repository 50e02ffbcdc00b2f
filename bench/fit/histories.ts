/* The history of each project in a data folder, as the product indexes it, and as it stood at any commit. */
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { Aftermath } from '../../src/history/aftermath.ts';
import { readDiffs } from '../../src/history/diffs/read-diffs.ts';
import { listedLog, readLog } from '../../src/history/git-log.ts';
import { type Commit, documentOfCommit, HistoryIndex, type Trace } from '../../src/history/history-index.ts';
import { CommitStore } from '../../src/history/indexing/commit-store.ts';
import { cleanMessages, type Message } from '../../src/history/message.ts';
import { maskSecrets } from '../../src/records/secrets/mask.ts';
import { Corpus } from '../../src/search/index/corpus.ts';
import type { Code } from '../../src/search/terms/code-terms.ts';
import { openOwnCheckout } from '../../src/store/checkout.ts';
import { keepAlive } from '../../src/store/git/run.ts';
import { replaceMissingFiles } from '../support/clone.ts';

export interface ProjectHistory {
  /** Oldest first. */
  commits: Commit[];
  parents: Map<string, string[]>;
  code: Map<string, Code>;
  traces: Trace[];
}

export const gitIn = (cwd: string, args: string[], input = ''): string =>
  execFileSync('git', args, { cwd, input, encoding: 'utf8', maxBuffer: 2 ** 30 }).trim();

/** A repository that borrows another's objects. */
function borrowObjects(gitDir: string, tips: string): string {
  const root = mkdtempSync(join(tmpdir(), 'fit-'));
  gitIn(root, ['init', '-q']);
  const objects = resolve(gitDir, gitIn(gitDir, ['rev-parse', '--git-path', 'objects']));
  writeFileSync(join(root, '.git/objects/info/alternates'), objects);
  replaceMissingFiles(root, tips);
  return root;
}

async function indexHistory(gitDir: string, bases: readonly string[]): Promise<ProjectHistory> {
  const tips = bases.join('\n');
  const root = borrowObjects(gitDir, tips);
  const checkout = openOwnCheckout(root);
  const graph = gitIn(root, ['rev-list', '--parents', '--reverse', '--date-order', '--stdin'], tips).split('\n');
  const parents = new Map(graph.map((line) => [line.split(' ')[0] as string, line.split(' ').slice(1)]));
  const store = new CommitStore({ shallow: '', extent: 'whole', size: 0 });
  for await (const batch of readLog(checkout, listedLog('contents'), [...parents.keys()])) {
    const messages = cleanMessages(
      batch.map(({ message }) => message),
      maskSecrets,
    );
    for (const [at, commit] of batch.entries())
      store.add(commit, messages[at] as Message, (hash) => store.corpus.has(hash));
  }
  for await (const _ of readDiffs(checkout, store));
  const index = new HistoryIndex(store, { mark: '', present: new Uint8Array(store.corpus.size).fill(1) });
  rmSync(root, { recursive: true });
  return { commits: [...index.commits()], parents, code: index.corpus.listCode(), traces: [...index.traces.values()] };
}

/** Kept in `<folder>/cache`, which has to be deleted after a change to what is indexed. */
export async function loadProjectHistory(folder: string, name: string, bases: string[]): Promise<ProjectHistory> {
  const file = join(folder, 'cache', name);
  if (!existsSync(file)) {
    mkdirSync(join(folder, 'cache'), { recursive: true });
    writeFileSync(file, serialize(await keepAlive(indexHistory(join(folder, 'git', name), bases))));
  }
  return deserialize(readFileSync(file));
}

/** Gives a function that moves one corpus to a commit, so that nothing later can be seen. */
export function createTimeMachine(history: ProjectHistory): (base: string) => { corpus: Corpus; renames: Aftermath } {
  const corpus = new Corpus({ isHistory: true });
  return (base) => {
    const visible = new Set([base]);
    for (const hash of visible) for (const parent of history.parents.get(hash) ?? []) visible.add(parent);
    for (const key of corpus.keys()) if (!visible.has(key)) corpus.remove(key);
    for (const commit of history.commits) {
      if (!visible.has(commit.hash) || corpus.has(commit.hash)) continue;
      corpus.add(documentOfCommit(commit));
      corpus.addCode(commit.hash, history.code.get(commit.hash) ?? new Uint32Array());
    }
    const traces = history.traces.filter(({ hash }) => visible.has(hash));
    return { corpus, renames: new Aftermath(join(tmpdir(), 'no-checkout'), traces) };
  };
}
