import {
  type Claim,
  hasCue,
  hasDetail,
  hasSymptom,
  isAssertion,
  leavesUnfixed,
  reportsFix,
  settles,
} from './claims.ts';
import { type Frame, framedPassages } from './frames.ts';
import { detailCount, says, without } from './wording.ts';

/** The sentence that describes a defect, within the run of sentences that report it. */
export interface Statement {
  defect: Claim;
  claims: Claim[];
}

/** How many sentences after a defect can still be about it. */
const MAX_FOLLOWING = 3;
const DESCRIPTION_AFTER_LABEL = /[:：—].{8}/;

/** Statements of unfixed problems, in the answer's order. */
export function* statementsIn(answer: string): Generator<Statement> {
  for (const { claims, frame, sequel } of framedPassages(answer)) {
    if (frame === 'closed') continue;
    const framed = frame && framedStatement(claims, frame);
    const leftInSequel = sequel && says(sequel.words, 'backReference') && leavesUnfixed(sequel) && !hasSymptom(sequel);
    const statements = framed ? [framed] : cuedStatements(leftInSequel ? [...claims, sequel] : claims);
    for (const statement of statements) {
      if (!sequel || !isFixedBy(sequel, statement)) yield statement;
    }
  }
}

/** A fix in the next paragraph counts when it names nothing else, or when the problem was merely noticed. */
function isFixedBy(sequel: Claim, { claims }: Statement): boolean {
  if (!reportsFix(sequel) || claims.some(leavesUnfixed)) return false;
  const isMerelyNoticed = claims.some(hasCue) && !claims.some((claim) => says(claim.words, 'unrelated'));
  return isMerelyNoticed || detailCount(without(sequel.words, 'fixed')) === 0;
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
    if (report.some(isMoreThanAdvice)) yield { defect, claims: report };
  }
}

/** "Heads up" and "by the way" also open plain advice, such as "it drops a column, so take a backup". */
function isMoreThanAdvice(claim: Claim): boolean {
  return says(claim.words, 'fault', 'problem', 'unrelated') || leavesUnfixed(claim);
}

function locateDefect(claims: Claim[], cueAt: number): number | undefined {
  const cue = claims[cueAt];
  if (!cue) return undefined;
  const describesDefect = (at: number, needsSymptom: boolean): boolean => {
    const claim = claims[at];
    return claim !== undefined && isAssertion(claim) && (!needsSymptom || hasSymptom(claim));
  };
  if (describesDefect(cueAt, true)) return cueAt;

  // Once the author calls it a problem, the description needs no known symptom.
  const namesProblem = says(cue.words, 'problem');
  if (namesProblem && describesDefect(cueAt, false) && DESCRIPTION_AFTER_LABEL.test(cue.words)) return cueAt;
  const pointsBack = says(cue.words, 'unrelated') || leavesUnfixed(cue);
  const pointsAhead = says(cue.words, 'aside') || (namesProblem && !hasDetail(cue));
  if (pointsAhead && describesDefect(cueAt + 1, true)) return cueAt + 1;
  if (pointsBack && (says(cue.words, 'backReference') || !hasDetail(cue))) {
    const isAboutProblem = namesProblem && !pointsAhead;
    if (describesDefect(cueAt - 1, !isAboutProblem)) return cueAt - 1;
  }
  if (pointsAhead && namesProblem && describesDefect(cueAt + 1, false)) return cueAt + 1;
  return undefined;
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
