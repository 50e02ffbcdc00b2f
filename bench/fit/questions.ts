/* Asks each real bug in several ways, of its project's history as it stood then. */
import type { Corpus } from '../../src/search/index/corpus.ts';
import { type Matches, matchQuery, type Query } from '../../src/search/scoring/matches.ts';
import type { RankOptions } from '../../src/search/weigh-query.ts';
import { createTimeMachine } from './histories.ts';
import type { Bug, Project } from './projects.ts';

export const FORMS = ['text', 'title', 'text and files', 'text, files and functions'] as const;

type Form = (typeof FORMS)[number];

export interface Question {
  project: Project;
  bug: Bug;
  form: Form;
  corpus: Corpus;
  matches: Matches;
  options: RankOptions;
  /** The row of a table of figures in which it counts. */
  row: string;
  weight: number;
}

export const TOP = 3;
/** Hooks serve prompts, so the few prompts count as much as the many reports. */
const WEIGHT_OF_KIND = { reports: 1, sessions: 3 };

function phrase({ text, files, functions }: Bug, form: Form, kind: Project['kind']): Query | undefined {
  if (form === 'text') return { text, files: [] };
  if (form === 'title') return kind === 'reports' ? { text: text.split('\n', 1)[0] ?? '', files: [] } : undefined;
  if (files.length === 0) return undefined;
  if (form === 'text and files') return { text, files };
  return functions.length > 0 ? { text, files, functions } : undefined;
}

/** A question is valid only until the next one is taken. */
export function* askAll(
  projects: readonly Project[],
  forms: readonly Form[],
  wanted: (bug: Bug) => boolean,
): Generator<Question> {
  for (const project of projects) {
    const moveTo = createTimeMachine(project.history);
    for (const bug of project.bugs.filter(wanted)) {
      const { corpus, renames } = moveTo(bug.base);
      for (const form of forms) {
        const query = phrase(bug, form, project.kind);
        if (!query) continue;
        const matches = matchQuery([corpus], { ...query, files: renames.withOtherNames(query.files) });
        const [row, weight] = [`${project.kind}: ${form}`, WEIGHT_OF_KIND[project.kind]];
        yield { project, bug, form, corpus, matches, options: { limit: TOP, renames }, row, weight };
      }
    }
  }
}
