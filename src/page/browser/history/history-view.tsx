import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { unique } from '../../../common/collections.ts';
import { plural } from '../../../common/text.ts';
import type { PageRecord } from '../../model.ts';
import { newestFirst } from '../catalog.ts';
import { OwnCause } from '../conclusion-details.tsx';
import { usePage } from '../context.ts';
import { HiddenByFilter, More, RecordSection, Section } from '../lists.tsx';
import { Badge, RecordRow } from '../parts.tsx';
import { isFiltered } from '../route.ts';
import { MatchList } from '../search/matches.tsx';
import { FixMap } from './fix-map.tsx';
import { TroubleCard } from './trouble-card.tsx';

const GROUPS_AT_A_TIME = matchMedia('(max-width: 800px)').matches ? 3 : 5;
const NO_CAUSES = 'No commit or entry says "Cause:" yet. From now on, the causes that your agents find are kept.';

function Summary(): VNode {
  const { catalog, reading } = usePage();
  const { commitCount, fixCount, mappedFixes, notices } = catalog.history;
  return (
    <div class="summary">
      {commitCount > 0 && (
        <p>
          {catalog.history.reading ? 'This page covers the latest' : 'Git history holds'}{' '}
          <b>{plural(commitCount, 'commit')}</b>, and by their messages{' '}
          <b>{plural(fixCount, 'is a fix', 'are fixes')}</b>.
          {mappedFixes < fixCount && ` This page has the latest ${mappedFixes}.`} Agents are told of one when it bears
          on their work.
        </p>
      )}
      {commitCount === 0 && !reading && notices.length === 0 && <p>There is no git history to show.</p>}
      {reading && (
        <p class="callout accent" role="status">
          Git history is still being read, so this is not all. {reading}
        </p>
      )}
      {notices.map((notice) => (
        <p key={notice} class="aside">
          {notice}
        </p>
      ))}
    </div>
  );
}

function RecurringTrouble(): VNode {
  const { catalog, route, matching, reading } = usePage();
  const [count, setCount] = useState(GROUPS_AT_A_TIME);
  const { trouble } = catalog.history;
  const found = trouble.filter(({ commits }) => catalog.recordsAt(commits).some((fix) => matching.has(fix)));
  const chosen = trouble.find(({ key }) => key === route.trouble);
  const open = route.trouble ? chosen : found[0];
  const shown = unique([...found.slice(0, count), ...(open ? [open] : [])]);
  const all = unique([...found, ...shown]).length;
  return (
    <Section
      title={isFiltered(route) ? 'Recurring trouble that holds a match' : 'Recurring trouble'}
      lead="Fixes that came back to the same code and look alike. Each group is a lead, not a proven common cause."
      count={found.length}
    >
      {route.trouble && !chosen && !reading && (
        <p class="callout warn">The group that this link named is no longer listed.</p>
      )}
      {trouble.length === 0 && <p class="empty">{reading ? 'None found so far.' : 'None was found in git history.'}</p>}
      <ol>
        {shown.map((group) => (
          <TroubleCard key={group.key} trouble={group} isOpen={group === open} isChosen={group === chosen} />
        ))}
      </ol>
      <More left={all - shown.length} onClick={() => setCount(count + GROUPS_AT_A_TIME)} />
      <HiddenByFilter count={trouble.length - all} />
    </Section>
  );
}

function renderLesson(record: PageRecord): VNode {
  return (
    <article class="card lesson">
      <RecordRow record={record}>
        {record.state === 'unreviewed' && <Badge word={record.state} />}
        <time>{record.discovered}</time>
      </RecordRow>
      <OwnCause record={record} />
    </article>
  );
}

export function HistoryView(): VNode {
  const { catalog, route, reading } = usePage();
  const hasTrouble = catalog.history.trouble.length > 0;
  const lessons = (isWanted: (record: PageRecord) => unknown) => ({
    items: catalog.records.filter(isWanted).sort(newestFirst),
    firstCount: 3,
    row: renderLesson,
  });
  return (
    <div class="sheet history">
      {route.q ? <MatchList /> : <Summary />}
      <div class="halves">
        <div>
          <RecurringTrouble />
          {!hasTrouble && <FixMap />}
        </div>
        <div>
          {hasTrouble && <FixMap />}
          <RecordSection
            title="Causes"
            lead="Why a bug happened, in the words of whoever fixed it."
            {...lessons(({ cause, failure }) => cause && !failure)}
            empty={reading ? 'None found so far.' : NO_CAUSES}
          />
          <RecordSection
            title="Dead ends"
            lead="Changes that were taken back, and suspects that were ruled out."
            {...lessons(({ ruledOut, failure }) => ruledOut || failure)}
            empty="None so far."
          />
        </div>
      </div>
    </div>
  );
}
