import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { PageRecord } from '../../model.ts';
import { isOnBoard } from '../catalog.ts';
import { usePage } from '../context.ts';
import { Paged, Section } from '../lists.tsx';
import { Badge, RecordRow } from '../parts.tsx';
import { bestFirst, listPassages } from './matcher.ts';
import { readTerms, type Term } from './terms.ts';

const [BEFORE, LENGTH] = [50, 170];

/** A stretch around the first term, from the passage that has most of them. */
function cutExcerpt(passages: readonly string[], terms: readonly Term[]): string | undefined {
  const count = (passage: string): number => terms.filter(({ pattern }) => pattern.test(passage)).length;
  const best = passages.reduce((a, b) => (count(b) > count(a) ? b : a), '');
  const at = terms.map(({ pattern }) => best.search(pattern)).find((position) => position >= 0);
  if (at === undefined) return undefined;
  const start = at > BEFORE ? Math.min(at, best.indexOf(' ', at - BEFORE) + 1 || at) : 0;
  return `${start > 0 ? '…' : ''}${best.slice(start, start + LENGTH)}${start + LENGTH < best.length ? '…' : ''}`;
}

function Excerpt({ record, terms }: { record: PageRecord; terms: Term[] }): VNode | null {
  const { catalog, texts } = usePage();
  const unseen = terms.filter(({ pattern }) => !pattern.test(`${record.id} ${record.title}`));
  const excerpt = cutExcerpt(listPassages(catalog, record, texts), unseen);
  if (!excerpt) return null;
  const parts = excerpt.split(new RegExp(`(${terms.map(({ pattern }) => pattern.source).join('|')})`, 'iu'));
  return <p class="note">{parts.map((part, index) => (index % 2 ? <mark key={index}>{part}</mark> : part))}</p>;
}

export function MatchList({ firstCount = 6 }: { firstCount?: number }): VNode {
  const { catalog, route, matching } = usePage();
  const terms = readTerms(route.q);
  const matches = useMemo(() => bestFirst(catalog, matching, route.q), [matching]);
  const row = (record: PageRecord): VNode => (
    <>
      <RecordRow record={record}>{!isOnBoard(record) && <Badge word={record.type} />}</RecordRow>
      <Excerpt record={record} terms={terms} />
    </>
  );
  return (
    <Section title="Matches" count={matches.length}>
      <div class="card matches">
        <Paged key={route.q} items={matches} firstCount={firstCount} row={row} empty="Nothing matches." />
      </div>
    </Section>
  );
}
