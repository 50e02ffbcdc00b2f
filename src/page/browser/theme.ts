import { useLayoutEffect } from 'preact/hooks';
import { adjust } from './route.ts';

const STORED_AS = 'engineering-board-theme';
const { dataset } = document.documentElement;

/** A browser may forbid storage. A choice then lasts until the page closes. */
function withStorage<Value>(use: (storage: Storage) => Value): Value | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

/** The page opens in the theme that its address names, or else in the one that the reader chose last. */
export function useTheme(linked: string | undefined): void {
  useLayoutEffect(() => {
    dataset.theme = linked ?? withStorage((storage) => storage.getItem(STORED_AS)) ?? '';
  }, []);
}

export function switchTheme(): void {
  const isDark = dataset.theme ? dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  const theme = isDark ? 'light' : 'dark';
  dataset.theme = theme;
  withStorage((storage) => storage.setItem(STORED_AS, theme));
  adjust({ theme: '' });
}
