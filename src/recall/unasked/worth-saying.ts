import { SPEAKING } from '../../common/fitted.ts';
import type { Intent } from '../../reading/bug-intent.ts';
import type { Incident } from '../incidents/incidents.ts';
import { listOwnTerms } from './own-words.ts';

/** When a hook may speak: at a prompt, when the agent opens code, or at a failed command. */
export type Occasion = 'prompt' | 'opening' | 'failure';

export type Bars = typeof SPEAKING;

/** Whether history is worth a look at all. */
export function isDebugging({ bugChance, isRequest, isVague }: Intent, bars: Bars = SPEAKING): boolean {
  return bugChance >= bars.leastBugChance && !isRequest && !isVague;
}

/** A commit of this many files, such as a first import or a rewrite, matches any bug and explains none. */
const SWEEPING = 100;

/**
 * The commits to name, out of the best that the agent has not seen. The less sure it is that this is a bug, the surer
 * the best match must be. Once a hook speaks, a runner-up costs only one more line.
 */
export function chooseCommits<Lead extends { likelihood?: number; width?: number }>(
  best: readonly Lead[],
  intent: Intent,
  moment: Occasion,
  bars: Bars = SPEAKING,
): Lead[] {
  const leads = best.filter(({ width = 0 }) => width < SWEEPING);
  const reachesBar = leads.some(({ likelihood = 0 }) => likelihood * intent.bugChance >= bars[moment]);
  return isDebugging(intent, bars) && reachesBar ? leads : [];
}

/** In one turn, history is ranked again for this many reads, or until that gives a brief. */
export const MOST_OPENINGS = 8;

/** The gate for notes was fitted where every other question had an answer. Few prompts have one, so hooks ask for more. */
const SURE = 0.8;
const MOST_OF_THE_TEXT = 0.55;
const PART_OF_THE_TEXT = 1 / 3;
const FEWEST_SHARED = 2;

/**
 * Nobody has reviewed a fix or a finding, and there are many. So a strong one must also match very closely, or fit most
 * of a bug's words. Among few notes, a runner's wording looks rare to the ranker, so only a text's own terms count here.
 */
export function isNoteWorthSaying(note: Incident, task: Intent & { text: string }, moment: Occasion): boolean {
  const { title, cause, excerpt, ruled_out = [], likelihood = 0 } = note;
  const [asked, known] = [listOwnTerms(task.text), listOwnTerms([title, cause, excerpt, ...ruled_out].join(' '))];
  const shared = [...asked].filter((term) => known.has(term)).length;
  const coversIt = shared >= Math.max(FEWEST_SHARED, MOST_OF_THE_TEXT * asked.size);
  // Two failures of one project share much of their wording.
  if (moment === 'failure') return coversIt && likelihood >= SURE;
  // The prompt has had its brief. What an opening adds is a busy file and a runner's output, which lift any note.
  // A finding is one sentence, so it cannot cover as much.
  const part = note.kind === 'fix' ? PART_OF_THE_TEXT * asked.size : 0;
  const fewest = moment === 'opening' ? Math.max(FEWEST_SHARED, part) : 1;
  return (likelihood >= SURE && shared >= fewest) || (coversIt && isDebugging(task));
}
