import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { PageRecord } from '../model.ts';
import { getColour, isClosed } from './catalog.ts';
import { usePage } from './context.ts';

const TONES = new Map(
  Object.entries({
    good: ['confirmed', 'supported', 'held', 'resolved', 'running'],
    bad: ['rejected', 'failed', 'P0', 'blocked', 'interrupted'],
    warn: ['weakened', 'contested', 'partial', 'P1', 'paused'],
    accent: ['proposed', 'in_progress'],
  }).flatMap(([tone, words]) => words.map((word) => [word, tone])),
);

export function chooseTone(word: string): string {
  return TONES.get(word) ?? '';
}

export function Badge({ word }: { word: string }): VNode {
  return <span class={`badge ${chooseTone(word)}`}>{word.replaceAll('_', ' ')}</span>;
}

export function Dot({ domain, isHollow }: { domain: string | undefined; isHollow?: boolean }): VNode {
  return <i class={isHollow ? 'dot hollow' : 'dot'} style={{ color: getColour(usePage().catalog, domain) }} />;
}

/** One line of a record's text, with what is between backticks set as code. */
export function Inline({ text }: { text: string }): VNode {
  return <>{text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</>;
}

/** An id, linked when it names a record. */
export function IdLink({ id }: { id: string }): VNode {
  const { catalog, href } = usePage();
  if (!catalog.byKey.has(id)) return <span class="id">{id}</span>;
  return (
    <a class="id" href={href({ record: id })}>
      {id}
    </a>
  );
}

export function RecordRow({ record, children }: { record: PageRecord; children?: ComponentChildren }): VNode {
  return (
    <a class="row" href={usePage().href({ record: record.key })}>
      {record.lane && <Dot domain={record.domain} isHollow={isClosed(record)} />}
      <span class="id">{record.id}</span>
      <span class="title">
        <Inline text={record.title} />
      </span>
      {children}
    </a>
  );
}

export function More({ left, onClick }: { left: number; onClick: () => void }): VNode | null {
  if (left <= 0) return null;
  return (
    <button type="button" class="more" onClick={onClick}>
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
  const [count, setCount] = useState(firstCount);
  if (items.length === 0 && empty) return <p class="empty">{empty}</p>;
  return (
    <>
      <ul class={className}>
        {items.slice(0, count).map((item, index) => (
          <li key={(item as { key?: string }).key ?? index}>{row(item)}</li>
        ))}
      </ul>
      <More left={items.length - count} onClick={() => setCount(count * 3)} />
    </>
  );
}

interface SectionProps {
  title: string;
  count?: number;
  children: ComponentChildren;
}

export function Section({ title, count, children }: SectionProps): VNode {
  return (
    <section class="section" aria-label={title}>
      <h2>
        {title} <span class="count">{count}</span>
      </h2>
      {children}
    </section>
  );
}

export function CardSection<Item>({ title, ...list }: PagedProps<Item> & { title: string }): VNode {
  return (
    <Section title={title} count={list.items.length}>
      <Paged class="cards" {...list} />
    </Section>
  );
}
