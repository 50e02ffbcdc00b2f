import type { VNode } from 'preact';
import type { PageRecord } from '../model.ts';
import { isClosed } from './catalog.ts';
import { byStanding } from './cluster-card.tsx';
import { ConclusionDetails } from './conclusion-details.tsx';
import { usePage } from './context.ts';
import { Badge, CardSection, RecordRow, Section } from './parts.tsx';

function Conclusions({ title, records, empty }: { title: string; records: PageRecord[]; empty: string }): VNode {
  const card = (record: PageRecord): VNode => (
    <article class="card">
      <h3>
        <RecordRow record={record}>
          <Badge word={record.learning && !isClosed(record) ? record.learning.outcome : record.state} />
        </RecordRow>
      </h3>
      <ConclusionDetails record={record} />
    </article>
  );
  return <CardSection title={title} items={records} firstCount={6} row={card} empty={empty} />;
}

export function Knowledge(): VNode {
  const { catalog, matching } = usePage();
  const hypotheses = [...matching].filter(({ hypothesis }) => hypothesis).sort(byStanding);
  const isRuledOut = ({ hypothesis }: PageRecord): boolean => hypothesis?.rejectedBecause !== undefined;
  return (
    <div class="sheet">
      <Section title="What the memory has been worth">
        <dl class="value card">
          {catalog.value.map(({ label, count }) => (
            <div key={label}>
              <dt>{label}</dt>
              <dd>{count}</dd>
            </div>
          ))}
        </dl>
      </Section>
      <div class="columns">
        <Conclusions
          title="Hypotheses"
          records={hypotheses.filter((record) => !isRuledOut(record))}
          empty="None. Ask your agent for one with /board-hypothesis."
        />
        <Conclusions title="Ruled out" records={hypotheses.filter(isRuledOut)} empty="No cause has been rejected." />
        <Conclusions
          title="Learnings"
          records={[...matching].filter(({ learning }) => learning)}
          empty="None. Keep one with /board-remember."
        />
      </div>
    </div>
  );
}
