import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { PageRecord } from '../model.ts';
import { usePage } from './context.ts';
import { NO_FILTERS } from './route.ts';

/** Goes right after the list that it lengthens, and hands the keyboard to the first new item. */
export function More({ left, onClick }: { left: number; onClick: () => void }): VNode | null {
  const button = useRef<HTMLButtonElement>(null);
  const clicked = useRef<{ list: Element; known: Set<Element> } | undefined>(undefined);
  useLayoutEffect(() => {
    const { list, known } = clicked.current ?? {};
    clicked.current = undefined;
    const added = [...(list?.children ?? [])].find((item) => !known?.has(item));
    added?.querySelector('a')?.focus({ preventScroll: true });
  }, [left]);
  if (left <= 0) return null;
  const lengthen = (): void => {
    const list = button.current?.previousElementSibling as Element;
    clicked.current = { list, known: new Set(list.children) };
    onClick();
  };
  return (
    <button ref={button} type="button" class="more" onClick={lengthen}>
      Show more ({left} left)
    </button>
  );
}

interface PagedProps<Item> {
  items: readonly Item[];
  /** How many are shown at first. Each click then shows three times as many. */
  firstCount?: number;
  row: (item: Item) => ComponentChildren;
  class?: string;
  empty?: string;
}

export function Paged<Item>({ items, firstCount = 8, row, empty, class: className }: PagedProps<Item>): VNode {
  const [factor, setFactor] = useState(1);
  if (items.length === 0 && empty) return <p class="empty">{empty}</p>;
  const shown = items.slice(0, firstCount * factor);
  return (
    <>
      <ul class={className}>
        {shown.map((item, index) => (
          <li key={(item as { key?: string }).key ?? index}>{row(item)}</li>
        ))}
      </ul>
      <More left={items.length - shown.length} onClick={() => setFactor(factor * 3)} />
    </>
  );
}

export function HiddenByFilter({ count }: { count: number }): VNode | null {
  const { href } = usePage();
  if (count === 0) return null;
  return (
    <p class="empty">
      {count} hidden by the filter. <a href={href(NO_FILTERS)}>Clear it</a>
    </p>
  );
}

interface SectionProps {
  title: string;
  count?: number;
  /** What a newcomer must know to read it. */
  lead?: string;
  children: ComponentChildren;
}

export function Section({ title, count, lead, children }: SectionProps): VNode {
  return (
    <section class="section" aria-label={title}>
      <h2>
        {title} <span class="count">{count}</span>
      </h2>
      {lead && <p class="lead">{lead}</p>}
      {children}
    </section>
  );
}

type CardsProps<Item> = PagedProps<Item> & Pick<SectionProps, 'title' | 'lead'>;

export function CardSection<Item>({ title, lead, ...list }: CardsProps<Item>): VNode {
  return (
    <Section title={title} lead={lead} count={list.items.length}>
      <Paged class="cards" {...list} />
    </Section>
  );
}

/** The cards of the records that pass the filter. It is called empty only when the filter hides nothing. */
export function RecordSection({ title, lead, items, empty, ...list }: CardsProps<PageRecord>): VNode {
  const { matching } = usePage();
  const passing = items.filter((record) => matching.has(record));
  return (
    <Section title={title} lead={lead} count={passing.length}>
      <Paged class="cards" {...list} items={passing} empty={items.length === 0 ? empty : undefined} />
      <HiddenByFilter count={items.length - passing.length} />
    </Section>
  );
}
