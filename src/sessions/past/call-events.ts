import { dirname, resolve } from 'node:path';
import { describeEdit, describeSwap } from '../../inbox/fixes/edits.ts';
import type { WorkEvent, WorkLog } from '../../inbox/fixes/work-log.ts';
import { readCode } from '../../store/files/source-file.ts';
import { keepsText } from '../journal/text.ts';
import { describeCommand, findFailure } from '../work-events.ts';
import type { Places } from './places.ts';
import type { ToolCall } from './transcript.ts';

/** The file that a call edited, or the folder that its command ran in. */
export function findTarget(call: ToolCall): string {
  return call.type === 'command' ? call.cwd : resolve(call.cwd, call.path);
}

/** Whether all that the calls edited in any repository is in other ones. The answer is then about those. */
export function editsOnlyElsewhere(calls: readonly ToolCall[], places: Places): boolean {
  const files = calls.filter(({ type }) => type !== 'command').map(findTarget);
  return !files.some((file) => places.locate(file)) && files.some((file) => places.isInOtherRepository(dirname(file)));
}

/** What a hook would have journalled for a call. `path` is from its worktree's root, and `root` is this checkout's. */
export async function describeToolCall(
  call: ToolCall,
  { root, path }: { root: string; path: string },
  log: WorkLog,
): Promise<WorkEvent | undefined> {
  if (call.type === 'command') return describeCommand(call, await findFailure(call), log, keepsText());
  // Where the transcript lacks the file, today's is the best guide to the function that was edited.
  const text = call.textAfter ?? readCode(root, path);
  const edit =
    call.type === 'swap' ? describeSwap(path, call.old, call.fresh, text) : describeEdit({ ...call, path }, text);
  return { type: 'edit', ...edit };
}
