import { ENDS_WITH_COLON, type Passage, splitPassages } from './passages.ts';
import { hasSymptom, type Remark, readRemarks, settles } from './remarks.ts';
import { says } from './wording.ts';

/**
 * What a heading or lead-in says of the text under it: these are open problems; these were seen or left, but may be
 * fine; or these are settled or someone else's words.
 */
export type Frame = 'problems' | 'asides' | 'closed';

export interface FramedPassage {
  remarks: Remark[];
  frame: Frame | undefined;
  /** The opening of the paragraph after this paragraph or list, where "I fixed both" would come. */
  sequel: Remark | undefined;
}

/** Each paragraph and list item, with the frame that it stands in. */
export function* framedPassages(answer: string): Generator<FramedPassage> {
  const passages = splitPassages(answer);
  const remarksByPassage = passages.map((passage) => readRemarks(answer, passage));
  const sequels = findSequels(passages, remarksByPassage);
  let sectionFrame: Frame | undefined;
  let leadInFrame: Frame | undefined;
  let parentItem: { depth: number; frame: Frame | undefined } | undefined;

  for (const [index, passage] of passages.entries()) {
    const remarks = remarksByPassage[index] ?? [];
    const next = passages[index + 1];
    const previous = passages[index - 1];
    if (passage.kind !== 'item' || (parentItem && passage.depth <= parentItem.depth)) parentItem = undefined;
    // A list ends its section: what follows it is usually the answer's closing remark.
    if (passage.kind === 'paragraph' && previous?.kind === 'item') sectionFrame = leadInFrame = undefined;

    if (passage.kind === 'heading') {
      sectionFrame = readFrame(remarks);
      leadInFrame = undefined;
      continue;
    }
    const frame = parentItem ? parentItem.frame : (leadInFrame ?? sectionFrame);
    const ownFrame = introduces(answer, passage, remarks, next) ? readFrame(remarks.slice(-2)) : undefined;
    const onlyIntroduces = ownFrame !== undefined && !remarks.some(describesOwnDefect);
    if (!onlyIntroduces) yield { remarks, frame, sequel: sequels[index] };

    if (passage.kind === 'paragraph') leadInFrame = onlyIntroduces ? ownFrame : undefined;
    // Items nested under a finding are its details.
    else parentItem ??= { depth: passage.depth, frame: onlyIntroduces ? ownFrame : frame && 'closed' };
  }
}

function describesOwnDefect(remark: Remark): boolean {
  return hasSymptom(remark) && !ENDS_WITH_COLON.test(remark.words) && !says(remark.words, 'problem');
}

function findSequels(passages: Passage[], remarksByPassage: Remark[][]): (Remark | undefined)[] {
  const sequels = new Array<Remark | undefined>(passages.length).fill(undefined);
  for (let index = passages.length - 2; index >= 0; index--) {
    const nextKind = passages[index + 1]?.kind;
    if (nextKind === 'paragraph') sequels[index] = remarksByPassage[index + 1]?.[0];
    else if (nextKind === 'item' && passages[index]?.kind === 'item') sequels[index] = sequels[index + 1];
  }
  return sequels;
}

function introduces(answer: string, passage: Passage, remarks: Remark[], next: Passage | undefined): boolean {
  if (!next) return false;
  if (passage.kind === 'item') return next.kind === 'item' && next.depth > passage.depth;
  const isAdjacent = answer.slice(passage.end, next.start).trim() === '';
  return next.kind === 'item' || (isAdjacent && ENDS_WITH_COLON.test(remarks.at(-1)?.words ?? ''));
}

function readFrame(remarks: Remark[]): Frame | undefined {
  const last = remarks.at(-1);
  if (!last) return undefined;
  if (settles(last) || says(last.words, 'unasserted')) return 'closed';
  const words = remarks.flatMap((remark) => (settles(remark) ? [] : remark.words)).join(' ');
  const opensFindings = says(words, 'aside', 'unrelated', 'unfixed', 'openList');
  if (says(words, 'problem') && (opensFindings || says(words, 'untouched'))) return 'problems';
  if (says(words, 'aside') && says(words, 'unfixed')) return 'problems';
  return opensFindings ? 'asides' : undefined;
}
