import type { VNode } from 'preact';
import { unique } from '../../common/collections.ts';
import { compareText, plural } from '../../common/text.ts';
import { PRIORITIES } from '../../records/kinds.ts';
import { isClosed } from './catalog.ts';
import { usePage } from './context.ts';
import { adjust, type Filter, isFiltered, NO_FILTERS } from './route.ts';
import { switchTheme } from './theme.ts';

interface HeaderProps {
  views: { name: string; label: string }[];
  current: string;
  isConnected: boolean;
}

export function Header({ views, current, isConnected }: HeaderProps): VNode {
  const { catalog, activity, href } = usePage();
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
      <button type="button" class="icon" aria-label="Switch light and dark" onClick={switchTheme}>
        <svg viewBox="0 0 16 16" aria-hidden="true">
          <circle cx="8" cy="8" r="6" />
          <path d="M8 2a6 6 0 0 1 0 12z" fill="currentColor" />
        </svg>
      </button>
    </div>
  );
}

/** A card that was chosen earlier would stay open among the results, as if it were one. */
function setFilter(filter: Filter, value: string): void {
  adjust({ [filter]: value, cluster: '', with: '', trouble: '', place: '' });
}

function Choice({ filter, label, values }: { filter: Filter; label: string; values: readonly string[] }): VNode {
  const chosen = usePage().route[filter] ?? '';
  return (
    <select
      aria-label={label}
      class={chosen && 'chosen'}
      value={chosen}
      onChange={({ currentTarget }) => setFilter(filter, currentTarget.value)}
    >
      <option value="">{chosen ? `Any ${filter}` : label}</option>
      {unique([...values, chosen].filter(Boolean)).map((value) => (
        <option key={value}>{value}</option>
      ))}
    </select>
  );
}

export function Filters(): VNode {
  const { catalog, route, matching, href } = usePage();
  const { entries, clusters, history } = catalog;
  const open = entries.filter((entry) => !isClosed(entry));
  const totals = [
    entries.length > 0 && `${plural(entries.length, 'entry', 'entries')}, ${open.length} open`,
    clusters.length > 0 && plural(clusters.length, 'cluster'),
    history.commitCount > 0 && plural(history.commitCount, 'commit'),
  ];
  return (
    <search class="filters">
      <input
        id="search"
        type="search"
        aria-label="Search"
        placeholder="Search entries, fixes, files and causes"
        aria-keyshortcuts="/"
        value={route.q ?? ''}
        onInput={({ currentTarget }) => setFilter('q', currentTarget.value)}
      />
      {entries.length > 0 && (
        <>
          <Choice filter="type" label="Type" values={unique(catalog.records.map(({ type }) => type))} />
          <Choice filter="status" label="Status" values={['open', 'closed']} />
          <Choice filter="priority" label="Priority" values={PRIORITIES} />
          <Choice filter="domain" label="Domain" values={catalog.domains.toSorted(compareText)} />
        </>
      )}
      <p role="status">
        {isFiltered(route) ? plural(matching.size, 'match', 'matches') : totals.filter(Boolean).join(' · ')}
      </p>
      {isFiltered(route) && <a href={href(NO_FILTERS)}>Clear</a>}
    </search>
  );
}
