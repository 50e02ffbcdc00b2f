import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { normalizeId } from '../../records/ids.ts';
import type { PageLink, PageRecord, RecordText } from '../model.ts';
import { urlPath } from '../url-path.ts';
import { ConclusionDetails } from './conclusion-details.tsx';
import { usePage } from './context.ts';
import { renderMarkdown } from './markdown.ts';
import { Badge, Inline, Paged, RecordRow } from './parts.tsx';
import { go } from './route.ts';

function Body({ body }: { body: string }): VNode {
  const html = useMemo(() => renderMarkdown(body), [body]);
  return <div class="markdown" dangerouslySetInnerHTML={{ __html: html }} />;
}

function Source({ text: { file, fields, body } }: { text: RecordText }): VNode {
  return (
    <>
      <dl class="points fields">
        {fields.map(([name, value]) => (
          <div key={`${file} ${name}`}>
            <dt>{name.replaceAll('_', ' ')}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      <Body body={body} />
    </>
  );
}

function FileLink({ file }: { file: string }): VNode {
  const { folder, linkPrefix } = usePage().catalog;
  const path = `${folder}/${file}`;
  return <p class="file">{linkPrefix ? <a href={linkPrefix + urlPath(file)}>{path}</a> : path}</p>;
}

function Connections({ record }: { record: PageRecord }): VNode {
  const { catalog, href } = usePage();
  const otherEnd = ({ from, to }: PageLink) => catalog.byKey.get(from === record.key ? to : from);
  const links = (catalog.linksOf.get(record.key) ?? []).filter(otherEnd);
  const row = (link: PageLink): VNode => (
    <>
      <RecordRow record={otherEnd(link) as PageRecord}>
        <span class={link.isConclusion ? 'badge accent' : 'badge'}>{link.isConclusion ? 'claim' : 'fact'}</span>
      </RecordRow>
      <p class="note">{link.why}</p>
    </>
  );
  return (
    <section class="connections">
      <h3>Links</h3>
      <Paged items={links} firstCount={10} row={row} empty="Nothing links to it." />
      {catalog.clustersOf.get(record.key)?.map(({ key, title }) => (
        <p key={key}>
          In the cluster <a href={href({ view: '', cluster: key, record: '' })}>{title}</a>
        </p>
      ))}
    </section>
  );
}

function Contents({ record }: { record: PageRecord }): VNode {
  const text = usePage().texts?.get(record.key);
  return (
    <>
      <h2>
        <Inline text={record.title} />
      </h2>
      {text && <FileLink file={text.file} />}
      {!record.id && (
        <p class="empty">Entries use this label, and no pattern owns it yet. Name it with /board-pattern.</p>
      )}
      {record.hypothesis ? (
        <>
          <ConclusionDetails record={record} />
          <details>
            <summary>The whole record</summary>
            {text && <Source text={text} />}
          </details>
        </>
      ) : (
        text && <Source text={text} />
      )}
      <Connections record={record} />
    </>
  );
}

export function RecordPanel({ recordKey }: { recordKey: string }): VNode {
  const { catalog } = usePage();
  const record = catalog.byKey.get(normalizeId(recordKey));
  const panel = useRef<HTMLElement>(null);
  // The keyboard moves into the panel, and back to where it was when the panel closes.
  const opener = useRef<HTMLElement | null>(null);
  useLayoutEffect(() => {
    const focused = document.activeElement;
    if (focused !== document.body && !panel.current?.contains(focused)) opener.current = focused as HTMLElement;
    panel.current?.focus();
    panel.current?.scrollTo(0, 0);
  }, [recordKey]);
  useLayoutEffect(() => () => queueMicrotask(() => opener.current?.focus()), []);
  return (
    <aside ref={panel} class="panel" aria-label="Record" tabindex={-1}>
      <div class="panel-head">
        <span class="id">{record?.id ?? recordKey}</span>
        {record && [<Badge key="type" word={record.type} />, <Badge key="state" word={record.state} />]}
        <button
          type="button"
          class="icon"
          onClick={() => go({ record: '' })}
          aria-label="Close"
          aria-keyshortcuts="Escape"
        >
          <svg viewBox="0 0 16 16" aria-hidden="true">
            <path d="M3.5 3.5l9 9m0-9l-9 9" />
          </svg>
        </button>
      </div>
      {record ? <Contents key={record.key} record={record} /> : <p class="empty">This board has no such record.</p>}
    </aside>
  );
}
