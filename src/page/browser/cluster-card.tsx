import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { plural } from '../../common/text.ts';
import { isBreakage } from '../../records/kinds.ts';
import type { PageCluster, PageRecord, ScorePart } from '../model.ts';
import { sortPreferring } from './catalog.ts';
import { usePage } from './context.ts';
import { Badge, Inline, Paged, RecordRow } from './parts.tsx';
import { isFiltered } from './search.ts';
import { returnsAmong, Timeline } from './timeline.tsx';

const BY_STANDING = ['confirmed', 'proposed', 'weakened', 'split', 'merged', 'rejected'];

export function byStanding(a: PageRecord, b: PageRecord): number {
  return BY_STANDING.indexOf(a.state) - BY_STANDING.indexOf(b.state);
}

function ScoreParts({ parts }: { parts: ScorePart[] }): VNode {
  return (
    <dl class="score-parts">
      {parts.map(({ name, points, most }) => (
        <div key={name} style={{ '--filled': `${(100 * points) / most}%` }}>
          <dt>{name}</dt>
          <dd>
            <b>{points}</b>/{most}
          </dd>
        </div>
      ))}
    </dl>
  );
}

function ConclusionRow({ record }: { record: PageRecord }): VNode {
  const { hypothesis, learning } = record;
  const ruledOut = hypothesis?.rejectedBecause;
  const note = ruledOut ? `Ruled out: ${ruledOut}` : (hypothesis?.cause ?? learning?.takeaway);
  return (
    <>
      <RecordRow record={record}>
        <Badge word={learning?.outcome ?? record.state} />
      </RecordRow>
      {note && (
        <p class="note brief">
          <Inline text={note} />
        </p>
      )}
    </>
  );
}

function Details({ members, conclusions }: { members: PageRecord[]; conclusions: PageRecord[] }): VNode {
  const { matching } = usePage();
  const returns = returnsAmong(members);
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
      {list('What broke', members.filter(isBreakage))}
      {list(
        'Related work',
        members.filter((member) => !isBreakage(member)),
      )}
      <h4>What is known about why</h4>
      <Paged
        items={conclusions}
        firstCount={4}
        row={(record) => <ConclusionRow record={record} />}
        empty="No cause is proposed yet. Ask your agent for one with /board-hypothesis."
      />
    </>
  );
}

export function ClusterCard({ cluster, isOpen }: { cluster: PageCluster; isOpen: boolean }): VNode {
  const { catalog, route, href } = usePage();
  const card = useRef<HTMLLIElement>(null);
  // The first cluster is open by default, and that must not scroll the list.
  const isOpenByDefault = cluster === catalog.clusters[0] && route.cluster !== cluster.key;
  const isChosen = isOpen && !isOpenByDefault && !isFiltered(route);
  useLayoutEffect(() => {
    if (isChosen) card.current?.scrollIntoView({ block: 'nearest' });
  }, [isChosen]);
  const members = catalog.recordsAt(cluster.members);
  const hypotheses = catalog.recordsAt(cluster.hypotheses).sort(byStanding);
  return (
    <li ref={card} class={isOpen ? 'cluster open' : 'cluster'}>
      <a class="cluster-head" href={href({ cluster: cluster.key })} aria-current={isOpen}>
        <span class="rank">{catalog.clusters.indexOf(cluster) + 1}</span>
        <div>
          <h3>
            <Inline text={cluster.title} />
          </h3>
          <p>
            {plural(members.length, 'entry', 'entries')}
            {cluster.domains.length > 0 &&
              ` in ${cluster.domains.length > 4 ? `${cluster.domains.length} domains` : cluster.domains.join(', ')}`}
          </p>
        </div>
        <span class="score" title="Investigation score, out of 100">
          {cluster.score}
        </span>
      </a>
      <ScoreParts parts={cluster.parts} />
      <Timeline members={members.filter(isBreakage)} />
      {isOpen ? (
        <Details members={members} conclusions={[...hypotheses, ...catalog.recordsAt(cluster.learnings)]} />
      ) : (
        hypotheses[0] && <ConclusionRow record={hypotheses[0]} />
      )}
    </li>
  );
}
