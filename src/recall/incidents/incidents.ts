import { ifAny } from '../../common/collections.ts';
import { clip, oneLine } from '../../common/text.ts';
import type { Aftermath, Since } from '../../history/aftermath.ts';
import { readDiagnosis } from '../../reading/statements/statements.ts';
import type { Corpus } from '../../search/index/corpus.ts';
import { type Hit, type Query, rank } from '../../search/rank.ts';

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
  excerpt: string;
  why: string;
  strength: 'strong' | 'weak';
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

/** The cause and the dead ends that a commit message or an entry states. */
export function readStatedCause(text: string): Pick<Incident, 'cause' | 'ruled_out'> {
  const { cause, ruledOut } = readDiagnosis(text);
  return { cause, ruled_out: ifAny(ruledOut) };
}

export type IncidentFacts = Omit<Incident, 'why' | 'strength' | 'excerpt'> & {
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
}

const EXCERPT_LENGTH = 200;
const MOST_FILES = 5;

export function findIncidents(sources: readonly IncidentSource[], query: Query, limit: number): Incident[] {
  const sourceByCorpus = new Map(sources.map((source) => [source.corpus, source]));
  const accept = (key: string, corpus: Corpus): boolean => sourceByCorpus.get(corpus)?.accept?.(key) ?? true;
  // Several documents can stand for one incident, as an entry and its commits do.
  for (let asked = limit; ; asked *= 4) {
    const hits = rank([...sourceByCorpus.keys()], query, { limit: asked, accept });
    const found = new Map<string, Incident>();
    for (const hit of hits) {
      const facts = found.size < limit ? sourceByCorpus.get(hit.corpus)?.describe(hit.key) : undefined;
      if (!facts) continue;
      const key = JSON.stringify([facts.id, facts.branch, facts.title]);
      const first = found.get(key);
      if (!first || (hit.strong && first.strength === 'weak')) found.set(key, toIncident(facts, hit));
    }
    if (found.size === limit || hits.length < asked) return [...found.values()];
  }
}

function toIncident({ body, since, aftermath, ...facts }: IncidentFacts, hit: Hit): Incident {
  const cited = [...new Set([...hit.files, ...facts.files])].slice(0, MOST_FILES);
  const text = body.trim();
  const opensWithTitle = text.startsWith(facts.title) && /^\.?(?:\r?\n|$)/.test(text.slice(facts.title.length));
  return {
    ...facts,
    title: clip(facts.title, 160),
    files: [...new Set(cited.map((path) => aftermath?.nameToday(path, since) ?? path))],
    code_note: since && aftermath?.noteOn(cited, since),
    excerpt: cutExcerpt(opensWithTitle ? text.slice(facts.title.length + 1) : text, hit.words),
    why: hit.why,
    strength: hit.strong ? 'strong' : 'weak',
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
