/* Which source file a bug lies in, learnt from the files that its fix changed. */
import { rankFiles } from '../../src/search/scoring/likely-files.ts';
import { weighQuery } from '../../src/search/weigh-query.ts';
import { Outcomes } from './outcomes.ts';
import { loadProjects } from './projects.ts';
import { askAll } from './questions.ts';
import { fitLeavingOut } from './regression.ts';
import { oncePerFolder, type Section, writeConstant } from './section.ts';

const CAUTION = 1;

export const fitFileRanking = oncePerFolder(async (folder) => {
  const lessons = [];
  for (const question of askAll(await loadProjects(folder), ['text', 'title'], ({ fixed }) => fixed.length > 0)) {
    const { project, bug, form, matches, options, row } = question;
    const guesses = weighQuery(matches, options).listFiles();
    lessons.push({
      project: project.name,
      row,
      fixed: bug.fixed,
      // An agent edits more than the faulty file, and a title repeats its report.
      weight: project.kind === 'reports' && form === 'text' ? 1 : 0.5,
      options: guesses.map((guess) => ({ ...guess, isRight: bug.fixed.includes(guess.path) })),
    });
  }
  const fit = fitLeavingOut(lessons, CAUTION);
  const outcomes = new Outcomes();
  for (const { project, row, fixed, options } of lessons) {
    const paths = rankFiles(options, fit.without(project)).map(({ path }) => path);
    for (const first of [1, 5]) {
      outcomes.note(
        `${row}, in the first ${first}`,
        project,
        fixed.every((path) => paths.slice(0, first).includes(path)),
      );
    }
  }
  outcomes.print("All of the fix's files");
  return fit;
});

export const fileRanking: Section = {
  name: 'file-ranking',
  fit: async (folder) =>
    writeConstant(
      'What each sign adds to the log odds that a bug lies in a file.',
      'FILE_RANKING',
      (await fitFileRanking(folder)).all,
    ),
};
