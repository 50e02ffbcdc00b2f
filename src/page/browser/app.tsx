import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import type { PageData } from '../model.ts';
import { ActivityView } from './activity-view.tsx';
import { buildCatalog } from './catalog.ts';
import { type Page, PageContext } from './context.ts';
import { useData, useTexts } from './data.ts';
import { Filters, Header } from './header.tsx';
import { HistoryView } from './history/history-view.tsx';
import { Investigations } from './investigations/investigations.tsx';
import { Kanban } from './kanban.tsx';
import { useKeptPlace } from './keep-place.ts';
import { Knowledge } from './knowledge.tsx';
import { BoardGone, Disconnection, Problems } from './notices.tsx';
import { RecordPanel } from './panel/record-panel.tsx';
import { currentRoute, go, toHref, useRoute } from './route.ts';
import { findMatching } from './search/matcher.ts';
import { useTheme } from './theme.ts';

const VIEWS = [
  { name: 'investigations', label: 'Investigations', View: Investigations },
  { name: 'history', label: 'History', View: HistoryView },
  { name: 'board', label: 'Board', View: Kanban },
  { name: 'knowledge', label: 'Knowledge', View: Knowledge },
  { name: 'activity', label: 'Activity', View: ActivityView },
];

function onKey(event: KeyboardEvent): void {
  const isTyping = event.target instanceof HTMLInputElement;
  if (event.key === 'Escape' && !isTyping && currentRoute().record) go({ record: '' });
  if (event.key !== '/' || isTyping || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  document.getElementById('search')?.focus();
}

/** The page opens on what is known, which is git history until entries form a cluster. */
function chooseFirstView({ board, history, server }: PageData): string {
  const hasHistory = history.records.length > 0 || server?.reading !== undefined;
  return board.clusters.length === 0 && hasHistory && !currentRoute().cluster ? 'history' : 'investigations';
}

export function App({ initial }: { initial: PageData }): VNode {
  const data = useData(initial);
  const { board, history, activity, notes, server, isConnected } = data;
  const [firstView] = useState(() => chooseFirstView(initial));
  const views = VIEWS.filter(({ name }) => name !== 'activity' || activity);
  const addressed = useRoute();
  const { name: view = firstView, View = Investigations } =
    views.find(({ name }) => name === addressed.view) ?? views.find(({ name }) => name === firstView) ?? {};
  const route = useMemo(() => ({ ...addressed, view }), [addressed, view]);
  const { q, type, status, priority, domain, record } = route;
  const catalog = useMemo(() => buildCatalog(data), [board, history, notes]);
  const texts = useTexts(catalog.shelves, Boolean(q || record) || view === 'history' || view === 'activity');
  const searched = q ? texts : undefined;
  const matching = useMemo(
    () => findMatching(catalog, route, searched),
    [catalog, searched, q, type, status, priority, domain],
  );
  useTheme(route.theme);
  useKeptPlace(route, !route.trouble || history.trouble.length > 0);
  useLayoutEffect(() => {
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);

  const page: Page = {
    ...{ catalog, route, matching, texts, activity, notes },
    reading: (server ?? history).reading,
    href: (change) => toHref({ ...route, ...change }),
  };
  const gone = server?.gone;
  return (
    <PageContext.Provider value={page}>
      <header>
        <Header views={views} current={view} isConnected={isConnected} />
        {!gone && catalog.records.length > 0 && <Filters />}
        {!isConnected && <Disconnection />}
        <Problems notices={[board, activity, notes].flatMap((part) => part?.notices ?? [])} />
      </header>
      <div class="workspace">
        <main key={view}>{gone ? <BoardGone gone={gone} /> : <View />}</main>
        {record && !gone && <RecordPanel recordKey={record} />}
      </div>
    </PageContext.Provider>
  );
}
