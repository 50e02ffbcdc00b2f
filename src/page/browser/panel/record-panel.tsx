import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { PageRecord, RecordText } from '../../model.ts';
import { urlPath } from '../../url-path.ts';
import { HeldBy } from '../activity-view.tsx';
import { isOnBoard } from '../catalog.ts';
import { ConclusionDetails, OwnCause, StandingBadge } from '../conclusion-details.tsx';
import { usePage } from '../context.ts';
import { HunkFigure } from '../history/hunk.tsx';
import { Badge, Inline, Points } from '../parts.tsx';
import { go } from '../route.ts';
import { Connections } from './connections.tsx';
import { renderMarkdown } from './markdown.ts';

function Markdown({ body }: { body: string }): VNode {
  const html = useMemo(() => renderMarkdown(body), [body]);
  return <div class="markdown" dangerouslySetInnerHTML={{ __html: html }} />;
}

function Source({ text: { file, fields, body, hunks } }: { text: RecordText }): VNode {
  return (
    <>
      <dl class="points fields">
        {fields.map(([name, value]) => (
          <Points key={name} term={name.replaceAll('_', ' ')} items={[value]} />
        ))}
      </dl>
      {file ? <Markdown body={body} /> : <p class="plain">{body}</p>}
      {hunks?.map((hunk, index) => (
        <HunkFigure key={index} hunk={hunk} />
      ))}
    </>
  );
}

function FileLink({ file }: { file: string }): VNode {
  const { folder, linkPrefix } = usePage().catalog;
  const path = `${folder}/${file}`;
  return <p class="file">{linkPrefix ? <a href={linkPrefix + urlPath(file)}>{path}</a> : path}</p>;
}

function Contents({ record }: { record: PageRecord }): VNode {
  const { texts, activity } = usePage();
  const text = texts?.get(record.key);
  const claim = activity?.claims.find(({ entry }) => entry === record.id);
  return (
    <>
      <h2>
        <Inline text={record.title} />
      </h2>
      {text?.file && <FileLink file={text.file} />}
      {record.type === 'commit' && (
        <p class="file">
          <code>git show {record.key}</code> has the whole change.
        </p>
      )}
      {claim && <HeldBy claim={claim} />}
      {!record.id && (
        <p class="empty">Entries use this label, and no pattern owns it yet. Name it with /board-pattern.</p>
      )}
      {!isOnBoard(record) && <OwnCause record={record} />}
      {record.hypothesis || record.learning ? (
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
  const record = usePage().catalog.find(recordKey);
  const panel = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    panel.current?.focus({ preventScroll: true });
    panel.current?.scrollTo(0, 0);
  }, [recordKey]);
  return (
    <aside ref={panel} class="panel" aria-label="Record" tabindex={-1}>
      <div class="panel-head">
        <span class="id">{record?.id ?? recordKey}</span>
        {record && [<Badge key="type" word={record.type} />, <StandingBadge key="state" record={record} />]}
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
      {record ? <Contents key={record.key} record={record} /> : <p class="empty">This page has no such record.</p>}
    </aside>
  );
}
