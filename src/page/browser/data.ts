import { useEffect, useState } from 'preact/hooks';
import { memoize } from '../../common/collections.ts';
import type { PageData, Shelf, Texts } from '../model.ts';

/** The server speaks every second. */
const LONGEST_SILENCE_MS = 4000;
const RETRY_MS = 1000;

/** Follows the server until the page closes. `hear` gets undefined when the connection fails or falls silent. */
function listen(hear: (change?: Partial<PageData>) => void): void {
  let events: EventSource | undefined;
  let timer: number | undefined;
  const after = (delay: number, act: () => void): void => {
    clearTimeout(timer);
    timer = window.setTimeout(act, delay);
  };
  const lose = (): void => {
    hear();
    after(RETRY_MS, connect);
  };
  const connect = (): void => {
    events?.close();
    clearTimeout(timer);
    // A browser allows only six connections to one server, so a hidden tab disconnects.
    if (document.hidden) return;
    events = new EventSource(`events${location.search}`);
    after(LONGEST_SILENCE_MS, lose);
    events.onerror = lose;
    events.onmessage = ({ data }) => {
      after(LONGEST_SILENCE_MS, lose);
      hear(JSON.parse(data));
    };
  };
  connect();
  document.addEventListener('visibilitychange', connect);
}

/** The page's data. A served page keeps it current. */
export function useData(initial: PageData): PageData & { isConnected: boolean } {
  const [data, setData] = useState({ ...initial, isConnected: true });
  useEffect(() => {
    if (!initial.server) return;
    listen((change) => {
      // After an upgrade, this script may not understand the data.
      if (change?.server && change.server.build !== initial.server?.build) return location.reload();
      const isConnected = change !== undefined;
      const isNews = Object.keys(change ?? {}).length > 0;
      setData((known) => (isNews || known.isConnected !== isConnected ? { ...known, ...change, isConnected } : known));
    });
  }, []);
  return data;
}

const unpack = memoize(({ texts }: Shelf): Promise<Iterable<Parameters<Texts['set']>>> => {
  const binary = atob(texts);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate'))).json();
});

/** The records' full texts, unpacked once something needs them. */
export function useTexts(shelves: readonly Shelf[], isNeeded: boolean): Texts | undefined {
  const [known, setKnown] = useState<{ shelves: readonly Shelf[]; texts: Texts }>();
  const isDue = isNeeded && known?.shelves !== shelves;
  useEffect(() => {
    let isWanted = isDue;
    if (isDue) {
      void Promise.all(shelves.map(unpack)).then((parts) => {
        if (isWanted) setKnown({ shelves, texts: new Map(parts.flatMap((part) => [...part])) });
      });
    }
    return () => {
      isWanted = false;
    };
  }, [shelves, isDue]);
  return known?.texts;
}
