import type { VNode } from 'preact';
import { joinSome, plural } from '../../common/text.ts';
import type { Activity } from '../model.ts';
import { usePage } from './context.ts';
import { Badge, CardSection, IdLink, Paged, RecordRow } from './parts.tsx';

type Row<List extends keyof Activity> = Activity[List][number];

function Claim({ entry, session, worktree }: Row<'claims'>): VNode {
  const record = usePage().catalog.byKey.get(entry);
  return (
    <article class="card">
      <h3>{record ? <RecordRow record={record} /> : entry}</h3>
      <p class="aside">
        Held by {session} in {worktree}
      </p>
    </article>
  );
}

function renderSession({ id, state, mode, entry, worktree, lastActive }: Row<'sessions'>): VNode {
  return (
    <article class="card">
      <h3>
        {id} <Badge word={state} /> <Badge word={mode} /> {entry && <IdLink id={entry} />}
      </h3>
      <p class="aside">
        In {worktree}, last active {new Date(lastActive).toLocaleString()}
      </p>
    </article>
  );
}

function renderFinding({ type, title, files, evidence }: Row<'inbox'>): VNode {
  return (
    <article class="card">
      <h3>{title}</h3>
      <p class="aside">{[type, joinSome(files, 3)].filter(Boolean).join(' · ')}</p>
      {evidence && <blockquote>{evidence}</blockquote>}
    </article>
  );
}

function renderTroubleSpot({ title, why, files, commits }: Row<'trouble'>): VNode {
  const row = ({ id, title: subject, date }: (typeof commits)[number]): VNode => (
    <p class="row">
      <span class="id">{id.slice(0, 7)}</span> <span class="title">{subject}</span> <time>{date.slice(0, 10)}</time>
    </p>
  );
  return (
    <article class="card">
      <h3>{title}</h3>
      <p class="aside">
        {plural(commits.length, 'fix', 'fixes')} in {joinSome(files, 3)}. {why}
      </p>
      <Paged items={commits} firstCount={4} row={row} />
    </article>
  );
}

export function ActivityView(): VNode {
  const { claims, sessions, inbox, trouble } = usePage().activity as Activity;
  return (
    <div class="sheet columns">
      <div>
        <CardSection title="Claims" items={claims} row={(claim) => <Claim {...claim} />} empty="No entry is claimed." />
        <CardSection title="Sessions" items={sessions} row={renderSession} empty="No session is in flight." />
      </div>
      <CardSection title="Inbox" items={inbox} row={renderFinding} empty="No finding waits for review." />
      <CardSection
        title="Trouble spots in git history"
        items={trouble}
        row={renderTroubleSpot}
        empty="None found so far."
      />
    </div>
  );
}
