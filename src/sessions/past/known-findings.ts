import { join } from 'node:path';
import { orUnusable } from '../../common/errors.ts';
import { wasEverCaptured } from '../../inbox/finding-copies.ts';
import { wasForgotten } from '../../inbox/fixes/fix-store.ts';
import { digestStatement } from '../../inbox/fixes/fold-turn.ts';
import { INBOX_FOLDER, readInboxFile, readInboxFiles } from '../../inbox/inbox.ts';
import type { Finding } from '../../records/finding.ts';
import { type BoardRef, listOtherCopies } from '../../store/boards.ts';
import type { Checkout } from '../../store/checkout.ts';
import { namesIn, unlessUnreadable } from '../../store/files/files.ts';
import { isCaptured } from '../journal/turns.ts';

const ARCHIVE = `${INBOX_FOLDER}/_archive`;

function listFindings(ref: BoardRef): Finding[] {
  const archived = namesIn(join(ref.dir, ARCHIVE)).flatMap(
    (name) => orUnusable(() => readInboxFile(ref, `${ARCHIVE}/${name}`).findings) ?? [],
  );
  return [...readInboxFiles(ref).items.map(({ finding }) => finding), ...archived];
}

/** Tells whether a quote is, or ever was, a finding in any worktree of the clone. */
export function recognizeFindings(
  checkout: Checkout,
  boards: readonly BoardRef[],
): (quote: string, session: string) => boolean {
  let filed: Finding[] | undefined;
  const readFiled = (): Finding[] =>
    [...boards, ...boards.flatMap(listOtherCopies)].flatMap((ref) => unlessUnreadable(() => listFindings(ref)) ?? []);
  return (quote, session) => {
    if (wasEverCaptured(checkout, quote) || wasForgotten(checkout, digestStatement(quote))) return true;
    filed ??= readFiled().filter(({ evidence }) => evidence.trim());
    // An extractor, or an older release, may have quoted more or less of the same answer.
    return filed.some(
      ({ evidence, session: own }) =>
        isCaptured([evidence], quote) || (own === session && isCaptured([quote], evidence)),
    );
  };
}
