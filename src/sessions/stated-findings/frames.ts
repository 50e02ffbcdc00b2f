import { type Claim, claimsOf, hasSymptom, settles } from './claims.ts';
import { ENDS_WITH_COLON, type Passage, passagesOf } from './passages.ts';
import { says } from './wording.ts';

/**
 * What a heading or lead-in says of the text under it: these are open problems; these were seen or left, but may be
 * fine; or these are settled or someone else's words.
 */
export type Frame = 'problems' | 'asides' | 'closed';

export interface FramedPassage {
  claims: Claim[];
  frame: Frame | undefined;
  /** The opening of the paragraph after this paragraph or list, where "I fixed both" would come. */
  sequel: Claim | undefined;
}

/** Each paragraph and list item, with the frame that it stands in. */
export function* framedPassages(answer: string): Generator<FramedPassage> {
  const passages = passagesOf(answer);
  const claimsByPassage = passages.map((passage) => claimsOf(answer, passage));
  const sequels = sequelsOf(passages, claimsByPassage);
  let sectionFrame: Frame | undefined;
  let leadInFrame: Frame | undefined;
  let parentItem: { depth: number; frame: Frame | undefined } | undefined;

  for (const [index, passage] of passages.entries()) {
    const claims = claimsByPassage[index] ?? [];
    const next = passages[index + 1];
    const previous = passages[index - 1];
    if (passage.kind !== 'item' || (parentItem && passage.depth <= parentItem.depth)) parentItem = undefined;
    // A list ends its section: what follows it is usually the answer's closing remark.
    if (passage.kind === 'paragraph' && previous?.kind === 'item') sectionFrame = leadInFrame = undefined;

    if (passage.kind === 'heading') {
      sectionFrame = frameOf(claims);
      leadInFrame = undefined;
      continue;
    }
    const frame = parentItem ? parentItem.frame : (leadInFrame ?? sectionFrame);
    const ownFrame = introduces(answer, passage, claims, next) ? frameOf(claims.slice(-2)) : undefined;
    const onlyIntroduces = ownFrame !== undefined && !claims.some(describesOwnDefect);
    if (!onlyIntroduces) yield { claims, frame, sequel: sequels[index] };

    if (passage.kind === 'paragraph') leadInFrame = onlyIntroduces ? ownFrame : undefined;
    // Items nested under a finding are its details.
    else parentItem ??= { depth: passage.depth, frame: onlyIntroduces ? ownFrame : frame && 'closed' };
  }
}

function describesOwnDefect(claim: Claim): boolean {
  return hasSymptom(claim) && !ENDS_WITH_COLON.test(claim.words) && !says(claim.words, 'problem');
}

function sequelsOf(passages: Passage[], claimsByPassage: Claim[][]): (Claim | undefined)[] {
  const sequels = new Array<Claim | undefined>(passages.length).fill(undefined);
  for (let index = passages.length - 2; index >= 0; index--) {
    const nextKind = passages[index + 1]?.kind;
    if (nextKind === 'paragraph') sequels[index] = claimsByPassage[index + 1]?.[0];
    else if (nextKind === 'item' && passages[index]?.kind === 'item') sequels[index] = sequels[index + 1];
  }
  return sequels;
}

function introduces(answer: string, passage: Passage, claims: Claim[], next: Passage | undefined): boolean {
  if (!next) return false;
  if (passage.kind === 'item') return next.kind === 'item' && next.depth > passage.depth;
  const isAdjacent = answer.slice(passage.end, next.start).trim() === '';
  return next.kind === 'item' || (isAdjacent && ENDS_WITH_COLON.test(claims.at(-1)?.words ?? ''));
}

function frameOf(claims: Claim[]): Frame | undefined {
  const last = claims.at(-1);
  if (!last) return undefined;
  if (settles(last) || says(last.words, 'unasserted')) return 'closed';
  const words = claims.flatMap((claim) => (settles(claim) ? [] : claim.words)).join(' ');
  const opensFindings = says(words, 'aside', 'unrelated', 'unfixed', 'openList');
  if (says(words, 'problem') && (opensFindings || says(words, 'untouched'))) return 'problems';
  if (says(words, 'aside') && says(words, 'unfixed')) return 'problems';
  return opensFindings ? 'asides' : undefined;
}
