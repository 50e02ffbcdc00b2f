import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { FILTERS, type Route } from './route.ts';

/* Decides where the scroll and the keyboard go when the route changes. */

type Link = HTMLAnchorElement | SVGAElement;

/** Scrolls whatever holds the link until it is back at this height. */
function holdAt(link: Element, top: number): void {
  for (let box = link.parentElement; box; box = box.parentElement) {
    const drift = link.getBoundingClientRect().top - top;
    if (Math.abs(drift) >= 1) box.scrollTop += drift;
  }
}

function scrollToTop(): void {
  for (const box of document.querySelectorAll('html, main, .ranking')) box.scrollTop = 0;
}

function revealChosenCard(takesFocus: boolean): void {
  const card = document.querySelector('.cluster.chosen');
  card?.scrollIntoView({ block: 'nearest' });
  const head = card?.querySelector('a');
  // A card that is taller than the window may have been lined up by its foot.
  head?.scrollIntoView({ block: 'nearest' });
  if (takesFocus) head?.focus({ preventScroll: true });
}

/** `isLoaded` is false while the card that the route names may still be on its way. */
export function useKeptPlace(route: Route, isLoaded: boolean): void {
  /** The link outside the panel that was followed last, and whether the last one anywhere leads to a card. */
  const followed = useRef<{ link?: Link; leadsToCard?: boolean }>({});
  useLayoutEffect(() => {
    const note = ({ target }: MouseEvent): void => {
      const link = (target as Element).closest<Link>('a');
      if (!link) return;
      followed.current.leadsToCard = link.hasAttribute('data-to-card');
      if (!link.closest('.panel')) followed.current.link = link;
    };
    addEventListener('click', note, true);
    return () => removeEventListener('click', note, true);
  }, []);

  // Measured while rendering, before the panel or a card has moved anything.
  const top = useMemo(() => followed.current.link?.getBoundingClientRect().top, [route]);
  const previous = useRef<{ route?: Route; isLoaded?: boolean }>({});
  useLayoutEffect(() => {
    const before = previous.current;
    const { link, leadsToCard } = followed.current;
    previous.current = { route, isLoaded };
    followed.current.leadsToCard = false;
    const hasChanged = (...parts: (keyof Route)[]): boolean =>
      parts.some((part) => route[part] !== before.route?.[part]);
    const canHold = link instanceof HTMLElement && link.isConnected && top !== undefined && route !== before.route;
    if (before.route && hasChanged('view', ...FILTERS)) scrollToTop();
    else if (canHold) holdAt(link, top);
    if (before.route?.record && !route.record) link?.focus({ preventScroll: true });
    if (leadsToCard || hasChanged('view', 'cluster', 'trouble') || (isLoaded && !before.isLoaded))
      revealChosenCard(Boolean(leadsToCard) && !route.record);
  }, [route, isLoaded]);
}
