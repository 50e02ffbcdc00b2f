import type { VNode } from 'preact';
import { tally } from '../../../common/collections.ts';
import { plural } from '../../../common/text.ts';
import { isBreakage } from '../../../records/kinds.ts';
import type { PageCluster, PageRecord } from '../../model.ts';
import { keysIn, sortPreferring } from '../catalog.ts';
import { byStanding, findReopening, StandingBadge } from '../conclusion-details.tsx';
import { usePage } from '../context.ts';
import { Paged } from '../lists.tsx';
import { Inline, LinkedIds, RecordRow } from '../parts.tsx';
import { MatchesWithin, RankedCard, type RankedCardProps } from '../ranked-card.tsx';
import { routeToCluster } from './chosen-cluster.ts';
import { IncidentTimeline, returnsAmong } from './incidents.tsx';
import { ScoreParts, ScoreReasons } from './score.tsx';

function summarize(record: PageRecord): string | undefined {
  const { hypothesis, learning, cause } = record;
  const reopening = findReopening(record);
  if (hypothesis?.rejection) return `Ruled out: ${hypothesis.rejection.reason}`;
  if (learning?.retiredBecause) return `Retired: ${learning.retiredBecause}`;
  return reopening ? `Reopened: ${reopening.reason}` : (hypothesis?.cause ?? learning?.takeaway ?? `Cause: ${cause}`);
}

/** A hypothesis, a learning, or an entry that states its own cause. */
function KnowledgeRow({ record }: { record: PageRecord }): VNode {
  return (
    <>
      <RecordRow record={record}>{!record.lane && <StandingBadge record={record} />}</RecordRow>
      <p class="note brief">
        <Inline text={summarize(record) ?? ''} />
      </p>
    </>
  );
}

function Details({
  cluster,
  members,
  conclusions,
}: {
  cluster: PageCluster;
  members: PageRecord[];
  conclusions: PageRecord[];
}): VNode {
  const { matching } = usePage();
  const incidents = members.filter(isBreakage);
  const returns = returnsAmong(incidents);
  const known = [...conclusions, ...incidents.filter(({ cause }) => cause)];
  const row = (member: PageRecord): VNode => (
    <RecordRow record={member}>{returns.has(member) && <span class="again">after a fix</span>}</RecordRow>
  );
  const list = (heading: string, records: PageRecord[]): VNode | false =>
    records.length > 0 && (
      <>
        <h4>{heading}</h4>
        <Paged items={sortPreferring(records, matching)} firstCount={6} row={row} />
      </>
    );
  return (
    <>
      <ScoreReasons score={cluster.score} parts={cluster.parts} />
      {list('What broke', incidents)}
      {list(
        incidents.length > 0 ? 'Related work' : 'Planned work, not breakage',
        members.filter((member) => !isBreakage(member)),
      )}
      <h4>What ties them</h4>
      <Paged
        class="ties"
        items={cluster.ties}
        firstCount={3}
        row={(tie) => (
          <p>
            <LinkedIds text={tie} />.
          </p>
        )}
      />
      <h4>{incidents.length > 0 ? 'What is known about why' : 'What is said about them'}</h4>
      <Paged
        items={known}
        firstCount={4}
        row={(record) => <KnowledgeRow record={record} />}
        empty="No cause is proposed yet. Ask your agent for one with /board-hypothesis."
      />
    </>
  );
}

function describeMembers(members: PageRecord[], domains: string[]): string {
  const counts = Object.entries(tally(members.map(({ type }) => type))).map(([type, count]) => plural(count, type));
  const places = domains.length > 4 ? `${domains.length} domains` : domains.join(', ');
  return counts.join(', ') + (places && ` in ${places}`);
}

export function ClusterCard({
  cluster,
  ...state
}: { cluster: PageCluster } & Pick<RankedCardProps, 'isOpen' | 'isChosen' | 'notice'>): VNode {
  const { catalog } = usePage();
  const members = catalog.recordsAt(cluster.members);
  const conclusions = [cluster.hypotheses, cluster.learnings].flatMap((keys) =>
    catalog.recordsAt(keys).sort(byStanding),
  );
  const best = conclusions.find(({ hypothesis }) => hypothesis);
  return (
    <RankedCard
      {...state}
      rank={catalog.clusters.indexOf(cluster) + 1}
      title={cluster.title}
      subtitle={describeMembers(members, cluster.domains)}
      score={cluster.score}
      to={routeToCluster(cluster)}
    >
      <MatchesWithin keys={keysIn(cluster)} />
      <ScoreParts parts={cluster.parts} />
      <IncidentTimeline incidents={members.filter(isBreakage)} />
      {state.isOpen ? <Details {...{ cluster, members, conclusions }} /> : best && <KnowledgeRow record={best} />}
    </RankedCard>
  );
}
