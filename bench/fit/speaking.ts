/* How sure a hook must be before it names a commit, chosen by playing the real sessions under many bars. */
import { unique } from '../../src/common/collections.ts';
import { type Bars, chooseCommits } from '../../src/recall/unasked/worth-saying.ts';
import { fitIntentLeavingOut } from './bug-intent.ts';
import { fitCommitGate } from './commit-gate.ts';
import { fitCommitRanking } from './commit-ranking.ts';
import { fitFileRanking } from './file-ranking.ts';
import { collectTurns, type Lead, type RealTurn } from './moments.ts';
import { Outcomes } from './outcomes.ts';
import { type Section, writeConstant } from './section.ts';

/** A bug turn that is shown a relevant commit is worth this many briefs. */
const WORTH_OF_A_HIT = 16;
/** The share of prompts that are no bug and may get a brief of commits. The rest is left for the board's notes. */
const MOST_NEEDLESS = 0.02;
const BRIEFS_IN_A_SESSION = 10;
/** The sessions have no labels for failed commands, so there a commit must be more likely relevant than not. */
const FAILURE = 0.5;
const HEIGHTS = [0.03, 0.045, 0.06, 0.08, 0.11, 0.15, 0.2, 0.3];
const CANDIDATES: Bars[] = [0.05, 0.08, 0.12, 0.2].flatMap((leastBugChance) =>
  HEIGHTS.flatMap((prompt) => HEIGHTS.map((opening) => ({ leastBugChance, prompt, opening, failure: FAILURE }))),
);

function play(turns: readonly RealTurn[], bars: Bars) {
  const sessions = new Map<string, { shown: Set<string>; briefs: number }>();
  return turns.map((turn) => {
    const key = `${turn.project} ${turn.session}`;
    const session = sessions.get(key) ?? { shown: new Set<string>(), briefs: 0 };
    sessions.set(key, session);
    const speak = (leads: Lead[] = [], moment: 'prompt' | 'opening'): boolean => {
      const unseen = leads.filter(({ hash }) => !session.shown.has(hash));
      const said = session.briefs < BRIEFS_IN_A_SESSION ? chooseCommits(unseen, turn, moment, bars) : [];
      for (const { hash } of said) session.shown.add(hash);
      session.briefs += Number(said.length > 0);
      return said.length > 0;
    };
    const atPrompt = speak(turn.moments[0], 'prompt');
    const onOpening = turn.moments.slice(1).some((leads) => speak(leads, 'opening'));
    const isHit = turn.intent === 'bug' && turn.relevant.some((hash) => session.shown.has(hash));
    return { turn, atPrompt, briefs: Number(atPrompt) + Number(onOpening), isHit };
  });
}

function chooseBars(turns: readonly RealTurn[]): Bars {
  const rate = (bars: Bars): number => {
    const played = play(turns, bars);
    const others = played.filter(({ turn }) => turn.intent === 'other');
    if (others.filter(({ atPrompt }) => atPrompt).length > MOST_NEEDLESS * others.length) return -Infinity;
    return played.reduce((sum, { isHit, briefs }) => sum + WORTH_OF_A_HIT * Number(isHit) - briefs, 0);
  };
  return CANDIDATES.map((bars) => ({ bars, worth: rate(bars) })).sort((a, b) => b.worth - a.worth)[0].bars;
}

function fitBars(turns: readonly RealTurn[]): Bars {
  const outcomes = new Outcomes();
  for (const name of unique(turns.map(({ project }) => project))) {
    const bars = chooseBars(turns.filter(({ project }) => project !== name));
    const own = turns.filter(({ project }) => project === name);
    for (const { turn, atPrompt, briefs, isHit } of play(own, bars)) {
      if (turn.intent === 'other') outcomes.note('no bug: the prompt gets a brief', name, atPrompt);
      if (turn.intent === 'other') outcomes.note('no bug: the turn gets a brief', name, briefs > 0);
      if (turn.intent === 'bug' && turn.relevant.length > 0) outcomes.note('bug: shown a relevant commit', name, isHit);
    }
  }
  outcomes.print('When hooks speak');
  return chooseBars(turns);
}

export const speaking: Section = {
  name: 'speaking',
  fit: async (folder) => {
    const [files, commits] = [await fitFileRanking(folder), await fitCommitRanking(folder)];
    const [gate, intent] = [await fitCommitGate(folder), fitIntentLeavingOut(folder)];
    const turns = await collectTurns(folder, (name) => ({
      files: files.without(name),
      commits: commits.without(name),
      gate: gate.without(name),
      intent: intent.without(name),
    }));
    const comment = "The bars that a commit's likelihood, times the chance that the task is a bug, must reach.";
    return writeConstant(comment, 'SPEAKING', fitBars(turns));
  },
};
