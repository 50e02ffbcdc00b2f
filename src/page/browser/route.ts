import { useEffect, useState } from 'preact/hooks';

/** All that a reader has chosen. It lives in the address, so that any state of the page can be linked to. */
export type Route = Partial<Record<'view' | 'cluster' | 'record' | 'theme' | Filter, string>>;

export const FILTERS = ['q', 'type', 'status', 'priority', 'domain'] as const;
export type Filter = (typeof FILTERS)[number];

const currentRoute = (): Route => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export function toHref(route: Route): string {
  return `#${new URLSearchParams(Object.entries(route).filter(([, value]) => value))}`;
}

export function go(change: Route): void {
  location.hash = toHref({ ...currentRoute(), ...change });
}

/** Changes the route without adding to the browser's history, so that Back does not undo each keystroke. */
export function adjust(change: Route): void {
  history.replaceState(null, '', toHref({ ...currentRoute(), ...change }));
  dispatchEvent(new Event('hashchange'));
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const follow = (): void => setRoute(currentRoute());
    addEventListener('hashchange', follow);
    // It may have changed between the first paint and now.
    setRoute((shown) => (toHref(shown) === toHref(currentRoute()) ? shown : currentRoute()));
    return () => removeEventListener('hashchange', follow);
  }, []);
  return route;
}
