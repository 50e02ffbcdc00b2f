import { share } from '../src/common/text.ts';
import { type StatedFinding, statedFindings } from '../src/inbox/stated-findings/index.ts';
import { LANGUAGES, type LabelledAnswer, labelledAnswers } from './capture-answers/labelled-answers.ts';

function grade({ answer, phrases }: LabelledAnswer) {
  const missed = [...phrases];
  const right: StatedFinding[] = [];
  const wrong: StatedFinding[] = [];
  for (const finding of statedFindings(answer)) {
    const at = missed.findIndex((phrase) => finding.quote.includes(phrase));
    if (at >= 0) missed.splice(at, 1);
    (at >= 0 ? right : wrong).push(finding);
  }
  return { answer, isRoutine: phrases.length === 0, right, wrong, missed };
}

function summarise(grades: ReturnType<typeof grade>[]) {
  const total = (key: 'right' | 'wrong' | 'missed') => grades.reduce((sum, graded) => sum + graded[key].length, 0);
  const routine = grades.filter((graded) => graded.isRoutine);
  return {
    answers: grades.length,
    precision: share(total('right'), total('right') + total('wrong')),
    recall: share(total('right'), total('right') + total('missed')),
    'routine answers with noise': share(routine.filter((graded) => graded.wrong.length > 0).length, routine.length),
  };
}

const set = process.argv[2] ?? 'held-out';
const gradesByLanguage = LANGUAGES.map((language) => [language, labelledAnswers(set, language).map(grade)] as const);
const allGrades = gradesByLanguage.flatMap(([, grades]) => grades);

// Held-out mistakes stay unlisted, so that nobody tunes to them.
if (set === 'development') {
  for (const { answer, wrong, missed } of allGrades) {
    for (const finding of wrong) console.log(`Noise: ${finding.quote}`);
    for (const phrase of missed) console.log(`Missed "${phrase}" in ${JSON.stringify(answer)}`);
  }
}
console.log(`Passive capture on the ${set} answers (model-written, model-labelled)`);
console.table({
  ...Object.fromEntries(gradesByLanguage.map(([language, grades]) => [language, summarise(grades)])),
  all: summarise(allGrades),
});
