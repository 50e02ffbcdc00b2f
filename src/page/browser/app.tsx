import type { VNode } from 'preact';
import { useLayoutEffect, useMemo } from 'preact/hooks';
import { plural } from '../../common/text.ts';
import type { PageData } from '../model.ts';
import { ActivityView } from './activity-view.tsx';
import { buildCatalog } from './catalog.ts';
import { type Page, PageContext } from './context.ts';
import { useData, useTexts } from './data.ts';
import { Filters, Header } from './header.tsx';
import { Investigations } from './investigations.tsx';
import { Kanban } from './kanban.tsx';
import { Knowledge } from './knowledge.tsx';
import { Paged } from './parts.tsx';
import { RecordPanel } from './record-panel.tsx';
import { go, toHref, useRoute } from './route.ts';
import { matcherFor } from './search.ts';

const VIEWS = [
  { name: '', label: 'Investigations', View: Investigations },
  { name: 'board', label: 'Board', View: Kanban },
  { name: 'knowledge', label: 'Knowledge', View: Knowledge },
  { name: 'activity', label: 'Activity', View: ActivityView },
];

function onKey(event: KeyboardEvent): void {
  const isTyping = event.target instanceof HTMLInputElement;
  if (event.key === 'Escape' && !isTyping) go({ record: '' });
  if (event.key !== '/' || isTyping || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  document.getElementById('search')?.focus();
}

function Notices({ notices }: { notices: string[] }): VNode | null {
  if (notices.length === 0) return null;
  return (
    <details class="notices">
      <summary>{plural(notices.length, 'problem')} in the board's files. The rest is shown.</summary>
      <Paged items={notices} row={(notice) => notice} />
      <p>
        <code>engineering-board doctor</code> checks them all.
      </p>
    </details>
  );
}

function FirstSteps(): VNode {
  return (
    <section class="first-steps">
      <h2>Nothing is on this board yet</h2>
      <p>Once two entries share a pattern, this page shows what keeps breaking and what is known about why.</p>
      <ol>
        <li>
          Work with your agent as usual, then run <code>/board-promote</code> to keep what it noticed.
        </li>
        <li>
          Or start from the fixes in git history, with <code>engineering-board trouble</code>.
        </li>
        <li>
          To see a filled page first, run <code>engineering-board demo</code>.
        </li>
      </ol>
    </section>
  );
}

export function App({ initial }: { initial: PageData }): VNode {
  const { board, activity, isConnected } = useData(initial);
  const route = useRoute();
  const { q, type, status, priority, domain, theme } = route;
  const catalog = useMemo(() => buildCatalog(board), [board]);
  const texts = useTexts(board.texts, Boolean(q || route.record));
  const searched = q ? texts : undefined;
  const matching = useMemo(
    () => new Set(catalog.records.filter(matcherFor({ q, type, status, priority, domain }, searched))),
    [catalog, searched, q, type, status, priority, domain],
  );
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme ?? '';
  }, [theme]);
  useLayoutEffect(() => {
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);

  const views = VIEWS.filter(({ name }) => name !== 'activity' || activity);
  const { name = '', View = Investigations } = views.find((view) => view.name === route.view) ?? {};
  const isAboutRecords = name !== 'activity';
  const isEmpty = isAboutRecords && board.records.length === 0;
  const page: Page = { catalog, route, matching, texts, activity, href: (change) => toHref({ ...route, ...change }) };
  return (
    <PageContext.Provider value={page}>
      <header>
        <Header views={views} current={name} isConnected={isConnected} />
        {isAboutRecords && !isEmpty && <Filters />}
        <Notices notices={[...board.notices, ...(activity?.notices ?? [])]} />
      </header>
      <div class="workspace">
        <main key={name}>{isEmpty ? <FirstSteps /> : <View />}</main>
        {route.record && <RecordPanel recordKey={route.record} />}
      </div>
    </PageContext.Provider>
  );
}
