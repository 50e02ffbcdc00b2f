import type { ComponentChildren, VNode } from 'preact';
import type { Evaluation } from '../../records/record.ts';
import type { PageRecord } from '../model.ts';
import { wordOutcome } from '../word-outcome.ts';
import { usePage } from './context.ts';
import { Badge, IdLink, Inline, Points } from './parts.tsx';

type Hypothesis = NonNullable<PageRecord['hypothesis']>;

const BY_STANDING = [
  ...['confirmed', 'supported', 'proposed', 'untested', 'contested', 'weakened'],
  ...['split', 'merged', 'rejected', 'retired'],
];

export function byStanding(a: PageRecord, b: PageRecord): number {
  return BY_STANDING.indexOf(a.state) - BY_STANDING.indexOf(b.state);
}

/** The evaluation that took a rejection back, unless another verdict has followed it. */
export function findReopening({ state, hypothesis }: PageRecord): Evaluation | undefined {
  const evaluations = hypothesis?.evaluations ?? [];
  const lastVerdict = evaluations.findLastIndex(({ status }) => status !== 'proposed');
  return state === 'proposed' && evaluations[lastVerdict]?.status === 'rejected'
    ? evaluations[lastVerdict + 1]
    : undefined;
}

export function StandingBadge({ record }: { record: PageRecord }): VNode {
  return <Badge word={findReopening(record) ? 'reopened' : record.state} />;
}

function Cited({ id }: { id: string }): VNode {
  return (
    <>
      <IdLink id={id} /> <Inline text={usePage().catalog.find(id)?.title ?? ''} />
    </>
  );
}

const cite = (ids: readonly string[] = []): VNode[] => ids.map((id) => <Cited key={id} id={id} />);

function Callout({ tone, lead, text }: { tone: string; lead: string; text: string | undefined }): VNode | null {
  if (!text) return null;
  return (
    <p class={`callout ${tone}`}>
      <b>{lead}:</b> <Inline text={text} />
    </p>
  );
}

function HypothesisDetails({ record, hypothesis }: { record: PageRecord; hypothesis: Hypothesis }): VNode {
  const { rejection, stale, evaluations, outcomes } = hypothesis;
  const evidence = hypothesis.evidence.map(
    ({ id, reason }): ComponentChildren => [<IdLink key={id} id={id} />, ' ', reason],
  );
  const reopening = findReopening(record);
  const overturned = reopening && evaluations[evaluations.indexOf(reopening) - 1];
  const verdict = evaluations.findLast(({ status }) => status === record.state && status !== 'proposed');
  const isExplained = rejection || outcomes.some(({ fix_summary }) => verdict?.reason.endsWith(fix_summary));
  return (
    <>
      <Callout tone="bad" lead="Ruled out" text={rejection?.reason} />
      <Callout tone="accent" lead={`Reopened on ${reopening?.date}`} text={reopening?.reason} />
      <Callout tone="warn" lead="Needs another look" text={stale && `${stale}.`} />
      <dl class="points">
        <Points term="Ruled out by" items={cite(rejection?.evidence)} />
        <Points term="Reopened by" items={cite(reopening?.evidence)} />
        <Points term={rejection ? 'It blamed' : 'Cause'} items={[hypothesis.cause]} />
        <Points term={rejection ? 'It rested on' : 'Evidence'} items={evidence} />
        <Points term="Against" items={hypothesis.counterEvidence} />
        <Points term="Alternatives" items={hypothesis.alternatives} />
        <Points term="Wrong if" items={[hypothesis.falsifier]} />
        <Points
          term="Confidence"
          items={[!rejection && [hypothesis.confidence, hypothesis.basis].filter(Boolean).join(': ')]}
        />
        <Points term="Verdict" items={isExplained ? [] : [verdict?.reason, ...cite(verdict?.evidence)]} />
        <Points term="Earlier" items={[overturned && `Rejected on ${overturned.date}: ${overturned.reason}`]} />
        <Points term="Outcomes" items={outcomes.map(wordOutcome)} />
      </dl>
    </>
  );
}

/** What a hypothesis or a learning says, and what it rests on. */
export function ConclusionDetails({ record }: { record: PageRecord }): VNode | null {
  const { hypothesis, learning } = record;
  if (hypothesis) return <HypothesisDetails record={record} hypothesis={hypothesis} />;
  if (!learning) return null;
  const { takeaway, confidence, basis, retiredBecause } = learning;
  const sources = learning.sources.flatMap((id) => [<IdLink key={id} id={id} />, ' ']);
  return (
    <>
      <Callout tone="" lead="Retired" text={retiredBecause} />
      <dl class="points">
        <Points term={retiredBecause ? 'It said' : 'Takeaway'} items={[takeaway]} />
        <Points term="Confidence" items={[!retiredBecause && [confidence, basis].filter(Boolean).join(': ')]} />
        <Points term="Learned from" items={[sources.length > 0 && sources]} />
      </dl>
    </>
  );
}

/** What a commit, an entry or a fix says about its own cause. */
export function OwnCause({ record: { cause, ruledOut = [], failure } }: { record: PageRecord }): VNode {
  return (
    <>
      {failure && (
        <p class="callout bad">
          <Inline text={failure} />
        </p>
      )}
      {(cause || ruledOut.length > 0) && (
        <dl class="points">
          <Points term={failure ? 'It blamed' : 'Cause'} items={[cause]} />
          <Points term="Ruled out" items={ruledOut} />
        </dl>
      )}
    </>
  );
}
