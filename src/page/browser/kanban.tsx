import type { VNode } from 'preact';
import { indexBy, unique } from '../../common/collections.ts';
import { DAY_MS } from '../../common/dates.ts';
import { compareText } from '../../common/text.ts';
import { priorityRank } from '../../records/kinds.ts';
import type { Lane, PageRecord } from '../model.ts';
import { isClosed, newestFirst } from './catalog.ts';
import { usePage } from './context.ts';
import { FirstSteps } from './first-steps.tsx';
import { RecordSection } from './lists.tsx';
import { Badge, Dot, Inline } from './parts.tsx';
import { MatchList } from './search/matches.tsx';

const COLUMNS = { todo: 'To do', review: 'Review', validate: 'Validate', done: 'Done' };
const NOTES = { question: 'Questions', observation: 'Observations' };

/** Work in hand and today's work lead a lane. An import can date hundreds of entries today, hence the limit. */
const MOST_PUT_FIRST = 12;
const OTHERS_SHOWN = 8;

const lastDay = ({ closedOn, discovered = '' }: PageRecord): string => closedOn ?? discovered;

/** Records are dated in UTC, where the reader's today may have begun on the day before. */
function isOfToday(record: PageRecord): boolean {
  return Date.parse(lastDay(record)) + DAY_MS > new Date().setHours(0, 0, 0, 0);
}

/** Open work by urgency, then closed work with the latest first. */
function inLaneOrder(a: PageRecord, b: PageRecord): number {
  if (isClosed(a) !== isClosed(b)) return isClosed(a) ? 1 : -1;
  const order = isClosed(a) ? compareText(lastDay(b), lastDay(a)) : priorityRank(a.priority) - priorityRank(b.priority);
  return order || newestFirst(a, b);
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
        {isOfToday(record) && <Badge word="today" />}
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
  const { catalog, route, activity } = usePage();
  if (catalog.entries.length === 0) return <FirstSteps />;
  const byLane = indexBy(catalog.entries, ({ lane }) => [lane]);
  const isInHand = ({ id, state }: PageRecord): boolean =>
    state === 'in_progress' || Boolean(activity?.claims.some(({ entry }) => entry === id));
  const card = (record: PageRecord): VNode => <Card record={record} />;
  const lanes = (titles: Partial<Record<Lane, string>>): VNode[] =>
    Object.entries(titles).map(([lane, title]) => {
      const records = (byLane.get(lane as Lane) ?? []).sort(inLaneOrder);
      const current = unique([...records.filter(isInHand), ...records.filter(isOfToday)]).slice(0, MOST_PUT_FIRST);
      const list = { items: unique([...current, ...records]), firstCount: current.length + OTHERS_SHOWN };
      return <RecordSection key={lane} title={title} {...list} row={card} empty="Nothing here." />;
    });
  return (
    <div class="sheet kanban">
      {route.q && <MatchList firstCount={3} />}
      <div class="lanes">{lanes(COLUMNS)}</div>
      <div class="lanes notes">{lanes(NOTES)}</div>
    </div>
  );
}
