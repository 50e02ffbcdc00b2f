import { unique } from '../common/collections.ts';
import { isSourceFile } from '../common/file-kinds.ts';
import { escapeRegExp } from '../common/text.ts';
import { type Commit, documentOfCommit, type HistoryIndex } from '../history/history-index.ts';
import { type Message, readRevert } from '../history/message.ts';
import { readIntent } from '../reading/bug-intent.ts';
import { shortHash } from '../records/ids.ts';
import { Corpus } from '../search/index/corpus.ts';
import { type Hit, rank } from '../search/rank.ts';
import { chooseCommits, isDebugging } from './unasked/worth-saying.ts';

export interface Backtest {
  commits: number;
  /** Fixes replayed, and at how many of their titles a hook would have spoken. */
  fixes: number;
  spoke: number;
  /** Fixes that cite an earlier commit, and how often that was among the first three incidents. */
  citing: number;
  found: { task_and_files: number; title_only: number; files_only: number; unasked: number };
  examples: { id: string; title: string; earlier_id: string; earlier_title: string }[];
}

const SHOWN = 3;
const MOST_EXAMPLES = 3;
const REFERENCE = /\b[0-9a-f]{7,64}\b|(?:#|\/pull\/)\d+/g;
const LINK = /https?:\/\/\S+/g;

/** The names by which later commits refer to one: its hash, and the pull request that it closed. */
function listNames({ hash, title, body }: Commit): string[] {
  const request = /\((#\d+)\)$/.exec(title)?.[1] ?? /^Closes (#\d+)$/m.exec(body)?.[1];
  return [hash.slice(0, 7), ...(request ? [request] : [])];
}

function citedIn(text: string, earlier: ReadonlyMap<string, Commit>): Commit[] {
  return (text.match(REFERENCE) ?? []).flatMap((reference) => {
    const request = /^(?:#|\/pull\/)(\d+)/.exec(reference)?.[1];
    const commit = earlier.get(request ? `#${request}` : reference.slice(0, 7));
    return commit && (request || commit.hash.startsWith(reference)) ? [commit] : [];
  });
}

/** A message without the lines that cite, any quoted title of what they cite, or any reference at all. */
function withoutCitations(fix: Commit, cited: readonly Commit[], earlier: ReadonlyMap<string, Commit>): Message {
  const quotes = cited.flatMap(({ title }) => {
    const words = title.replace(/ \(#\d+\)$/, '').split(' ');
    const pattern = words.map(escapeRegExp).join('\\s+');
    return pattern ? [new RegExp(pattern, 'gi')] : [];
  });
  const unquoted = (text: string): string => quotes.reduce((rest, quote) => rest.replace(quote, ' '), text);
  const bare = (text: string): string => text.replace(LINK, ' ').replace(REFERENCE, ' ');
  const lines = unquoted(fix.body).split('\n');
  return {
    title: bare(unquoted(fix.title)),
    body: bare(lines.filter((line) => citedIn(line, earlier).length === 0).join('\n')),
  };
}

/** Replays the `last` fixes, each against an index of only the commits before it. */
export function replayFixes(
  index: HistoryIndex,
  last: number,
  onProgress: (done: number, of: number) => void,
): Backtest {
  const commits = [...index.commits()].sort((a, b) => a.order - b.order);
  // A revert repeats the title of what it undoes, so finding that proves nothing.
  const replayed = new Set(commits.filter((commit) => commit.isFix && !readRevert(commit)).slice(-last));
  const found = { task_and_files: 0, title_only: 0, files_only: 0, unasked: 0 };
  const result: Backtest = { commits: commits.length, fixes: 0, spoke: 0, citing: 0, found, examples: [] };
  const past = new Corpus({ isHistory: true });
  const code = index.corpus.listCode();
  const earlier = new Map<string, Commit>();
  const ask = (text: string, files: string[]): Hit[] => rank([past], { text, files }, { limit: SHOWN });

  const widths = new Map(commits.map(({ hash, files }) => [hash, files.length]));
  const measure = (hits: Hit[]) => hits.map((hit) => ({ ...hit, width: widths.get(hit.key) }));

  /** What hooks say to an agent that gets the title as its prompt, and then opens the first file that was fixed. */
  const sayUnasked = (title: string, files: readonly string[], byTitle: Hit[]): Hit[] => {
    const intent = readIntent(title);
    const atPrompt = chooseCommits(measure(byTitle), intent, 'prompt');
    const opened = isDebugging(intent) && files.find(isSourceFile);
    const unseen = opened ? ask(title, [opened]).filter(({ key }) => !atPrompt.some((hit) => hit.key === key)) : [];
    return [...atPrompt, ...chooseCommits(measure(unseen), intent, 'opening')];
  };

  const replay = (fix: Commit): void => {
    const cited = unique(citedIn(`${fix.title}\n${fix.body}`, earlier));
    const { title, body } = withoutCitations(fix, cited, earlier);
    const byTitle = ask(title, []);
    const spoken = sayUnasked(title, fix.files, byTitle);
    result.spoke += Number(spoken.length > 0);
    onProgress(++result.fixes, replayed.size);
    if (cited.length === 0) return;
    const answerIn = (hits: Hit[]): Commit | undefined =>
      cited.find(({ hash }) => hits.some(({ key }) => key === hash));
    const answer = answerIn(ask(`${title}\n${body}`, fix.files));
    result.citing++;
    found.task_and_files += answer ? 1 : 0;
    found.title_only += answerIn(byTitle) ? 1 : 0;
    found.files_only += answerIn(ask('', fix.files)) ? 1 : 0;
    found.unasked += answerIn(spoken) ? 1 : 0;
    if (!answer) return;
    const example = {
      id: shortHash(fix.hash),
      title: fix.title,
      earlier_id: shortHash(answer.hash),
      earlier_title: answer.title,
    };
    result.examples = [example, ...result.examples].slice(0, MOST_EXAMPLES);
  };

  for (const commit of commits) {
    if (replayed.has(commit)) replay(commit);
    past.add(documentOfCommit(commit));
    past.addCode(commit.hash, code.get(commit.hash) ?? new Uint32Array());
    for (const name of listNames(commit)) earlier.set(name, commit);
  }
  return result;
}
