import { getMessage } from '../../common/errors.ts';
import { sliceBody } from '../../records/frontmatter/spans.ts';
import { type BoardRecord, getFrontmatter, type Hypothesis } from '../../records/record.ts';
import type { Board } from '../../store/board.ts';
import { repoPath } from '../../store/boards.ts';
import { getRecordKey } from '../../views/record-key.ts';
import type { RecordText, Texts } from '../model.ts';
import { wordOutcome } from '../word-outcome.ts';

/** Fields that the panel's heading shows, or that only the program reads. */
const UNLISTED_FIELD = /^(?:id|type|title|label|status|promoted_from)$|_(?:fingerprint|digests?)$/;

function listFields(record: BoardRecord): RecordText['fields'] {
  const shown = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));
  return Object.entries(getFrontmatter(record))
    .filter(([name]) => !UNLISTED_FIELD.test(name))
    .map(([name, value]) => [name, [value].flat().map(shown).join(', ')]);
}

/** A hypothesis stores each outcome as a line of JSON. A damaged line stays as it is. */
function putOutcomesInWords(body: string, { content }: Hypothesis): string {
  return body.replace(/outcome-json: .*/g, (line) => {
    const outcome = content.outcomes.find(({ event_id }) => line.includes(JSON.stringify(event_id)));
    return outcome ? wordOutcome(outcome) : line;
  });
}

export function readRecordTexts(board: Board, notices: string[]): Texts {
  const read = (record: BoardRecord): RecordText => {
    const shown = { file: record.maskedFile ?? record.file, fields: listFields(record), body: '' };
    try {
      const body = sliceBody(board.readMasked(record)).replace(/\r\n?/g, '\n');
      shown.body = record.type === 'hypothesis' ? putOutcomesInWords(body, record) : body;
    } catch (error) {
      // It changed or went away after the scan.
      notices.push(`${repoPath(board.ref, shown.file)}: ${getMessage(error)}`);
    }
    return shown;
  };
  return new Map(board.records.map((record) => [getRecordKey(board, record), read(record)]));
}
