import type { VNode } from 'preact';
import { compareText, plural } from '../../common/text.ts';
import { PRIORITIES, RECORD_TYPES } from '../../records/kinds.ts';
import { isClosed } from './catalog.ts';
import { usePage } from './context.ts';
import { adjust, FILTERS, type Filter } from './route.ts';
import { isFiltered } from './search.ts';

interface HeaderProps {
  views: { name: string; label: string }[];
  current: string;
  isConnected: boolean;
}

function switchTheme(theme: string | undefined): void {
  const isDark = theme ? theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  adjust({ theme: isDark ? 'light' : 'dark' });
}

export function Header({ views, current, isConnected }: HeaderProps): VNode {
  const { catalog, route, activity, href } = usePage();
  return (
    <div class="masthead">
      <h1>
        {catalog.project} <span>Engineering Board</span>
      </h1>
      <nav aria-label="Views">
        {views.map(({ name, label }) => (
          <a key={name} href={href({ view: name })} aria-current={name === current ? 'page' : undefined}>
            {label}
          </a>
        ))}
      </nav>
      {activity && (
        <span role="status" class={`badge ${isConnected ? 'good' : 'bad'}`}>
          {isConnected ? 'Live' : 'Disconnected'}
        </span>
      )}
      <button type="button" class="icon" aria-label="Switch light and dark" onClick={() => switchTheme(route.theme)}>
        <svg viewBox="0 0 16 16" aria-hidden="true">
          <circle cx="8" cy="8" r="6" />
          <path d="M8 2a6 6 0 0 1 0 12z" fill="currentColor" />
        </svg>
      </button>
    </div>
  );
}

function Choice({ filter, label, values }: { filter: Filter; label: string; values: readonly string[] }): VNode {
  const chosen = usePage().route[filter] ?? '';
  return (
    <select
      aria-label={label}
      class={chosen && 'chosen'}
      value={chosen}
      onChange={({ currentTarget }) => adjust({ [filter]: currentTarget.value })}
    >
      <option value="">{chosen ? `Any ${filter}` : label}</option>
      {values.map((value) => (
        <option key={value}>{value}</option>
      ))}
    </select>
  );
}

export function Filters(): VNode {
  const { catalog, route, matching, href } = usePage();
  const entries = catalog.records.filter(({ lane }) => lane);
  const open = entries.filter((entry) => !isClosed(entry));
  return (
    <search class="filters">
      <input
        id="search"
        type="search"
        aria-label="Search"
        placeholder="Search titles, files and text"
        aria-keyshortcuts="/"
        value={route.q ?? ''}
        onInput={({ currentTarget }) => adjust({ q: currentTarget.value })}
      />
      <Choice filter="type" label="Type" values={RECORD_TYPES} />
      <Choice filter="status" label="Status" values={['open', 'closed']} />
      <Choice filter="priority" label="Priority" values={PRIORITIES} />
      <Choice filter="domain" label="Domain" values={catalog.domains.toSorted(compareText)} />
      <p role="status">
        {isFiltered(route)
          ? plural(matching.size, 'record matches', 'records match')
          : `${plural(entries.length, 'entry', 'entries')} · ${open.length} open · ${plural(catalog.clusters.length, 'cluster')}`}
      </p>
      {isFiltered(route) && <a href={href(Object.fromEntries(FILTERS.map((filter) => [filter, ''])))}>Clear</a>}
    </search>
  );
}
