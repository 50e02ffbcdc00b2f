import type { VNode } from 'preact';
import { joinSome, plural } from '../../common/text.ts';
import type { Activity } from '../model.ts';
import { usePage } from './context.ts';
import { Badge, IdLink, Paged, RecordRow, Section } from './parts.tsx';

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

function Session({ id, state, mode, entry, worktree, lastActive }: Row<'sessions'>): VNode {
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

function Finding({ type, title, files, evidence }: Row<'inbox'>): VNode {
  return (
    <article class="card">
      <h3>{title}</h3>
      <p class="aside">{[type, joinSome(files, 3)].filter(Boolean).join(' · ')}</p>
      {evidence && <blockquote>{evidence}</blockquote>}
    </article>
  );
}

function TroubleSpot({ title, files, commits }: Row<'trouble'>): VNode {
  const row = ({ id, title: subject, date }: (typeof commits)[number]): VNode => (
    <p class="row">
      <span class="id">{id.slice(0, 7)}</span> <span class="title">{subject}</span> <time>{date.slice(0, 10)}</time>
    </p>
  );
  return (
    <article class="card">
      <h3>{title}</h3>
      <p class="aside">
        {plural(commits.length, 'fix', 'fixes')} in {joinSome(files, 3)}
      </p>
      <Paged items={commits} step={4} row={row} />
    </article>
  );
}

function Listing<Item extends object>(props: {
  title: string;
  items: Item[];
  Card: (item: Item) => VNode;
  empty: string;
}): VNode {
  const { title, items, Card, empty } = props;
  return (
    <Section title={title} count={items.length}>
      <Paged class="cards" items={items} step={8} row={(item) => <Card {...item} />} empty={empty} />
    </Section>
  );
}

export function ActivityView(): VNode {
  const { claims, sessions, inbox, trouble } = usePage().activity as Activity;
  return (
    <div class="sheet columns">
      <div>
        <Listing title="Claims" items={claims} Card={Claim} empty="No entry is claimed." />
        <Listing title="Sessions" items={sessions} Card={Session} empty="No session is in flight." />
      </div>
      <Listing title="Inbox" items={inbox} Card={Finding} empty="No finding waits for review." />
      <Listing title="Trouble spots in git history" items={trouble} Card={TroubleSpot} empty="None found so far." />
    </div>
  );
}
