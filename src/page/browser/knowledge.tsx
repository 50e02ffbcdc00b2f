import type { VNode } from 'preact';
import type { PageRecord } from '../model.ts';
import { byStanding, ConclusionDetails, StandingBadge } from './conclusion-details.tsx';
import { usePage } from './context.ts';
import { RecordSection, Section } from './lists.tsx';
import { RecordRow } from './parts.tsx';
import { MatchList } from './search/matches.tsx';

function renderConclusion(record: PageRecord): VNode {
  return (
    <article class="card">
      <h3>
        <RecordRow record={record}>
          <StandingBadge record={record} />
        </RecordRow>
      </h3>
      <ConclusionDetails record={record} />
    </article>
  );
}

export function Knowledge(): VNode {
  const { catalog, route } = usePage();
  const cards = (isWanted: (record: PageRecord) => unknown) => ({
    items: catalog.records.filter(isWanted).sort(byStanding),
    firstCount: 6,
    row: renderConclusion,
  });
  return (
    <div class="sheet">
      {route.q && <MatchList firstCount={3} />}
      <div class="columns">
        <RecordSection
          title="Hypotheses"
          lead="Proposed causes of several bugs at once. Only evidence confirms one."
          {...cards(({ hypothesis }) => hypothesis && !hypothesis.rejection)}
          empty="None. Ask your agent for one with /board-hypothesis."
        />
        <RecordSection
          title="Ruled out"
          lead="Hypotheses that evidence rejected, so that nobody tries them again."
          {...cards(({ hypothesis }) => hypothesis?.rejection)}
          empty="No hypothesis has been rejected."
        />
        <RecordSection
          title="Learnings"
          lead="Lessons that agents are told where they apply."
          {...cards(({ learning }) => learning)}
          empty="None. Keep one with /board-remember."
        />
      </div>
      {catalog.value.some(({ count }) => count > 0) && (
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
      )}
    </div>
  );
}
