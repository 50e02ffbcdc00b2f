import type { ComponentChildren, VNode } from 'preact';
import { ID_IN_PROSE_SOURCE } from '../../records/ids.ts';
import type { PageRecord } from '../model.ts';
import { getColour, isClosed } from './catalog.ts';
import { usePage } from './context.ts';

const TONES = new Map(
  Object.entries({
    good: ['confirmed', 'supported', 'held', 'resolved', 'running'],
    bad: ['rejected', 'failed', 'P0', 'blocked', 'interrupted', 'reverted'],
    warn: ['weakened', 'contested', 'partial', 'P1', 'paused', 'unreviewed'],
    accent: ['proposed', 'in_progress', 'reopened'],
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
  const record = catalog.find(id);
  if (!record) return <span class="id">{id}</span>;
  return (
    <a class="id" href={href({ record: record.key })} title={record.title}>
      {record.id}
    </a>
  );
}

export function RecordRow({ record, children }: { record: PageRecord; children?: ComponentChildren }): VNode {
  return (
    <a class="row" href={usePage().href({ record: record.key })}>
      {record.lane && <Dot domain={record.domain} isHollow={isClosed(record)} />}
      {record.type !== 'finding' && record.type !== 'fix' && <span class="id">{record.id}</span>}
      <span class="title">
        <Inline text={record.title} />
      </span>
      {children}
    </a>
  );
}

/** One term of a `dl.points`, left out when it has no items. */
export function Points({ term, items }: { term: string; items: ComponentChildren[] }): VNode | null {
  const present = items.filter(Boolean);
  if (present.length === 0) return null;
  return (
    <div>
      <dt>{term}</dt>
      {present.map((item, index) => (
        <dd key={index}>{typeof item === 'string' ? <Inline text={item} /> : item}</dd>
      ))}
    </div>
  );
}

export function LocalTime({ at }: { at: string }): VNode {
  return <time dateTime={at}>{new Date(at).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' })}</time>;
}

/** A sentence, with each id in it linked. */
export function LinkedIds({ text }: { text: string }): VNode {
  const parts = text.split(new RegExp(`\\b(${ID_IN_PROSE_SOURCE})\\b`));
  return <>{parts.map((part, index) => (index % 2 ? <IdLink key={index} id={part} /> : part))}</>;
}

export function DatedRow({ record }: { record: PageRecord }): VNode {
  return (
    <RecordRow record={record}>
      <time>{record.discovered}</time>
    </RecordRow>
  );
}
