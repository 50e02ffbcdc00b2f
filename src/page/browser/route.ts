import { useEffect, useState } from 'preact/hooks';

/** All that a reader has chosen. It lives in the address, so that any state of the page can be linked to. */
export type Route = Partial<
  Record<'view' | 'cluster' | 'with' | 'trouble' | 'place' | 'record' | 'theme' | Filter, string>
>;

export const FILTERS = ['q', 'type', 'status', 'priority', 'domain'] as const;
export type Filter = (typeof FILTERS)[number];

export const NO_FILTERS: Route = Object.fromEntries(FILTERS.map((filter) => [filter, '']));

export function isFiltered(route: Route): boolean {
  return FILTERS.some((filter) => route[filter]?.trim());
}

export function currentRoute(): Route {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

export function toHref(route: Route): string {
  return `#${new URLSearchParams(Object.entries(route).filter(([, value]) => value))}`;
}

/** Through `history`, because setting the hash to nothing scrolls to the top. */
function changeRoute(how: 'pushState' | 'replaceState', change: Route): void {
  history[how](null, '', toHref({ ...currentRoute(), ...change }));
  dispatchEvent(new Event('hashchange'));
}

export function go(change: Route): void {
  changeRoute('pushState', change);
}

/** Changes the route without adding to the browser's history, so that Back does not undo each keystroke. */
export function adjust(change: Route): void {
  changeRoute('replaceState', change);
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const follow = (): void => setRoute((shown) => (toHref(shown) === toHref(currentRoute()) ? shown : currentRoute()));
    addEventListener('hashchange', follow);
    // It may have changed between the first paint and now.
    follow();
    return () => removeEventListener('hashchange', follow);
  }, []);
  return route;
}
