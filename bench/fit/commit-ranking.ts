/* Which commit led to a bug, learnt from the origins of reports and the relevant commits of prompts. */
import { weigh } from '../../src/common/linear.ts';
import { weighQuery } from '../../src/search/weigh-query.ts';
import { fitFileRanking } from './file-ranking.ts';
import { Outcomes } from './outcomes.ts';
import { loadProjects } from './projects.ts';
import { askAll, FORMS, TOP } from './questions.ts';
import { fitLeavingOut } from './regression.ts';
import { oncePerFolder, type Section, writeConstant } from './section.ts';

const CAUTION = 4;

export const fitCommitRanking = oncePerFolder(async (folder) => {
  const files = await fitFileRanking(folder);
  const lessons = [];
  for (const question of askAll(await loadProjects(folder), FORMS, ({ answers }) => answers.length > 0)) {
    const { project, bug, matches, row, weight } = question;
    const { commits } = weighQuery(matches, question.options, { files: files.without(project.name), commits: {} });
    const options = commits.map(({ key, features }) => ({ features, isRight: bug.answers.includes(key) }));
    lessons.push({ project: project.name, row, weight, options });
  }
  const fit = fitLeavingOut(lessons, CAUTION);
  const outcomes = new Outcomes();
  for (const { project, row, options } of lessons) {
    const scored = options.map(({ features, isRight }) => ({
      isRight,
      isNamed: features.named ?? 0,
      score: weigh(fit.without(project), features),
    }));
    const top = scored.sort((a, b) => b.isNamed - a.isNamed || b.score - a.score).slice(0, TOP);
    outcomes.note(
      row,
      project,
      top.some(({ isRight }) => isRight),
    );
  }
  outcomes.print(`A right commit in the top ${TOP}`);
  return fit;
});

export const commitRanking: Section = {
  name: 'commit-ranking',
  fit: async (folder) =>
    writeConstant(
      'What each sign adds to the log odds that a commit led to a bug.',
      'COMMIT_RANKING',
      (await fitCommitRanking(folder)).all,
    ),
};
