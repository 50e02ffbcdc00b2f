import { indexBy, unique } from '../../common/collections.ts';
import { findDefinedName } from '../../common/definitions.ts';
import { splitLines } from '../../common/text.ts';
import { findEnclosingFunction } from '../../reading/code.ts';
import { cancelOut, digestLine, markLines } from '../../reading/line-marks.ts';
import { compareTexts, type Replacement } from '../../reading/patch.ts';
import type { FileEdit } from './fix.ts';

const MOST_MARKS = 60;
const MOST_FUNCTIONS = 5;

/** `text` is the file before or after the edit. The line that is found least often in it places the edit. */
function findFunctions({ added, removed }: Replacement, text: string, anchors: readonly string[]): string[] {
  const lines = splitLines(text);
  const sought = [...added, ...removed, ...anchors].slice(0, MOST_MARKS).filter((line) => line.trim());
  const places = new Map(sought.map((line): [string, number[]] => [line, []]));
  for (let at = 0; at < lines.length; at++) places.get(lines[at] as string)?.push(at);
  const [place] = [...places.values()].filter((found) => found.length > 0).sort((a, b) => a.length - b.length);
  const enclosing = place && findEnclosingFunction(lines, place[0] as number);
  const defined = [...added, ...removed].filter((line) => /^\S/.test(line)).map(findDefinedName);
  return unique([enclosing, ...defined].filter((name) => name !== undefined)).slice(0, MOST_FUNCTIONS);
}

/** What a fix keeps of a replacement. `text` is the whole file, and `anchors` are unchanged lines beside the edit. */
export function describeEdit(replacement: Replacement, text = '', anchors: readonly string[] = []): FileEdit {
  return {
    path: replacement.path,
    functions: findFunctions(replacement, text, anchors),
    marks: markLines(replacement).slice(0, MOST_MARKS),
  };
}

/** For a tool that replaced `old` with `fresh` in a file, which now holds `text`. Both grow to whole lines, as in git. */
export function widenSwap(old: string, fresh: string, text: string): [before: string, after: string] {
  const at = fresh ? text.indexOf(fresh) : -1;
  const lead = at > 0 ? text.slice(text.lastIndexOf('\n', at - 1) + 1, at) : '';
  const [tail = ''] = at < 0 || fresh.endsWith('\n') ? [] : text.slice(at + fresh.length).split('\n', 1);
  return [lead + old + tail, lead + fresh + tail];
}

export function describeSwap(path: string, old: string, fresh: string, text: string): FileEdit {
  const [before, after] = widenSwap(old, fresh, text);
  return describeEdit(compareTexts(path, before, after), text, splitLines(after));
}

/** One edit for each file. */
export function joinEdits(edits: readonly FileEdit[]): FileEdit[] {
  return [...indexBy(edits, ({ path }) => [path])].map(([path, ofFile]) => ({
    path,
    functions: unique(ofFile.flatMap(({ functions }) => functions)).slice(0, MOST_FUNCTIONS),
    marks: cancelOut(ofFile.flatMap(({ marks }) => marks)).slice(0, MOST_MARKS),
  }));
}

function countIn(edit: FileEdit, marks: ReadonlySet<string> | undefined): number {
  return edit.marks.filter((mark) => marks?.has(mark)).length;
}

/** Whether a commit makes most of the edits to some file. One line alone counts only when it is half of the fix. */
export function isCarriedBy(
  edits: readonly FileEdit[],
  marksByPath: ReadonlyMap<string, ReadonlySet<string>>,
): boolean {
  const total = edits.reduce((sum, { marks }) => sum + marks.length, 0);
  return edits.some((edit) => {
    const shared = countIn(edit, marksByPath.get(edit.path));
    return shared > 0 && 2 * shared >= edit.marks.length && (shared > 1 || total <= 2);
  });
}

/** Whether the files hold most of the edits now. Undefined when the edits have no marks. */
export function areEditsInPlace(edits: readonly FileEdit[], read: (path: string) => string): boolean | undefined {
  const verdicts = edits
    .filter(({ marks }) => marks.length > 0)
    .map(({ path, marks }) => {
      const present = new Set(splitLines(read(path)).map(digestLine));
      return 2 * marks.filter((mark) => present.has(mark.slice(1)) === (mark[0] === '+')).length > marks.length;
    });
  return verdicts.length > 0 ? verdicts.every(Boolean) : undefined;
}
