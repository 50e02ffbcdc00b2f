import { joinSome } from '../../common/text.ts';
import type { ShownCommit } from '../../history/show-commit.ts';
import { SCORE_PARTS } from '../../knowledge/clusters/rank-clusters.ts';
import type { Insights } from '../../knowledge/insights.ts';
import type { Context } from '../../recall/context.ts';
import type { Incident } from '../../recall/incidents/incidents.ts';
import type { RecalledMemory } from '../../recall/memories/match.ts';
import { shortHash } from '../../records/ids.ts';
import { details, paragraphs, table } from '../terminal.ts';

function describeStanding({ kind, status, stale }: RecalledMemory): string {
  const standing = kind === 'negative_memory' ? 'ruled out' : `${kind}, ${status}`;
  return stale ? `${standing}, stale` : standing;
}

function describeFacts({ status, date, branch }: Incident): string {
  return [status, date, branch && `on ${branch}`].filter(Boolean).join(', ');
}

export function renderContext({
  results,
  incidents,
  features = [],
  likely_files = [],
}: Pick<Context, 'results' | 'incidents'> & Partial<Context>): string {
  const memories = results.map((item) =>
    details(
      `  ${item.id}  ${describeStanding(item)}: ${item.title}`,
      item.summary !== item.title && item.summary,
      item.rejected_because && `Ruled out because: ${item.rejected_because}`,
      item.needs_review && `Needs review: ${item.needs_review}`,
      item.code_note,
      ...item.earlier.map(({ id, title, status }) => `${id} (${status}) ${title}`),
      `Score ${item.score}: ${item.why}`,
    ),
  );
  const describeLead = (item: Incident): string =>
    details(
      `  ${item.kind === 'commit' ? shortHash(item.id) : item.id.slice(0, 14)}  ${describeFacts(item)}: ${item.title}`,
      item.cause && `Cause: ${item.cause}`,
      ...(item.ruled_out ?? []).map((deadEnd) => `Ruled out: ${deadEnd}`),
      item.outcome && `Outcome: ${item.outcome}`,
      item.commits && `Commits: ${item.commits.map(shortHash).join(', ')}`,
      !item.cause && item.excerpt,
      item.reverted_by && `Reverted in ${item.reverted_by}: ${item.reverted_because ?? 'no reason was given'}`,
      item.code_note,
      `A ${item.strength} match: ${item.why}${item.cited_by.length > 0 ? `. Cited by ${item.cited_by.join(', ')}` : ''}`,
    );
  return (
    paragraphs(
      memories.length > 0 && `Memory\n${memories.join('\n')}`,
      incidents.length > 0 && `Earlier incidents\n${incidents.map(describeLead).join('\n')}`,
      features.length > 0 && `Learned in features\n${features.map(describeLead).join('\n')}`,
      likely_files.length > 0 &&
        `Likely files\n${table(
          likely_files.map(({ path, why }) => [path, why]),
          '  ',
        )}`,
    ) || 'Nothing on the board resembles this.'
  );
}

export function renderCommit({ id, date, title, body, functions, diff, cut }: ShownCommit): string {
  const changed = functions.length > 0 && `Functions: ${functions.join(', ')}`;
  return paragraphs(`${shortHash(id)}  ${date}: ${title}`, body, changed, diff.trimEnd(), cut);
}

export function renderInsights({ ranked_clusters, negative_memory }: Insights): string {
  const clusters = ranked_clusters.map((cluster) =>
    details(
      `${String(cluster.score).padStart(3)} ${cluster.title}  (${cluster.cluster_fingerprint})`,
      `${joinSome(cluster.members, 12)}${cluster.affected_domains.length > 0 ? ` in ${joinSome(cluster.affected_domains, 6)}` : ''}`,
      Object.entries(cluster.components)
        .map(([part, points]) => `${part.replace('_', ' ')} ${points}/${SCORE_PARTS[part as keyof typeof SCORE_PARTS]}`)
        .join(', '),
      ...Object.entries(cluster.member_titles ?? {}).map(([id, title]) => `${id} ${title}`),
      ...cluster.hypothesis_refs.map(
        ({ id, status, title, stale }) => `${id} (${status}${stale ? ', stale' : ''}) ${title}`,
      ),
    ),
  );
  const ruledOut = negative_memory.map(({ id, title, rejected_because }) =>
    details(`  ${id} ${title}`, `Because: ${rejected_because}`),
  );
  return paragraphs(
    clusters.join('\n') ||
      'Nothing recurs yet. Bugs cluster when they share a pattern, are marked as related or recurring, or share a rare file and wording.',
    ruledOut.length > 0 && `Ruled out\n${ruledOut.join('\n')}`,
  );
}
