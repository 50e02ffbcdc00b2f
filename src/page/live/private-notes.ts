import { isDeepStrictEqual } from 'node:util';
import { ifAny } from '../../common/collections.ts';
import { compareText } from '../../common/text.ts';
import { loadAftermath } from '../../history/history.ts';
import { describeOutcome } from '../../inbox/fixes/describe-fix.ts';
import { type Fix, listFixFiles, listFixFunctions } from '../../inbox/fixes/fix.ts';
import { readFixes } from '../../inbox/fixes/fix-store.ts';
import { readInbox } from '../../inbox/inbox.ts';
import { explainFailure } from '../../inbox/sharing/fix-standing.ts';
import { indexFindings, listPromotedIds, type WaitingFinding } from '../../inbox/unreviewed.ts';
import { shortHash } from '../../records/ids.ts';
import { maskDeep } from '../../records/secrets/mask.ts';
import type { Board } from '../../store/board.ts';
import { repoPath } from '../../store/boards.ts';
import type { PageRecord, PrivateNotes, RecordText } from '../model.ts';
import { packTexts } from '../pack-texts.ts';
import { listBriefings } from './briefings.ts';

interface Note {
  at: string;
  record: PageRecord;
  text: RecordText;
}

function listPresent(fields: Record<string, string | undefined>): RecordText['fields'] {
  return Object.entries(fields).flatMap(([name, value]): RecordText['fields'] => (value ? [[name, value]] : []));
}

function startRecord(id: string, type: 'finding' | 'fix', title: string, at: string, files: string[]): PageRecord {
  return { key: id, id, type, title, state: 'unreviewed', discovered: at.slice(0, 10) || undefined, files };
}

function noteOfFinding({ finding, branch }: WaitingFinding): Note {
  const { id, type: kind, title, files, evidence, patterns, priority, capturedAt: at, session } = finding;
  const fields = { kind, priority, files: files.join(', '), patterns: patterns.join(', '), branch, session };
  return {
    at,
    record: { ...startRecord(id, 'finding', title, at, files), priority },
    text: { fields: listPresent(fields), body: evidence },
  };
}

function noteOfFix(fix: Fix, failure: string | undefined): Note {
  const { id, title, symptom = '', error, cause, ruledOut, check, branch, session, endedAt: at } = fix;
  const [files, commits] = [listFixFiles(fix), fix.commits.map(shortHash)];
  const fields = {
    ...{ error, command: check?.command, outcome: failure ? undefined : describeOutcome(fix) },
    ...{ files: files.join(', '), functions: listFixFunctions(fix).join(', '), commits: commits.join(', ') },
    ...{ branch, session },
  };
  return {
    at,
    record: {
      ...startRecord(id, 'fix', title, at, files),
      ...{ cause, ruledOut: ifAny(ruledOut), commits, failure: failure && `It did not hold: ${failure}.` },
    },
    text: { fields: listPresent(fields), body: symptom === title ? '' : symptom },
  };
}

async function readNotes(board: Board) {
  const { ref } = board;
  const { items, problems } = await readInbox(board);
  const waiting: WaitingFinding[] = [
    ...items.filter(({ handled }) => !handled),
    ...indexFindings(board).notes.values(),
  ];
  const findings = new Map(waiting.map((one) => [one.finding.id, one]));
  const fixes = [...readFixes(ref.checkout).values()].filter(({ id }) => !listPromotedIds(board).has(id));
  const aftermath = loadAftermath(ref.checkout);
  const notes = [
    ...[...findings.values()].map(noteOfFinding),
    ...fixes.map((fix) => noteOfFix(fix, explainFailure(fix, { aftermath }))),
  ];
  return {
    notes: notes.sort((a, b) => compareText(b.at, a.at)),
    briefings: listBriefings(ref),
    notices: [...problems].map(([file, cause]) => `${repoPath(ref, file)}: ${cause}`),
  };
}

/** Gives a function that reads the inbox and the journals. Its answer is the same object until they change. */
export function followPrivateNotes(): (board: Board) => Promise<PrivateNotes> {
  let known: { read: unknown; shown: PrivateNotes } | undefined;
  return async (board) => {
    const read = await readNotes(board);
    if (known && isDeepStrictEqual(known.read, read)) return known.shown;
    // Someone may have typed a secret into the inbox by hand.
    const { notes, ...rest } = maskDeep(read).value;
    const texts = packTexts(new Map(notes.map(({ record, text }) => [record.key, text])));
    known = { read, shown: { ...rest, records: notes.map(({ record }) => record), texts } };
    return known.shown;
  };
}
