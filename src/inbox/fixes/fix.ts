import { unique } from '../../common/collections.ts';
import { putSourcesFirst } from '../../common/file-kinds.ts';
import { arrayOf, isNumber, isText, objectWith, optional } from '../../store/files/state-files.ts';

/** What was edited in one file, with none of its text. */
export interface FileEdit {
  path: string;
  functions: string[];
  /** A digest of each changed line, led by + or -. They find the change again in any commit. */
  marks: string[];
}

/** What one bug taught: its symptom, its cause and its dead ends. All text is masked. */
export interface Fix {
  id: string;
  /** Rises with each save. */
  revision: number;
  session: string;
  branch?: string;
  /** When its first turn began, and when its last one ended. */
  startedAt: string;
  endedAt: string;
  title: string;
  /** The user's words. */
  symptom?: string;
  error?: string;
  /** The same whenever this error returns. */
  errorKey?: string;
  cause?: string;
  /** Its cause had no label. */
  isPlain?: boolean;
  ruledOut: string[];
  /** Empty for a diagnosis. */
  edits: FileEdit[];
  /** The files that its cause names. */
  namedFiles: string[];
  /** The command that failed. `passed` is absent until it has run again. */
  check?: { key: string; command?: string; passed?: boolean };
  /** Every commit that was seen to carry the edits, oldest first. A rebase or a squash adds one. */
  commits: string[];
  /** How many of the edits and of the commits belong to earlier attempts, which did not hold. */
  failedEdits?: number;
  failedCommits?: number;
  reverts?: string[];
  /** Why it did not hold. */
  failure?: { reason: string; at: string };
  /** A digest of each statement that it was made from, so that no import brings one back. */
  sources: string[];
  /** The finding that stands for it while it is only a diagnosis. */
  findingId?: string;
  /** The entry that it became, and where. */
  promoted?: { project: string; entryId: string; root: string };
}

const TEXTS = arrayOf(isText);
export const FILE_EDIT = objectWith({ path: isText, functions: TEXTS, marks: TEXTS });
export const FIX = objectWith({
  ...{ id: isText, revision: isNumber, session: isText, startedAt: isText, endedAt: isText, title: isText },
  ...{ symptom: optional(isText), error: optional(isText), cause: optional(isText), ruledOut: TEXTS },
  ...{ edits: arrayOf(FILE_EDIT), namedFiles: TEXTS, commits: TEXTS, sources: TEXTS },
  failure: optional(objectWith({ reason: isText })),
});

export function isFixId(id: string): boolean {
  return /^fix-[0-9a-f]{10}$/.test(id);
}

/** The files that it edited, sources before the test that was written first, or for a diagnosis those that it names. */
export function listFixFiles({ edits, namedFiles }: Fix): string[] {
  return edits.length > 0 ? putSourcesFirst(unique(edits.map(({ path }) => path))) : namedFiles;
}

export function listFixFunctions({ edits }: Fix): string[] {
  return unique(edits.flatMap(({ functions }) => functions));
}

/** The commits of its latest attempt. */
export function listStandingCommits({ commits, failedCommits = 0 }: Fix): string[] {
  return commits.slice(failedCommits);
}
