import { useEffect, useState } from 'preact/hooks';
import type { PageData } from '../model.ts';
import type { Texts } from './search.ts';

/** The page's data. A served page keeps it current until the page closes. */
export function useData(initial: PageData): PageData & { isConnected: boolean } {
  const [data, setData] = useState({ ...initial, isConnected: true });
  useEffect(() => {
    if (!initial.activity) return;
    let events: EventSource | undefined;
    // A browser allows only six connections to one server, so a hidden tab disconnects.
    const connect = (): void => {
      events?.close();
      if (document.hidden) return;
      events = new EventSource('events');
      events.onmessage = (event) => setData((known) => ({ ...known, ...JSON.parse(event.data), isConnected: true }));
      events.onerror = () => setData((known) => ({ ...known, isConnected: false }));
    };
    connect();
    document.addEventListener('visibilitychange', connect);
  }, []);
  return data;
}

async function unpack(packed: string): Promise<Texts> {
  const binary = atob(packed);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  return new Map(await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate'))).json());
}

/** The records' full texts, unpacked once something needs them. */
export function useTexts(packed: string, isNeeded: boolean): Texts | undefined {
  const [known, setKnown] = useState<{ packed: string; texts: Texts }>();
  const isDue = isNeeded && known?.packed !== packed;
  useEffect(() => {
    let isWanted = isDue;
    if (isDue) void unpack(packed).then((texts) => isWanted && setKnown({ packed, texts }));
    return () => {
      isWanted = false;
    };
  }, [packed, isDue]);
  return known?.texts;
}
