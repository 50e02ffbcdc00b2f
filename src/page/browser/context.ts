import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { PageData, PageRecord, Texts } from '../model.ts';
import type { Catalog } from './catalog.ts';
import type { Route } from './route.ts';

export interface Page extends Pick<PageData, 'activity' | 'notes'> {
  catalog: Catalog;
  route: Route;
  /** The records that pass the search and the filters. */
  matching: Set<PageRecord>;
  texts?: Texts;
  /** How far git history has been read, until it all has. */
  reading?: string;
  /** A link to this page with part of its route changed. */
  href: (change: Route) => string;
}

export const PageContext = createContext<Page | undefined>(undefined);

export function usePage(): Page {
  return useContext(PageContext) as Page;
}
