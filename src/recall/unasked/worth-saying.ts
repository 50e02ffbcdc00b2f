import { SPEAKING } from '../../common/fitted.ts';
import { countSharedTerms } from '../../inbox/fixes/resemblance.ts';
import { tokenize } from '../../search/terms/tokenize.ts';
import type { Incident } from '../incidents/incidents.ts';

/** When a hook may speak: at a prompt, when the agent opens code, or at a failed command. */
export type Moment = 'prompt' | 'opening' | 'failure';

/** What is known of the work in hand. */
export interface Intent {
  /** From 0 to 1: that it is about a bug. */
  bugChance: number;
  /** It plainly asks for other work, or asks a question. */
  isRequest?: boolean;
  /** It says only that tests or a build fail. */
  isVague?: boolean;
}

export type Bars = typeof SPEAKING;

/** Whether history is worth a look at all. */
export function isDebugging({ bugChance, isRequest, isVague }: Intent, bars: Bars = SPEAKING): boolean {
  return bugChance >= bars.leastBugChance && !isRequest && !isVague;
}

/**
 * The commits to name, out of the best that the agent has not seen. The less sure it is that this is a bug, the surer
 * the best match must be. Once a hook speaks, a runner-up costs only one more line.
 */
export function chooseCommits<Lead extends { likelihood?: number }>(
  leads: readonly Lead[],
  intent: Intent,
  moment: Moment,
  bars: Bars = SPEAKING,
): Lead[] {
  const weigh = ({ likelihood = 0 }: Lead): number => likelihood * intent.bugChance;
  if (!isDebugging(intent, bars) || !leads.some((lead) => weigh(lead) >= bars[moment])) return [];
  return leads.filter((lead) => weigh(lead) >= bars[moment] * bars.runnerUp);
}

/** In one turn, history is ranked again for this many reads, or until that gives a brief. */
export const MOST_OPENINGS = 8;

/** The share of a text's terms that a note must hold, unless its wording is as close as `SURE_OF_A_NOTE`. */
const LEAST_COVERAGE = { prompt: 0.35, opening: 0.35, failure: 0.6 };
const SURE_OF_A_NOTE = 0.85;

/** Nobody has reviewed a fix or a finding, and there are many. So one must fit most of what was said, not just a part. */
export function isNoteWorthSaying(note: Incident, text: string, moment: Moment): boolean {
  const own = [note.title, note.cause, note.excerpt, ...(note.ruled_out ?? []), ...(note.functions ?? [])].join(' ');
  const coverage = countSharedTerms(text, own) / new Set(tokenize(text)).size;
  return coverage >= LEAST_COVERAGE[moment] || (moment === 'prompt' && (note.likelihood ?? 0) >= SURE_OF_A_NOTE);
}
