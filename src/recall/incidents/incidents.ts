import { unique } from '../../common/collections.ts';
import { putSourcesFirst } from '../../common/file-kinds.ts';
import { clip, oneLine } from '../../common/text.ts';
import type { Aftermath, Since } from '../../history/aftermath.ts';
import type { Corpus } from '../../search/index/corpus.ts';
import { type Hit, type Query, type Ranking, rankWithFiles } from '../../search/rank.ts';

/** Something that happened before and resembles the task. A lead, not a conclusion. */
export interface Incident {
  id: string;
  kind: 'entry' | 'commit' | 'finding' | 'fix';
  title: string;
  cause?: string;
  ruled_out?: string[];
  /** For a fix: whether it held, or was only a diagnosis. */
  outcome?: string;
  did_not_hold?: true;
  /** The commits that carry a fix. */
  commits?: string[];
  functions?: string[];
  date: string | null;
  status: string;
  files: string[];
  files_omitted?: number;
  excerpt: string;
  why: string;
  strength: 'strong' | 'weak';
  /** From 0 to 1: how likely it is to be relevant, if the task reports a bug. */
  likelihood?: number;
  /** The hypotheses and learnings that rest on it. */
  cited_by: string[];
  /** For what another worktree has not merged yet. */
  branch?: string;
  /** The commit that undid it, which makes it an approach that failed. */
  reverted_by?: string;
  reverted_because?: string;
  /** Says when its files are renamed, gone or largely rewritten. */
  code_note?: string;
}

export type IncidentFacts = Omit<Incident, 'why' | 'strength' | 'likelihood' | 'excerpt'> & {
  body: string;
  /** When its files were cited, and what has become of files since. */
  since?: Since;
  aftermath?: Aftermath;
};

/** One place that incidents come from. All sources are ranked together. */
export interface IncidentSource {
  corpus: Corpus;
  /** Whether a document may be shown at all. */
  accept?: (key: string) => boolean;
  describe: (key: string) => IncidentFacts | undefined;
  /** What has become of the files that its documents name. */
  aftermath?: Aftermath;
}

const EXCERPT_LENGTH = 200;
const MOST_FILES = 5;
const MOST_FUNCTIONS = 5;

export function findIncidents(sources: readonly IncidentSource[], query: Query, limit: number): Incident[] {
  return searchIncidents(sources, query, limit).incidents;
}

/** The incidents, and the files that all matches point to. */
export function searchIncidents<Source extends IncidentSource>(
  sources: readonly Source[],
  query: Query,
  limit: number,
  ignoreDiffs = false,
): { incidents: Incident[]; origins: ReadonlyMap<Incident, { source: Source; key: string }> } & Pick<
  Ranking,
  'listFiles'
> {
  const renames = sources.find(({ aftermath }) => aftermath)?.aftermath;
  const sourceByCorpus = new Map(sources.map((source) => [source.corpus, source]));
  const accept = (key: string, corpus: Corpus): boolean => sourceByCorpus.get(corpus)?.accept?.(key) ?? true;
  // Several documents can stand for one incident, as an entry and its commits do.
  for (let asked = limit; ; asked *= 4) {
    const { hits, listFiles } = rankWithFiles([...sourceByCorpus.keys()], query, {
      limit: asked,
      accept,
      renames,
      ignoreDiffs,
      plainMatchesFirst: true,
    });
    const found = new Map<string, Incident>();
    const origins = new Map<Incident, { source: Source; key: string }>();
    for (const hit of hits) {
      const source = sourceByCorpus.get(hit.corpus) as Source;
      const facts = found.size < limit ? source.describe(hit.key) : undefined;
      if (!facts) continue;
      const key = JSON.stringify([facts.id, facts.branch, facts.title]);
      const first = found.get(key);
      if (first && !(hit.strong && first.strength === 'weak')) continue;
      const incident = toIncident(facts, hit);
      found.set(key, incident);
      origins.set(incident, { source, key: hit.key });
    }
    if (found.size === limit || hits.length < asked) return { incidents: [...found.values()], origins, listFiles };
  }
}

function toIncident({ body, since, aftermath, ...facts }: IncidentFacts, hit: Hit): Incident {
  const files = unique([...hit.files, ...facts.files]);
  const cited = (facts.kind === 'commit' ? putSourcesFirst(files) : files).slice(0, MOST_FILES);
  const text = body.trim();
  const opensWithTitle = text.startsWith(facts.title) && /^\.?(?:\r?\n|$)/.test(text.slice(facts.title.length));
  return {
    ...facts,
    title: clip(facts.title, 160),
    files: [...new Set(cited.map((path) => aftermath?.nameToday(path, since) ?? path))],
    files_omitted: files.length - cited.length || undefined,
    functions: facts.functions && unique([...hit.functions, ...facts.functions]).slice(0, MOST_FUNCTIONS),
    code_note: since && aftermath?.noteOn(cited, since),
    excerpt: cutExcerpt(opensWithTitle ? text.slice(facts.title.length + 1) : text, hit.words),
    why: hit.why,
    strength: hit.strong ? 'strong' : 'weak',
    likelihood: Number(hit.likelihood.toFixed(2)),
  };
}

/** The opening of a text, or the place of its most telling word when that comes later. */
function cutExcerpt(body: string, words: readonly string[]): string {
  const lower = body.toLowerCase();
  const found = words.map((word) => lower.indexOf(word.toLowerCase())).find((index) => index >= 0) ?? 0;
  const start = found < EXCERPT_LENGTH / 2 ? 0 : Math.max(body.lastIndexOf(' ', found - 40) + 1, found - 60);
  const text = oneLine(body.slice(start, start + EXCERPT_LENGTH * 3).replace(/^[\uDC00-\uDFFF]/, ''));
  return clip(start > 0 ? `…${text}` : text, EXCERPT_LENGTH);
}
