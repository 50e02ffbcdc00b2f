import type { ComponentChildren, VNode } from 'preact';
import type { PageRecord } from '../model.ts';
import { Badge, IdLink, Inline } from './parts.tsx';

function Points({ term, items }: { term: string; items: ComponentChildren[] }): VNode | null {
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

/** What a hypothesis or a learning says, and what it rests on. */
export function ConclusionDetails({ record: { hypothesis, learning } }: { record: PageRecord }): VNode | null {
  if (learning) {
    const sources = learning.sources.flatMap((id) => [<IdLink key={id} id={id} />, ' ']);
    return (
      <dl class="points">
        <Points term="Takeaway" items={[learning.takeaway]} />
        <Points term="Confidence" items={[[learning.confidence, learning.basis].filter(Boolean).join(': ')]} />
        <Points term="Learned from" items={[sources.length > 0 && sources]} />
      </dl>
    );
  }
  if (!hypothesis) return null;
  const evidence = hypothesis.evidence.map(({ id, reason }) => [<IdLink key={id} id={id} />, ' ', reason]);
  const outcomes = hypothesis.outcomes.map(({ fix_result, entry_id, fix_summary, observed_until }) => (
    <>
      <Badge word={fix_result} /> <IdLink id={entry_id} /> {fix_summary} <time>until {observed_until}</time>
    </>
  ));
  const verdict = hypothesis.evaluations.findLast(({ status }) => status !== 'proposed');
  const isExplained =
    hypothesis.rejectedBecause || hypothesis.outcomes.some(({ fix_summary }) => verdict?.reason.endsWith(fix_summary));
  return (
    <>
      {hypothesis.rejectedBecause && <p class="callout bad">Ruled out: {hypothesis.rejectedBecause}</p>}
      {hypothesis.stale && <p class="callout warn">Needs another look: {hypothesis.stale}.</p>}
      <dl class="points">
        <Points term="Cause" items={[hypothesis.cause]} />
        <Points term="Evidence" items={evidence} />
        <Points term="Against" items={hypothesis.counterEvidence} />
        <Points term="Alternatives" items={hypothesis.alternatives} />
        <Points term="Falsifier" items={[hypothesis.falsifier]} />
        <Points term="Confidence" items={[[hypothesis.confidence, hypothesis.basis].filter(Boolean).join(': ')]} />
        <Points term="Verdict" items={[isExplained ? undefined : verdict?.reason]} />
        <Points term="Outcomes" items={outcomes} />
      </dl>
    </>
  );
}
