import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Activity, PageRecord } from '../model.ts';
import type { Catalog } from './catalog.ts';
import type { Route } from './route.ts';
import type { Texts } from './search.ts';

export interface Page {
  catalog: Catalog;
  route: Route;
  /** The records that pass the search and the filters. */
  matching: Set<PageRecord>;
  texts?: Texts;
  activity?: Activity;
  /** A link to this page with part of its route changed. */
  href: (change: Route) => string;
}

export const PageContext = createContext<Page | undefined>(undefined);

export function usePage(): Page {
  return useContext(PageContext) as Page;
}
