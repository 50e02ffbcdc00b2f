import type { VNode } from 'preact';
import type { ScorePart } from '../../model.ts';
import { LinkedIds } from '../parts.tsx';

export function ScoreParts({ parts }: { parts: ScorePart[] }): VNode {
  return (
    <dl class="score-parts">
      {parts.map(({ name, points, most, rule }) => (
        <div key={name} style={{ '--filled': `${(100 * points) / most}%` }} title={rule}>
          <dt>{name}</dt>
          <dd>
            <b>{points}</b>/{most}
          </dd>
        </div>
      ))}
    </dl>
  );
}

export function ScoreReasons({ score, parts }: { score: number; parts: ScorePart[] }): VNode {
  return (
    <details class="reasons">
      <summary>Why it scores {score} of 100</summary>
      <dl class="points">
        {parts.map(({ name, points, rule, earnedBy }) => (
          <div key={name}>
            <dt>
              {name} <b>{points}</b>
            </dt>
            <dd>
              <LinkedIds text={earnedBy} />
            </dd>
            <dd class="aside">{rule}</dd>
          </div>
        ))}
      </dl>
    </details>
  );
}
