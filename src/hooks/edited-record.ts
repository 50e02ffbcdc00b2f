import { quoted } from '../common/text.ts';
import { markProgress } from '../entries/progress-elsewhere.ts';
import { RECORD_FOLDERS, type RecordType } from '../records/kinds.ts';
import { type BoardRecord, getFrontmatter, isResolved } from '../records/record.ts';
import { type Board, hideSecretNames } from '../store/board.ts';
import { repoPath } from '../store/boards.ts';
import { replaceFile } from '../store/files/files.ts';
import { danglingReferences } from '../upkeep/doctor.ts';
import { readingProblems } from '../workspace/problems.ts';
import { type Hook, tryWrite } from './hook-context.ts';

const MOST_FAULTS = 4;

const WORK = { fields: ['status', 'priority'], sections: ['Done when'] };

/** The fields and sections whose absence is worth a warning. A resolved record needs no sections. */
const EXPECTED: Partial<Record<RecordType, { fields: string[]; sections: string[] }>> = {
  bug: WORK,
  feature: WORK,
  question: { fields: [], sections: WORK.sections },
  learning: { fields: ['subtype', 'confidence', 'derived_from'], sections: ['Takeaway'] },
};

function findOmissions(board: Board, record: BoardRecord): string[] {
  const { fields = [], sections = [] } = EXPECTED[record.type] ?? {};
  const [frontmatter, text] = [getFrontmatter(record), board.read(record)];
  return [
    ...fields.filter((field) => !frontmatter[field]).map((field) => `"${field}" is missing`),
    ...(isResolved(record) ? [] : sections)
      .filter((title) => !new RegExp(`^#+ +${title}`, 'im').test(text))
      .map((title) => `the section "## ${title}" is missing`),
  ];
}

function findFaults(board: Board, path: string): string[] {
  const record = board.records.find(({ file }) => repoPath(board.ref, file) === path);
  const problems = readingProblems(board).filter(
    ({ file, id, kind }) => file === path || (kind !== 'bad_value' && id !== undefined && id === record?.id),
  );
  const ofRecord = record
    ? [...danglingReferences(board, record).map(({ message }) => message), ...findOmissions(board, record)]
    : [];
  return [...problems.map(({ message }) => message), ...ofRecord];
}

/** Tells the agent what to mend in the board records that it just edited by hand. */
export async function checkEditedRecords(hook: Hook, edited: readonly string[]): Promise<string | undefined> {
  const faults: string[] = [];
  for (const { path: boardPath, project } of hook.refs) {
    const paths = edited.filter((path) => RECORD_FOLDERS.some((folder) => path.startsWith(`${boardPath}/${folder}/`)));
    if (paths.length === 0) continue;
    const board = await hook.workspace.board({ project });
    // Tell the other worktrees about entries that were resolved by hand.
    const resolved = board.entries.filter(
      (entry) => isResolved(entry) && paths.includes(repoPath(board.ref, entry.file)),
    );
    for (const { id } of resolved) {
      const { path, text } = markProgress(board.ref, id);
      if (board.ref.checkout.git) tryWrite(() => replaceFile(path, text));
    }
    for (const path of paths) {
      const name = quoted(hideSecretNames([board], path), 110);
      faults.push(...findFaults(board, path).map((fault) => `- ${name}: ${quoted(fault, 200)}`));
    }
  }
  return faults.length > 0
    ? ['Engineering Board: mend the record that you edited.', ...faults.slice(0, MOST_FAULTS)].join('\n')
    : undefined;
}
