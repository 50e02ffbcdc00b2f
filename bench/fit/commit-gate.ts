/* How likely a well-ranked commit is to be relevant, and from what likelihood it is strong. */
import { describeLead, type GateCase, judge } from '../../src/search/gate.ts';
import { matchQuery } from '../../src/search/scoring/matches.ts';
import { findSharedTerms } from '../../src/search/scoring/shared-terms.ts';
import { weighQuery } from '../../src/search/weigh-query.ts';
import { fitCommitRanking } from './commit-ranking.ts';
import { fitFileRanking } from './file-ranking.ts';
import { Outcomes } from './outcomes.ts';
import { loadProjects } from './projects.ts';
import { askAll, FORMS, TOP } from './questions.ts';
import { fitLeavingOut, toYesOrNo } from './regression.ts';
import { oncePerFolder, type Section, writeConstant } from './section.ts';

interface Ask {
  project: string;
  row: string;
  weight: number;
  hasAnswer: boolean;
  hits: (GateCase & { isRight: boolean })[];
}

const CAUTION = 1;
/** Strong hits are then right about half of the time. */
const THRESHOLD = 0.3;
const BANDS = [0, 0.1, 0.2, 0.3, 0.5, 0.7];
const FOREIGN = "another project's bug";
const WEIGHT_OF_FOREIGN = 0.3;

async function collectAsks(folder: string): Promise<Ask[]> {
  const projects = await loadProjects(folder);
  const [files, commits] = [await fitFileRanking(folder), await fitCommitRanking(folder)];
  const asks: Ask[] = [];
  for (const { project, bug, form, corpus, matches, options, row, weight } of askAll(projects, FORMS, () => true)) {
    // A report without an origin has only added code, which says nothing of what was relevant.
    if (project.kind === 'reports' && bug.answers.length === 0) continue;
    const models = { files: files.without(project.name), commits: commits.without(project.name) };
    const listHits = (asked: typeof matches, answers: readonly string[]): Ask['hits'] => {
      const { commits: ranked, rarities } = weighQuery(asked, options, models);
      return ranked
        .toSorted((a, b) => (b.features.named ?? 0) - (a.features.named ?? 0))
        .slice(0, TOP)
        .map((commit) => ({
          ...describeLead(asked, commit, findSharedTerms(asked, rarities, commit)),
          isRight: answers.includes(commit.key),
        }));
    };
    asks.push({
      project: project.name,
      row,
      weight,
      hasAnswer: bug.answers.length > 0,
      hits: listHits(matches, bug.answers),
    });
    if (form !== 'text') continue;
    const foreign = projects.filter(({ kind }) => kind !== project.kind).flatMap(({ bugs }) => bugs);
    const text = foreign[asks.length % foreign.length]?.text ?? '';
    const hits = listHits(matchQuery([corpus], { text, files: [] }), []);
    asks.push({ project: project.name, row: FOREIGN, weight: WEIGHT_OF_FOREIGN, hasAnswer: false, hits });
  }
  return asks;
}

export const fitCommitGate = oncePerFolder(async (folder) => {
  const asks = await collectAsks(folder);
  const lessons = asks.flatMap(({ project, weight, hits }) =>
    hits.map(({ features, isRight }) => ({ project, ...toYesOrNo(features, isRight, weight) })),
  );
  const fit = fitLeavingOut(lessons, CAUTION);
  const outcomes = new Outcomes();
  for (const { project, row, hasAnswer, hits } of asks) {
    const judged = hits.map((hit) => ({
      ...hit,
      ...judge(hit, { weights: fit.without(project), threshold: THRESHOLD }),
    }));
    const strong = judged.filter((hit) => hit.strong);
    outcomes.note(`${row}: any is strong`, project, strong.length > 0);
    if (hasAnswer)
      outcomes.note(
        `${row}: a right one is strong`,
        project,
        strong.some(({ isRight }) => isRight),
      );
    if (row === FOREIGN) continue;
    for (const { isRight } of strong) outcomes.note(`${row}: a strong one is right`, project, isRight);
    for (const { likelihood, isRight } of judged) {
      outcomes.note(`right, at a likelihood from ${BANDS.findLast((band) => band <= likelihood)}`, project, isRight);
    }
  }
  outcomes.print('The gate for commits');
  return fit;
});

export const commitGate: Section = {
  name: 'commit-gate',
  fit: async (folder) => {
    const comment = 'The log odds that a well-ranked commit is relevant, and the likelihood from which it is strong.';
    return writeConstant(comment, 'COMMIT_GATE', { weights: (await fitCommitGate(folder)).all, threshold: THRESHOLD });
  },
};
