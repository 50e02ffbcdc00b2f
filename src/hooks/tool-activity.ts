import { unique } from '../common/collections.ts';
import { describeEdit, describeSwap, joinEdits, widenSwap } from '../inbox/fixes/edits.ts';
import type { FileEdit } from '../inbox/fixes/fix.ts';
import { isFileIn } from '../inbox/fixes/named-files.ts';
import type { CommandResult } from '../reading/failure.ts';
import { compareTexts, type Replacement, readPatch } from '../reading/patch.ts';
import { isReadingCommand, listCommands } from '../reading/shell-command.ts';
import { readCode } from '../store/files/source-file.ts';
import { placeCut } from './guard-lines.ts';
import type { Hook } from './hook-context.ts';
import { pathWords, toolPath } from './mentions.ts';

/** What a tool call did, as far as memory cares. */
export interface ToolActivity {
  read: string[];
  /** The first and last line that was read, when only a part was. */
  range?: [number, number];
  edits: FileEdit[];
  /** The edits with their text, which is never stored. */
  replacements?: Replacement[];
  /** A file that was written whole. */
  written?: string;
  /** Set for a shell command that ran to its end. */
  result?: CommandResult;
}

type Edited = Pick<ToolActivity, 'edits' | 'replacements' | 'written'>;

const SHELLS = ['Bash', 'PowerShell'];
const SED_RANGE = /\bsed -n ['"]?(\d{1,7}),(\d{1,7})p/;
const MOST_FILES = 100;
const MOST_HUNKS = 200;

function readShellCall(hook: Hook): ToolActivity {
  const { name, command, output, isInterrupt } = hook.event;
  const hasFailed = name === 'PostToolUseFailure';
  const readers = hasFailed ? [] : listCommands(command).filter(isReadingCommand);
  const paths = pathWords(readers.flat().join(' ')).map((word) => toolPath(hook, word));
  const [, first, last] = SED_RANGE.exec(command) ?? [];
  return {
    range: first ? [Number(first), Number(last)] : undefined,
    read: unique(paths.filter((path) => isFileIn(hook.workspace.checkout.root, path))),
    edits: [],
    result: isInterrupt ? undefined : { command, output, hasFailed },
  };
}

function readPatchCall(hook: Hook): Edited {
  const { root } = hook.workspace.checkout;
  const replacements = readPatch(hook.event.command)
    .slice(0, MOST_HUNKS)
    .flatMap((hunk) => {
      const path = toolPath(hook, hunk.path);
      return path ? [{ ...hunk, path }] : [];
    });
  const edits = replacements.map((hunk) => describeEdit(hunk, readCode(root, hunk.path)));
  return { edits: joinEdits(edits).slice(0, MOST_FILES), replacements };
}

/** A file that was written whole gets no marks here, since what it held before is not known. */
function readEditCall({ workspace, event: { tool, toolInput } }: Hook, path: string): Edited {
  const swaps = (Array.isArray(toolInput.edits) ? toolInput.edits.slice(0, MOST_HUNKS) : [toolInput])
    .map((swap) => Object(swap))
    .filter((swap) => typeof swap.old_string === 'string' && typeof swap.new_string === 'string');
  const text = swaps.length > 0 ? readCode(workspace.checkout.root, path) : '';
  const edits = swaps.map((swap) => describeSwap(path, swap.old_string, swap.new_string, text));
  const replacements = swaps.map(({ old_string: old, new_string: fresh }) =>
    compareTexts(path, ...((!fresh && placeCut(workspace.checkout, path, old, text)) || widenSwap(old, fresh, text))),
  );
  return {
    edits: joinEdits([{ path, functions: [], marks: [] }, ...edits]),
    replacements,
    written: tool === 'Write' ? path : undefined,
  };
}

export function readActivity(hook: Hook): ToolActivity {
  const { name, tool, filePath } = hook.event;
  if (SHELLS.includes(tool)) return readShellCall(hook);
  if (name === 'PostToolUseFailure') return { read: [], edits: [] };
  if (tool === 'apply_patch') return { read: [], ...readPatchCall(hook) };
  const path = filePath ? toolPath(hook, filePath.trim()) : undefined;
  if (!path) return { read: [], edits: [] };
  if (/Edit|Write/.test(tool)) return { read: [], ...readEditCall(hook, path) };
  const [first, count] = [Number(hook.event.toolInput.offset ?? 1), Number(hook.event.toolInput.limit)];
  return {
    read: [path],
    range: first >= 0 && count > 0 ? [Math.max(1, first), first + count - 1] : undefined,
    edits: [],
  };
}
