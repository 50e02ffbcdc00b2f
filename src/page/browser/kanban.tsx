import type { VNode } from 'preact';
import { indexBy } from '../../common/collections.ts';
import { compareText } from '../../common/text.ts';
import { priorityRank } from '../../records/kinds.ts';
import type { Lane, PageRecord } from '../model.ts';
import { isClosed } from './catalog.ts';
import { usePage } from './context.ts';
import { Badge, CardSection, Dot, Inline } from './parts.tsx';

const COLUMNS = { todo: 'To do', review: 'Review', validate: 'Validate', done: 'Done' };
const NOTES = { question: 'Questions', observation: 'Observations' };

/** Open work by urgency, then closed work with the latest first. */
function inLaneOrder(a: PageRecord, b: PageRecord): number {
  if (isClosed(a) !== isClosed(b)) return isClosed(a) ? 1 : -1;
  if (!isClosed(a)) return priorityRank(a.priority) - priorityRank(b.priority);
  return compareText(b.fixedOn ?? b.discovered ?? '', a.fixedOn ?? a.discovered ?? '');
}

function Card({ record }: { record: PageRecord }): VNode {
  const { route, activity, href } = usePage();
  const { key, id, title, priority, state, domain, waitsFor, lane } = record;
  const fix = activity?.fixed.find(({ entry }) => entry === id);
  const isStateObvious =
    state === 'open' || (state === 'resolved' && lane === 'done') || (state === 'blocked' && waitsFor);
  return (
    <a class="card ticket" href={href({ record: key })} aria-current={route.record === key}>
      <span class="brief">
        <Inline text={title} />
      </span>
      <span class="facts">
        <span class="id">{id}</span>
        {priority && !isClosed(record) && <Badge word={priority} />}
        {!isStateObvious && <Badge word={state} />}
        {waitsFor && <span class="badge bad">waits for {waitsFor.join(', ')}</span>}
        {activity?.claims.some(({ entry }) => entry === id) && <span class="badge accent">claimed</span>}
        {fix && <span class="badge accent">fixed by {fix.commit}</span>}
        {domain && (
          <span class="domain">
            <Dot domain={domain} /> {domain}
          </span>
        )}
      </span>
    </a>
  );
}

export function Kanban(): VNode {
  const byLane = indexBy(usePage().matching, ({ lane }) => (lane ? [lane] : []));
  const card = (record: PageRecord): VNode => <Card record={record} />;
  const lanes = (titles: Partial<Record<Lane, string>>): VNode[] =>
    Object.entries(titles).map(([lane, title]) => {
      const records = (byLane.get(lane as Lane) ?? []).sort(inLaneOrder);
      return <CardSection key={lane} title={title} items={records} row={card} empty="Nothing here." />;
    });
  return (
    <div class="sheet kanban">
      <div class="lanes">{lanes(COLUMNS)}</div>
      <div class="lanes notes">{lanes(NOTES)}</div>
    </div>
  );
}
