import { canonicalJson } from '../common/digest.ts';
import { oneLine } from '../common/text.ts';
import { normalizeId } from './ids.ts';
import {
  findSection,
  type MarkdownSection,
  parseBody,
  readItems,
  readNodes,
  splitSections,
  unescapeMarks,
} from './markdown/blocks.ts';
import { bullets, paragraph, section, textBullets } from './markdown/compose.ts';
import type { Evaluation, HypothesisContent, Outcome } from './record.ts';
import { outcomeSchema } from './schema.ts';

export const HYPOTHESIS_SECTIONS = {
  cause: 'Proposed root cause',
  evidence: 'Supporting evidence',
  alternatives: 'Alternative explanations',
  counterEvidence: 'Counter-evidence',
  basis: 'Confidence basis',
  falsifier: 'Falsifier',
  history: 'Outcome history',
} as const;

const EVALUATION = /^(\S+): status `(\w+)` via explicit apply by `(.*?)`; evidence \[(.*?)\]; ?(.*)$/;
const OUTCOME_PREFIX = 'outcome-json: ';

export function evaluationLine({ date, status, actor, evidence, reason }: Evaluation): string {
  const by = oneLine(actor).replaceAll('`', "'");
  return `${date}: status \`${status}\` via explicit apply by \`${by}\`; evidence [${evidence.join(', ')}]; ${oneLine(reason)}`;
}

export function outcomeLine(outcome: Outcome): string {
  return OUTCOME_PREFIX + canonicalJson(outcome).replaceAll('<', '\\u003c');
}

export function hypothesisBlocks(content: Omit<HypothesisContent, 'outcomes'>): (string | undefined)[] {
  const titles = HYPOTHESIS_SECTIONS;
  return [
    section(titles.cause, paragraph(content.cause)),
    section(titles.evidence, textBullets(content.evidence.map(({ id, reason }) => `${id}: ${reason}`))),
    section(titles.alternatives, textBullets(content.alternatives)),
    section(titles.counterEvidence, textBullets(content.counterEvidence) || 'None recorded.'),
    section(titles.basis, paragraph(content.basis)),
    section(titles.falsifier, paragraph(content.falsifier)),
    section(titles.history, bullets(content.evaluations.map(evaluationLine))),
  ];
}

export function readHypothesisBody(text: string, flags: string[]): HypothesisContent {
  const sections = splitSections(parseBody(text));
  const named = (name: keyof typeof HYPOTHESIS_SECTIONS): MarkdownSection | undefined =>
    findSection(sections, HYPOTHESIS_SECTIONS[name]);
  for (const name of ['cause', 'falsifier'] as const) {
    if (!named(name)?.nodes.length) flags.push(`the section "## ${HYPOTHESIS_SECTIONS[name]}" is missing or empty`);
  }
  return {
    cause: readNodes(text, named('cause')?.nodes),
    evidence: readItems(text, named('evidence')).map((item) => {
      const [, id = '', reason = item] = /^(\w+): (.*)$/.exec(item) ?? [];
      return { id: normalizeId(id), reason };
    }),
    alternatives: readItems(text, named('alternatives')),
    counterEvidence: readItems(text, named('counterEvidence')),
    basis: readNodes(text, named('basis')?.nodes),
    falsifier: readNodes(text, named('falsifier')?.nodes),
    ...readHistory(readItems(text, named('history')), flags),
  };
}

function readHistory(lines: string[], flags: string[]): Pick<HypothesisContent, 'evaluations' | 'outcomes'> {
  const evaluations: Evaluation[] = [];
  const outcomes: Outcome[] = [];
  for (const line of lines) {
    const [, date, status = '', actor = '', cited = '', reason = ''] = EVALUATION.exec(line) ?? [];
    if (date) evaluations.push({ date, status, actor, evidence: cited.split(/, */).filter(Boolean), reason });
    if (!line.startsWith(OUTCOME_PREFIX)) continue;
    try {
      const outcome = outcomeSchema.parse(JSON.parse(unescapeMarks(line.slice(OUTCOME_PREFIX.length))));
      outcomes.push(outcome);
      if (outcome.hypothesis_disposition !== 'unchanged') evaluations.push(evaluationBy(outcome));
    } catch {
      flags.push('an outcome-json line under "## Outcome history" is damaged and is not counted');
    }
  }
  return { evaluations, outcomes };
}

function evaluationBy(outcome: Outcome): Evaluation {
  return {
    date: outcome.observed_until,
    status: outcome.hypothesis_disposition,
    actor: outcome.actor,
    evidence: outcome.evidence_ids,
    reason: `Fix ${outcome.fix_result} on ${outcome.entry_id}: ${outcome.fix_summary}`,
  };
}
