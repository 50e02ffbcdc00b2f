import type { VNode } from 'preact';
import type { Activity, Briefing, PageRecord } from '../model.ts';
import { OwnCause } from './conclusion-details.tsx';
import { usePage } from './context.ts';
import { CardSection, RecordSection } from './lists.tsx';
import { Badge, IdLink, LocalTime, RecordRow } from './parts.tsx';
import { MatchList } from './search/matches.tsx';

type Row<List extends keyof Activity> = Activity[List][number];

export function HeldBy({ claim: { holder, worktree, expires_at } }: { claim: Row<'claims'> }): VNode {
  return (
    <p class="callout accent">
      Held by <b>{holder}</b> in {worktree}. The claim expires <LocalTime at={expires_at} /> unless that session acts
      again.
    </p>
  );
}

function Claim({ claim }: { claim: Row<'claims'> }): VNode {
  const record = usePage().catalog.byKey.get(claim.entry);
  return (
    <article class="card">
      <h3>{record ? <RecordRow record={record} /> : claim.entry}</h3>
      <HeldBy claim={claim} />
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
        In {worktree}, last active <LocalTime at={lastActive} />
      </p>
    </article>
  );
}

function Note({ record }: { record: PageRecord }): VNode {
  const body = usePage().texts?.get(record.key)?.body;
  return (
    <article class="card">
      <h3>
        <RecordRow record={record}>
          <Badge word={record.type} />
        </RecordRow>
      </h3>
      <p class="aside">{[record.discovered, ...(record.files ?? []).slice(0, 3)].filter(Boolean).join(' · ')}</p>
      {body && <blockquote class="plain">{body}</blockquote>}
      <OwnCause record={record} />
    </article>
  );
}

function Told({ at, session, isToSubagent, occasion, quote, text, about }: Briefing): VNode {
  const named = usePage().catalog.recordsAt(about);
  return (
    <article class="card">
      <h3>{occasion}</h3>
      <p class="aside">
        <LocalTime at={at} /> · {isToSubagent && 'a subagent of '}session {session}
      </p>
      {quote && <blockquote class="plain">{quote}</blockquote>}
      {text ? <p class="told plain">{text}</p> : <p class="aside">Its words were not kept.</p>}
      {named.map((record) => (
        <RecordRow key={record.key} record={record} />
      ))}
    </article>
  );
}

export function ActivityView(): VNode {
  const { route, activity, notes } = usePage();
  const { claims, sessions } = activity as Activity;
  return (
    <div class="sheet">
      {route.q && <MatchList firstCount={3} />}
      <div class="columns">
        {notes ? (
          <>
            <RecordSection
              title="Inbox"
              lead="What agents noticed and fixed. Nobody has reviewed it, and it stays in this clone until /board-promote."
              items={notes.records}
              row={(record) => <Note record={record} />}
              empty="No finding or fix waits for review."
            />
            <CardSection
              title="What agents were told"
              lead="Each time that memory spoke unasked: what prompted it, and its words."
              items={notes.briefings}
              row={(briefing) => <Told {...briefing} />}
              empty="Nothing lately. Memory speaks only when something earlier bears on the work."
            />
          </>
        ) : (
          <p class="empty">
            The inbox and what agents were told are private. To see them, open the whole address that{' '}
            <code>engineering-board view --serve</code> printed.
          </p>
        )}
        <div>
          <CardSection
            title="Claims"
            items={claims}
            row={(claim) => <Claim claim={claim} />}
            empty="No entry is claimed."
          />
          <CardSection title="Sessions" items={sessions} row={renderSession} empty="No session is in flight." />
        </div>
      </div>
    </div>
  );
}
