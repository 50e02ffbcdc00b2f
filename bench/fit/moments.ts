/* Each moment of the real sessions at which a hook could speak, with the commits that it would have had in hand. */
import { join } from 'node:path';
import { indexBy } from '../../src/common/collections.ts';
import { isSourceFile } from '../../src/common/file-kinds.ts';
import type { Features } from '../../src/common/linear.ts';
import { estimateBugChance, type Intent, readIntent } from '../../src/reading/bug-intent.ts';
import { listFunctionsIn } from '../../src/reading/code.ts';
import { stripPreamble } from '../../src/reading/prompt.ts';
import { MOST_OPENINGS } from '../../src/recall/unasked/worth-saying.ts';
import { describeLead, judge } from '../../src/search/gate.ts';
import { matchQuery, type Query } from '../../src/search/scoring/matches.ts';
import { findSharedTerms } from '../../src/search/scoring/shared-terms.ts';
import { type Models, weighQuery } from '../../src/search/weigh-query.ts';
import { readRows, readSessionSets } from '../real/sessions.ts';
import { createTimeMachine, gitIn } from './histories.ts';
import { loadProjects } from './projects.ts';
import { TOP } from './questions.ts';

export interface Lead {
  hash: string;
  width: number;
  likelihood: number;
}

export interface RealTurn extends Intent {
  project: string;
  session: string;
  intent: string;
  relevant: string[];
  /** At the prompt, then at each read before the first edit. */
  moments: Lead[][];
}

export type ModelsFor = (project: string) => Models & { gate: Features; intent: Features };

/** No bar is tried below this. */
const LEAST_CHANCE = 0.04;

/** A file that the session itself made has none. */
function readFunctions(gitDir: string, base: string, { path, lines }): string[] {
  if (!lines?.[1]) return [];
  return listFunctionsIn(gitIn(gitDir, ['cat-file', '--batch'], `${base}:${path}\n`).replace(/^.*\n?/, ''), lines);
}

export async function collectTurns(folder: string, modelsFor: ModelsFor): Promise<RealTurn[]> {
  const projects = await loadProjects(folder);
  const turns: RealTurn[] = [];
  for (const { name: project, events } of readSessionSets(join(folder, 'sessions'))) {
    const { history } = projects.find(({ name }) => name === project) as (typeof projects)[number];
    const labels = readRows(join(folder, 'labels', `${project}.jsonl`)).filter(({ type }) => type === 'prompt');
    const byTime = new Map(labels.map((label) => [label.time, label]));
    const [models, moveTo] = [modelsFor(project), createTimeMachine(history)];
    // Only the history of sessions with a bug is indexed. Any other session takes the last of those before it.
    let base = events.find((event) => history.parents.has(event.base)).base;
    for (const [session, own] of indexBy(events, (event) => [event.session])) {
      if (history.parents.has(own[0].base)) base = own[0].base;
      const { corpus, renames } = moveTo(base);
      const ask = (query: Query): Lead[] => {
        const matches = matchQuery([corpus], query);
        const { commits, rarities } = weighQuery(matches, { limit: TOP, renames }, models);
        const named = commits.toSorted((a, b) => (b.features.named ?? 0) - (a.features.named ?? 0));
        return named.slice(0, TOP).map((commit) => {
          const lead = describeLead(matches, commit, findSharedTerms(matches, rarities, commit));
          return {
            hash: commit.key,
            width: corpus.files.countPaths(commit.slot),
            likelihood: judge(lead, { weights: models.gate, threshold: 0 }).likelihood,
          };
        });
      };
      let [text, opened, isOver] = ['', [] as string[], true];
      for (const event of own) {
        if (event.type === 'prompt') {
          const { intent = '', relevant = [] } = byTime.get(event.time) ?? {};
          const bugChance = estimateBugChance(event.text, models.intent);
          const { isRequest, isVague } = readIntent(event.text);
          [text, opened, isOver] = [stripPreamble(event.text), [], isRequest || isVague || bugChance < LEAST_CHANCE];
          const moments = isOver ? [] : [ask({ text, files: [] })];
          turns.push({ project, session, intent, relevant, bugChance, isRequest, moments });
        }
        isOver ||= event.type === 'edit' || opened.length >= MOST_OPENINGS;
        if (isOver || event.type !== 'read' || !isSourceFile(event.path)) continue;
        const functions = readFunctions(join(folder, 'git', project), base, event);
        if (functions.length === 0 && opened.includes(event.path)) continue;
        opened.push(event.path);
        turns.at(-1)?.moments.push(ask({ text, files: renames.withOtherNames([event.path]), functions }));
      }
    }
  }
  return turns;
}
