import { ENDS_WITH_COLON } from './passages.ts';
import { hasDetail, hasSymptom, isAssertion, leavesUnfixed, type Remark } from './remarks.ts';
import { says } from './wording.ts';

const DESCRIPTION_AFTER_LABEL = /[:：—].{8}/;

/**
 * The position of the sentence that describes the defect a cue speaks of. A known symptom decides first. No list of
 * symptoms is complete, so a cue that leaves no doubt also points to a sentence without one.
 */
export function locateDefect(remarks: Remark[], cueAt: number): number | undefined {
  const cue = remarks[cueAt];
  if (!cue) return undefined;
  const next = remarks[cueAt + 1];
  const namesProblem = says(cue.words, 'problem');
  const isAside = says(cue.words, 'aside');
  const isUnrelated = says(cue.words, 'unrelated');
  const opensNewTopic = (isAside && namesProblem) || ENDS_WITH_COLON.test(cue.words);
  const refersBack = !opensNewTopic && (says(cue.words, 'backReference') || !hasDetail(cue));
  const pointsBack = refersBack && (isUnrelated || leavesUnfixed(cue));
  const announces = namesProblem && !hasDetail(cue);

  const labelsProblem = namesProblem && DESCRIPTION_AFTER_LABEL.test(cue.words);
  const isNoticedAndLeft = isAside && !namesProblem && (leavesUnfixed(cue) || (!!next && leavesUnfixed(next)));
  const backIsProblem = namesProblem || isUnrelated || (says(cue.words, 'unfixed') && !hasDetail(cue));

  // In "it also fails on main, so I left it", the sentence before says what fails.
  const leansOnPrevious = pointsBack && !isAside && !isUnrelated && !says(cue.words, 'fault');

  const withSymptom = [
    leansOnPrevious && cueAt - 1,
    cueAt,
    (isAside || announces) && cueAt + 1,
    pointsBack && cueAt - 1,
    pointsBack && cueAt - 2,
  ];
  const withoutSymptom = [
    (labelsProblem || isNoticedAndLeft) && cueAt,
    (announces || (isAside && namesProblem)) && cueAt + 1,
    pointsBack && backIsProblem && cueAt - 1,
  ];
  const firstAssertion = (positions: (number | false)[], fits: (remark: Remark) => boolean): number | undefined =>
    positions
      .filter((at) => at !== false)
      .find((at) => {
        const remark = remarks[at];
        return remark !== undefined && isAssertion(remark) && fits(remark);
      });
  return firstAssertion(withSymptom, hasSymptom) ?? firstAssertion(withoutSymptom, () => true);
}
