import type { ComponentChildren, VNode } from 'preact';
import { usePage } from './context.ts';
import { IdLink, Inline } from './parts.tsx';
import { isFiltered, type Route } from './route.ts';

export interface RankedCardProps {
  rank: number;
  title: string;
  subtitle: string;
  score?: number;
  /** The route that opens it. */
  to: Route;
  isOpen: boolean;
  /** The route names it. The first card is open without that. */
  isChosen: boolean;
  notice?: string;
  children: ComponentChildren;
}

const MOST_MATCHES_NAMED = 6;

/** The frame of a cluster, or of a group of fixes. */
export function RankedCard({
  rank,
  title,
  subtitle,
  score,
  to,
  isOpen,
  isChosen,
  notice,
  children,
}: RankedCardProps): VNode {
  return (
    <li class={`cluster ${isOpen ? 'open' : ''} ${isChosen ? 'chosen' : ''}`}>
      <a class="cluster-head" href={usePage().href(to)} aria-current={isOpen}>
        <span class="rank">{rank}</span>
        <div>
          <h3>
            <Inline text={title} />
          </h3>
          <p>{subtitle}</p>
        </div>
        {score !== undefined && (
          <span class="score" title="Investigation score, out of 100">
            {score}
          </span>
        )}
      </a>
      {notice && <p class="callout warn">{notice}</p>}
      {children}
    </li>
  );
}

/** Says why a card is listed under a filter. */
export function MatchesWithin({ keys }: { keys: string[] }): VNode | null {
  const { catalog, route, matching } = usePage();
  if (!isFiltered(route)) return null;
  const matches = catalog.recordsAt(keys).filter((record) => matching.has(record));
  if (matches.length === 0) return <p class="callout warn">Nothing in it passes the filter. The link named it.</p>;
  return (
    <p class="callout accent within">
      Holds {matches.length === 1 ? 'the match' : `${matches.length} matches:`}{' '}
      {matches
        .slice(0, MOST_MATCHES_NAMED)
        .flatMap(({ key, id, title }) => [id ? <IdLink key={key} id={key} /> : title, ' '])}
      {matches.length > MOST_MATCHES_NAMED && '…'}
    </p>
  );
}
