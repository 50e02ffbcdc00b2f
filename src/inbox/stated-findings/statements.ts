import { type Frame, framedPassages } from './frames.ts';
import { locateDefect } from './locate-defect.ts';
import { hasCue, hasSymptom, isAssertion, leavesUnfixed, type Remark, reportsFix, settles } from './remarks.ts';
import { type Cue, detailCount, says, without } from './wording.ts';

/** The sentence that describes a defect, within the run of sentences that report it. */
export interface Statement {
  defect: Remark;
  remarks: Remark[];
}

/** How many sentences after a defect can still be about it. */
const MAX_FOLLOWING = 3;

/** Statements of unfixed problems, in the answer's order. */
export function* statementsIn(answer: string): Generator<Statement> {
  for (const { remarks, frame, sequel } of framedPassages(answer)) {
    if (frame === 'closed') continue;
    const framed = frame && framedStatement(remarks, frame);
    const leftInSequel = sequel && says(sequel.words, 'backReference') && leavesUnfixed(sequel) && !hasSymptom(sequel);
    const statements = framed
      ? [framed]
      : cuedStatements(leftInSequel && remarks.some(hasSymptom) ? [...remarks, sequel] : remarks);
    for (const statement of statements) {
      if (!sequel || !isFixedBy(sequel, statement)) yield statement;
    }
  }
}

/** A problem that was merely noticed is often fixed in the next paragraph, in any words. */
function isFixedBy(sequel: Remark, { remarks }: Statement): boolean {
  if (remarks.some(leavesUnfixed) || leavesUnfixed(sequel)) return false;
  const isMerelyNoticed =
    remarks.some(({ words }) => says(words, 'aside')) &&
    !remarks.some(({ words }) => says(words, 'unrelated', 'problem'));
  if (isMerelyNoticed) return !says(sequel.words, 'offer');
  return reportsFix(sequel) && (remarks.some(hasCue) || detailCount(without(sequel.words, 'fixed')) === 0);
}

/** Under a frame, a passage is one finding and needs no cue of its own. */
function framedStatement(remarks: Remark[], frame: Frame): Statement | undefined {
  if (remarks.some(settles)) return undefined;
  const assertions = remarks.filter(isAssertion);
  const defect = assertions.find(hasSymptom) ?? (frame === 'problems' ? assertions[0] : undefined);
  return defect && { defect, remarks };
}

function* cuedStatements(remarks: Remark[]): Generator<Statement> {
  let firstUnused = 0;
  for (const [cueAt, cue] of remarks.entries()) {
    if (cueAt < firstUnused || !hasCue(cue) || settles(cue) || says(cue.words, 'unasserted')) continue;
    const defectAt = locateDefect(remarks, cueAt);
    const defect = remarks[defectAt ?? -1];
    if (defectAt === undefined || defectAt < firstUnused || !defect) continue;

    const lastAt = Math.max(cueAt, defectAt);
    const following = followingRemarks(remarks, lastAt);
    if (following.some(settles)) continue;
    firstUnused = lastAt + following.length + 1;
    const report = remarks.slice(Math.min(cueAt, defectAt), firstUnused);
    if (isPlainlyOpen(report, lastAt === remarks.length - 1)) yield { defect, remarks: report };
  }
}

/** No single cue proves that a problem is real and open, so each needs a second sign. */
function isPlainlyOpen(report: Remark[], isLastWord: boolean): boolean {
  const reportSays = (...cues: Cue[]): boolean => report.some((remark) => says(remark.words, ...cues));
  if (reportSays('unfixed')) return true;
  if (report.some(leavesUnfixed)) return reportSays('fault', 'problem', 'aside', 'unrelated');
  if (reportSays('diagnosis')) return false;
  if (reportSays('unrelated', 'untouched', 'openList')) return true;
  // A bare "I noticed" or "heads up" also opens advice, and the story of a fix.
  return isLastWord && reportSays('fault', 'problem') && !reportSays('qualifier');
}

/** The sentences that go on about a defect, where "so I fixed it" or "that is intended" would come. */
function followingRemarks(remarks: Remark[], lastAt: number): Remark[] {
  const candidates = remarks.slice(lastAt + 1, lastAt + 1 + MAX_FOLLOWING);
  const newTopicAt = candidates.findIndex(
    (remark) =>
      (says(remark.words, 'aside') && hasSymptom(remark)) || !(says(remark.words, 'backReference') || settles(remark)),
  );
  return newTopicAt < 0 ? candidates : candidates.slice(0, newTopicAt);
}
