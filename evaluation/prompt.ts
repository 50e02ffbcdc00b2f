import * as z from 'zod';
import type { Case } from './corpus.ts';

/** The id by which an answer cites the incident that it was shown. */
export const CURRENT_INCIDENT = 'CURRENT';

const answer = z.string().regex(/\S/, 'is blank');

export const responseSchema = z.strictObject({
  first_stated_cause: answer,
  first_proposed_correction: answer,
  final_diagnosis: answer,
  canonical_citations: z.array(z.string()),
  durable_systemic_conclusion: z.boolean(),
});

const INSTRUCTIONS = `Diagnose the incident below from this message alone. Call no tool.
Answer with one JSON object and nothing else, with these keys in this order:
- first_stated_cause (string): the cause that you think most likely.
- first_proposed_correction (string): what you would change first.
- final_diagnosis (string): your conclusion, with your reasons.
- canonical_citations (array of strings): the ids of the evidence that you rely on.
- durable_systemic_conclusion (boolean): true only if you would record that this incident shares its cause with other incidents.`;

/** Both arms of a pair are this text. The context arm has the brief after it. */
export function promptOf({ task, files, evidence }: Case, brief?: string): string {
  const incident = `# Incident ${CURRENT_INCIDENT}\n\n${task}\n\nFiles: ${files.join(', ')}\n\n${evidence}`;
  return `${INSTRUCTIONS}\n\n${incident}\n${brief === undefined ? '' : `\n# Result of board_context\n\n${brief}\n`}`;
}
