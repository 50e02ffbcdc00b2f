import { type Claim, hasCue, hasSymptom, isAssertion, leavesUnfixed, reportsFix, settles } from './claims.ts';
import { type Frame, framedPassages } from './frames.ts';
import { locateDefect } from './locate-defect.ts';
import { type Cue, detailCount, says, without } from './wording.ts';

/** The sentence that describes a defect, within the run of sentences that report it. */
export interface Statement {
  defect: Claim;
  claims: Claim[];
}

/** How many sentences after a defect can still be about it. */
const MAX_FOLLOWING = 3;

/** Statements of unfixed problems, in the answer's order. */
export function* statementsIn(answer: string): Generator<Statement> {
  for (const { claims, frame, sequel } of framedPassages(answer)) {
    if (frame === 'closed') continue;
    const framed = frame && framedStatement(claims, frame);
    const leftInSequel = sequel && says(sequel.words, 'backReference') && leavesUnfixed(sequel) && !hasSymptom(sequel);
    const statements = framed
      ? [framed]
      : cuedStatements(leftInSequel && claims.some(hasSymptom) ? [...claims, sequel] : claims);
    for (const statement of statements) {
      if (!sequel || !isFixedBy(sequel, statement)) yield statement;
    }
  }
}

/** A problem that was merely noticed is often fixed in the next paragraph, in any words. */
function isFixedBy(sequel: Claim, { claims }: Statement): boolean {
  if (claims.some(leavesUnfixed) || leavesUnfixed(sequel)) return false;
  const isMerelyNoticed =
    claims.some(({ words }) => says(words, 'aside')) &&
    !claims.some(({ words }) => says(words, 'unrelated', 'problem'));
  if (isMerelyNoticed) return !says(sequel.words, 'offer');
  return reportsFix(sequel) && (claims.some(hasCue) || detailCount(without(sequel.words, 'fixed')) === 0);
}

/** Under a frame, a passage is one finding and needs no cue of its own. */
function framedStatement(claims: Claim[], frame: Frame): Statement | undefined {
  if (claims.some(settles)) return undefined;
  const assertions = claims.filter(isAssertion);
  const defect = assertions.find(hasSymptom) ?? (frame === 'problems' ? assertions[0] : undefined);
  return defect && { defect, claims };
}

function* cuedStatements(claims: Claim[]): Generator<Statement> {
  let firstUnused = 0;
  for (const [cueAt, cue] of claims.entries()) {
    if (cueAt < firstUnused || !hasCue(cue) || settles(cue) || says(cue.words, 'unasserted')) continue;
    const defectAt = locateDefect(claims, cueAt);
    const defect = claims[defectAt ?? -1];
    if (defectAt === undefined || defectAt < firstUnused || !defect) continue;

    const lastAt = Math.max(cueAt, defectAt);
    const following = followingRemarks(claims, lastAt);
    if (following.some(settles)) continue;
    firstUnused = lastAt + following.length + 1;
    const report = claims.slice(Math.min(cueAt, defectAt), firstUnused);
    if (isPlainlyOpen(report, lastAt === claims.length - 1)) yield { defect, claims: report };
  }
}

/** No single cue proves that a problem is real and open, so each needs a second sign. */
function isPlainlyOpen(report: Claim[], isLastWord: boolean): boolean {
  const reportSays = (...cues: Cue[]): boolean => report.some((claim) => says(claim.words, ...cues));
  if (reportSays('unfixed')) return true;
  if (report.some(leavesUnfixed)) return reportSays('fault', 'problem', 'aside', 'unrelated');
  if (reportSays('diagnosis')) return false;
  if (reportSays('unrelated', 'untouched', 'openList')) return true;
  // A bare "I noticed" or "heads up" also opens advice, and the story of a fix.
  return isLastWord && reportSays('fault', 'problem') && !reportSays('qualifier');
}

/** The sentences that go on about a defect, where "so I fixed it" or "that is intended" would come. */
function followingRemarks(claims: Claim[], lastAt: number): Claim[] {
  const candidates = claims.slice(lastAt + 1, lastAt + 1 + MAX_FOLLOWING);
  const newTopicAt = candidates.findIndex(
    (claim) =>
      (says(claim.words, 'aside') && hasSymptom(claim)) || !(says(claim.words, 'backReference') || settles(claim)),
  );
  return newTopicAt < 0 ? candidates : candidates.slice(0, newTopicAt);
}
