import { isProse } from '../../common/file-kinds.ts';
import { compareText } from '../../common/text.ts';
import { isStatement } from '../../reading/code.ts';
import { type MarkedLine, mapChangedLines, mapMovedLines } from '../../reading/line-marks.ts';
import { maskPatch } from './mask-patch.ts';
import { type FilePatch, listReplacements, type Patch } from './patches.ts';

/** What one change did to one file. */
export interface FileMarks {
  path: string;
  /** How many lines changed. Of a large change, `marks` holds only a sample. */
  size: number;
  /** With a space between them, since one string is far smaller than a list. */
  marks: string;
  /** The file was added or deleted. Such files are compared apart from the edited ones. */
  isWhole?: true;
}

const MOST_FILES = 24;
const MARKS_OF_A_COMMIT = 96;
const MARKS_OF_WHOLE_FILES = 32;
const MOST_LINES_OF_A_FILE = 1500;
const LONGEST_LINE = 400;

const isSource = ({ kind }: FilePatch): boolean => kind === 'source';
const isNew = ({ hunks }: FilePatch): boolean => Boolean(hunks[0]?.header.startsWith('@@ -0,0 '));
const countLines = ({ hunks }: FilePatch): number => hunks.reduce((sum, { lines }) => sum + lines.length, 0);
const isWorthMarking = ([, { text }]: [string, MarkedLine]): boolean =>
  text.length <= LONGEST_LINE && isStatement(text);

/** Source files, or where there are none the tests and settings. A revert often leaves the tests in place. */
function preferSources(files: FilePatch[]): FilePatch[] {
  return files.some(isSource) ? files.filter(isSource) : files.filter(({ path }) => !isProse(path));
}

export function markPatch({ files, deleted = [] }: Patch): FileMarks[] {
  const chosen = preferSources(files);
  const edited = chosen.filter((file) => !isNew(file));
  const whole = preferSources([...chosen.filter(isNew), ...deleted.filter(({ kind }) => kind !== 'test')]);
  return [
    ...markFiles(edited, MARKS_OF_A_COMMIT),
    ...markFiles(whole, MARKS_OF_WHOLE_FILES).map((file): FileMarks => ({ ...file, isWhole: true })),
  ];
}

function markFiles(all: readonly FilePatch[], mostMarks: number): FileMarks[] {
  const files = all.filter((file) => countLines(file) <= MOST_LINES_OF_A_FILE).slice(0, MOST_FILES);
  const listLines = (mapLines: typeof mapChangedLines) =>
    files.map((file) => ({ file, lines: [...mapLines(listReplacements(file))].filter(isWorthMarking) }));
  const changed = listLines(mapChangedLines);
  // Moves are marked only for a change that does nothing else, such as a check that is made earlier.
  const chosen = changed.some(({ lines }) => lines.length > 0) ? changed : listLines(mapMovedLines);
  const samples = chosen.map(({ file, lines }) => {
    // The order of digests is as good as a random one, and is the same every time.
    lines.sort(([a], [b]) => compareText(a.slice(1), b.slice(1)));
    return { file, size: lines.length, kept: lines.slice(0, Math.ceil(mostMarks / files.length)) };
  });
  // A short secret could be guessed from its line's digest, so such a line gets no mark.
  const masked = maskPatch(
    samples.map(({ file, kept }) => ({
      ...file,
      hunks: [{ header: '@', lines: kept.map(([, { text }]) => `+${text}`) }],
    })),
  );
  return samples.flatMap(({ file, size, kept }, at) => {
    const safe = kept.filter(([, { text }], line) => masked[at]?.hunks[0]?.lines[line] === `+${text}`);
    const marks = safe.map(([mark]) => mark).join(' ');
    // The copy lets go of the chunk of git's output that the path was cut from.
    return marks ? [structuredClone({ path: file.path, size: size - kept.length + safe.length, marks })] : [];
  });
}
