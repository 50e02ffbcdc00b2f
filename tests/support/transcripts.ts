import { randomUUID } from 'node:crypto';

export interface Turn {
  prompt?: string;
  /** Commands as [command, output, exit code], and edits as {path, old, fresh}. */
  work?: ([string, string, number] | { path: string; old: string; fresh: string })[];
  answer?: string;
  cwd?: string;
  /** When it starts. Each row takes a millisecond. */
  at?: number;
}

export const MARCH = Date.parse('2026-03-04T10:00:00Z');
const MINUTE = 60_000;

const toLines = (rows: object[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

/** A transcript as Claude Code writes it. `fields` go on every row. */
export function claudeTranscript(cwd: string, turns: Turn[], fields: object = {}) {
  const common = { isSidechain: false, sessionId: randomUUID(), gitBranch: 'main', ...fields };
  const rows = turns.flatMap((turn, index) => {
    let time = turn.at ?? MARCH + index * MINUTE;
    const row = (role: string, content: unknown) => ({
      ...{ ...common, cwd: turn.cwd ?? cwd, type: role, message: { role, content } },
      ...{ uuid: randomUUID(), timestamp: new Date(time++).toISOString() },
    });
    const use = (name: string, input: object, content: string, is_error = false, id = randomUUID()) => [
      row('assistant', [{ type: 'tool_use', id, name, input }]),
      row('user', [{ tool_use_id: id, type: 'tool_result', content, is_error }]),
    ];
    return [
      ...(turn.prompt ? [row('user', turn.prompt)] : []),
      ...(turn.work ?? []).flatMap((step) =>
        Array.isArray(step)
          ? use('Bash', { command: step[0] }, `${step[2] ? `Exit code ${step[2]}\n` : ''}${step[1]}`, step[2] !== 0)
          : use('Edit', { file_path: step.path, old_string: step.old, new_string: step.fresh }, 'Updated.'),
      ),
      ...(turn.answer ? [row('assistant', [{ type: 'text', text: turn.answer }])] : []),
    ];
  });
  return toLines([{ type: 'file-history-snapshot', snapshot: {} }, ...rows]);
}

/** A transcript as Codex writes it. Newer versions write tool activity as `items`. */
export function codexTranscript(cwd: string, turns: Turn[], meta: object = {}, form: 'calls' | 'items' = 'calls') {
  let time = turns[0]?.at ?? MARCH;
  const row = (type: string, payload: object) => ({ timestamp: new Date(time++).toISOString(), type, payload });
  const complete = (item: object) => row('event_msg', { type: 'item_completed', item: { ...item, id: randomUUID() } });
  const call = (type: string, fields: object, output: string, call_id = randomUUID()) => [
    row('response_item', { type, ...fields, call_id }),
    row('response_item', { type: `${type}_output`, call_id, output }),
  ];
  const run = ([cmd, output, code]: [string, string, number]) => {
    if (form === 'items') {
      const command = ['/bin/bash', '-lc', cmd];
      return [complete({ type: 'CommandExecution', command, aggregated_output: output, exit_code: code })];
    }
    const ask = (name: string, input: object, text: string) =>
      call('function_call', { name, arguments: JSON.stringify(input) }, text);
    return [
      ...ask('exec_command', { cmd }, 'Process running with session ID 7\nOutput:\n'),
      ...ask('write_stdin', { session_id: 7 }, `Process exited with code ${code}\nOutput:\n${output}`),
    ];
  };
  const edit = ({ path, old, fresh }: { path: string; old: string; fresh: string }) => {
    const unified_diff = `@@\n-${old}\n+${fresh}\n`;
    const input = `*** Begin Patch\n*** Update File: ${path}\n${unified_diff}*** End Patch`;
    return form === 'items'
      ? [complete({ type: 'FileChange', status: 'completed', changes: { [path]: { type: 'update', unified_diff } } })]
      : call('custom_tool_call', { name: 'apply_patch', input }, 'Success. Updated the following files');
  };
  const say = (role: string, text?: string) => row('response_item', { type: 'message', role, content: [{ text }] });
  const head = row('session_meta', { id: randomUUID(), cwd, ...meta });
  const rows = turns.flatMap((turn, index) => {
    time = turn.at ?? MARCH + index * MINUTE;
    return [
      row('event_msg', { type: 'task_started' }),
      say('user', '<environment_context>…</environment_context>'),
      row('turn_context', { cwd: turn.cwd ?? cwd }),
      say('user', turn.prompt),
      form === 'items'
        ? complete({ type: 'UserMessage', content: [{ type: 'text', text: turn.prompt }] })
        : row('event_msg', { type: 'user_message', message: turn.prompt }),
      ...(turn.work ?? []).flatMap((step) => (Array.isArray(step) ? run(step) : edit(step))),
      say('assistant', turn.answer),
      row('event_msg', { type: 'task_complete', last_agent_message: turn.answer }),
    ];
  });
  return toLines([head, ...rows]);
}
