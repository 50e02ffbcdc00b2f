import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { compareTexts, type Replacement, readPatch } from '../../reading/patch.ts';
import { unlessUnreadable } from '../../store/files/files.ts';
import { type Line, parseRow, peekAt } from './lines.ts';
import {
  findLoop,
  type Moment,
  type Opening,
  type PastTurn,
  readContent,
  readList,
  readString,
  type ToolCall,
  type TranscriptReader,
} from './transcript.ts';

interface FileChange {
  type?: string;
  content?: string;
  unified_diff?: string;
  move_path?: string;
}

/** The fields that are read, of all kinds of row. */
interface Payload {
  type?: string;
  id?: string;
  cwd?: string;
  git?: { commit_hash?: string; branch?: string };
  source?: { subagent?: { thread_spawn?: { parent_thread_id?: string } } };
  item?: Payload;
  role?: string;
  phase?: string;
  message?: string;
  content?: { text?: string }[];
  last_agent_message?: string;
  turn_id?: string;
  completed_at?: number;
  call_id?: string;
  name?: string;
  arguments?: string;
  input?: string;
  output?: string | { text?: string }[];
  command?: string | string[];
  aggregated_output?: string;
  exit_code?: number;
  changes?: Record<string, FileChange | null>;
  success?: boolean;
  status?: string;
}

interface CodexRow {
  type: string;
  timestamp: string;
  payload: Payload;
}

interface Arguments {
  cmd: string;
  command: string | string[];
  workdir: string;
  session_id: number;
}

const TOOL_ROW =
  /"type": ?"(?:(?:function|custom_tool)_call(?:_output)?|exec_command_end|patch_apply_end|CommandExecution|FileChange)"/;
const BULK = /"type": ?"(?:token_count|reasoning|compacted)"/;
const INJECTED = /^(?:<\w+[ >]|# AGENTS\.md)/;
const SHELLS = ['exec_command', 'shell', 'shell_command'];
/** A row that was written this long after the time that it records is a copy. */
const COPIED_AFTER_MS = 5000;

function parse({ bytes }: Line): { kind?: string; at: number; item: Payload } {
  const { type, timestamp, payload } = parseRow<CodexRow>(bytes);
  const item = payload?.item ?? payload ?? {};
  return { kind: item.type ?? type, at: Date.parse(readString(timestamp)), item };
}

function readOpening(lines: Iterable<Line>): Opening | undefined {
  for (const line of lines) {
    const { kind, at, item } = parse(line);
    if (kind === 'user' || kind === 'assistant') break;
    if ((kind !== 'session_meta' && kind !== 'turn_context') || !at || !readString(item.cwd)) continue;
    const [id, subagent] = [readString(item.id), item.source?.subagent];
    return {
      at,
      cwd: readString(item.cwd),
      branch: readString(item.git?.branch) || undefined,
      commit: readString(item.git?.commit_hash),
      session: readString(subagent?.thread_spawn?.parent_thread_id) || id,
      agent: subagent ? id : undefined,
    };
  }
  return undefined;
}

/** A fork gives the rows that it copies new times, so a much earlier time inside a row is the true one. */
function restoreTime(written: number, recorded: number): number {
  return recorded > 0 && written - recorded > COPIED_AFTER_MS ? recorded : written;
}

/** A turn's id is a UUID of version 7, which begins with the millisecond. */
function readStartTime({ turn_id }: Payload): number {
  const [, high, low] = /^([\da-f]{8})-([\da-f]{4})-7/.exec(readString(turn_id)) ?? [];
  return Number.parseInt(`${high}${low}`, 16);
}

function readTurns(lines: Iterable<Line>, file: string, opening: Opening): PastTurn[] {
  const turns: PastTurn[] = [];
  let { cwd } = opening;
  let isUnderWay = false;
  let isComplete = true;
  for (const line of lines) {
    const head = peekAt(line);
    const turn = turns.at(-1);
    if (BULK.test(head)) continue;
    if (TOOL_ROW.test(head)) {
      isUnderWay = true;
      // A background command may end after the answer, so only a new call shows that the turn goes on.
      if (turn && !isComplete && /_call"/.test(head)) turn.answer = undefined;
      continue;
    }
    const { kind, at, item } = parse(line);
    if (!at) continue;
    const getMoment = (): Moment => ({ at, cwd, branch: cwd === opening.cwd ? opening.branch : undefined });
    const startTurn = (opener: Pick<PastTurn, 'prompt' | 'loop'>): PastTurn => {
      const range: PastTurn['range'] = [line.offset, Number.POSITIVE_INFINITY];
      const next = { file, range, agent: opening.agent, start: getMoment(), ...opener };
      if (turn) turn.range[1] = line.offset;
      turns.push(next);
      [isUnderWay, isComplete] = [false, false];
      return next;
    };
    const text = readContent(item.last_agent_message ?? item.message ?? item.content).trim();
    if (kind === 'turn_context') {
      cwd = readString(item.cwd) || cwd;
      if (turn && !isUnderWay) turn.start = { ...getMoment(), at: turn.start.at };
    } else if (kind === 'task_started' && isComplete) startTurn({}).start.at = restoreTime(at, readStartTime(item));
    else if (kind === 'user_message' || kind === 'UserMessage' || item.role === 'user') {
      const loop = findLoop(text);
      if (loop) startTurn({ loop });
      else if (item.role && INJECTED.test(text)) continue;
      // A prompt is written both as a message and as an event.
      else if (turn && !isUnderWay && !isComplete) turn.prompt = text;
      else startTurn({ prompt: text });
    } else if (kind === 'agent_message' || item.role === 'assistant' || kind === 'task_complete') {
      const current = turn ?? startTurn({});
      const endedAt = restoreTime(at, Number(item.completed_at) * 1000);
      if (text && item.phase !== 'commentary') current.answer = { ...getMoment(), at: endedAt, text };
      current.start.at = Math.min(current.start.at, endedAt);
      [isUnderWay, isComplete] = [true, kind === 'task_complete'];
    } else if (kind === 'turn_aborted' && turn && !isComplete) {
      turn.answer = undefined;
      isComplete = true;
    }
  }
  return turns;
}

function readChanges(changes: Payload['changes']): Replacement[] {
  return Object.entries(changes ?? {}).flatMap(([path, change]) => {
    const content = readString(change?.content);
    if (change?.type === 'add') return compareTexts(path, '', content);
    if (change?.type === 'delete') return compareTexts(path, content, '');
    const diff = readString(change?.unified_diff).replace(/^--- .*\n\+\+\+ .*\n/, '');
    return readPatch(`*** Update File: ${readString(change?.move_path) || path}\n${diff}`);
  });
}

/** A result is JSON in older versions, and text under a header in newer ones. */
function readResult(text: string): { output: string; exitCode?: number; process?: string } {
  if (text.startsWith('{')) {
    const { output, metadata } = parseRow<{ output: string; metadata: { exit_code?: number } }>(text);
    return { output: readString(output), exitCode: metadata?.exit_code };
  }
  const [header = ''] = text.split(/^Output:/m, 1);
  const code = /(?:exited with code|Exit code:) (-?\d+)/.exec(header)?.[1];
  return {
    output: text.slice(header.length).replace(/^Output:\n?/, ''),
    exitCode: code ? Number(code) : undefined,
    process: /running with session ID (\d+)/.exec(header)?.[1],
  };
}

/** `["bash", "-lc", "npm test"]` is `npm test`. */
function joinCommand(command: string | string[] | undefined): string {
  const words = readList(command).map(readString);
  return readString(command) || (/^-(?:l?c|Command)$/.test(words.at(-2) ?? '') ? words.slice(-1) : words).join(' ');
}

function readToolCalls(lines: Iterable<Line>, { start }: PastTurn): ToolCall[] {
  // By id, since some versions write a call both as a result and as an event.
  const ended = new Map<string | undefined, ToolCall[]>();
  const calls = new Map<string | undefined, Payload>();
  const running = new Map<string, { call: Payload; output: string }>();
  for (const line of lines) {
    if (!TOOL_ROW.test(peekAt(line))) continue;
    const { kind, at, item } = parse(line);
    if (!at) continue;
    const getMoment = (folder: unknown): Moment => {
      const given = readString(folder);
      const path = given.startsWith('file:') ? unlessUnreadable(() => fileURLToPath(given)) : given;
      return { at, cwd: resolve(start.cwd, path ?? '') };
    };
    const toEdits = (replacements: Replacement[]): ToolCall[] =>
      replacements.map((replacement) => ({ ...getMoment(''), type: 'replacement', ...replacement }));
    const id = item.call_id ?? item.id;
    if (kind === 'function_call' || kind === 'custom_tool_call') calls.set(id, item);
    else if (item.changes) {
      if (item.success || item.status === 'completed') ended.set(id, toEdits(readChanges(item.changes)));
    } else if (item.command) {
      if (typeof item.exit_code !== 'number' || item.status === 'declined') continue;
      const [command, output] = [joinCommand(item.command), readString(item.aggregated_output)];
      ended.set(id, [{ ...getMoment(item.cwd), type: 'command', command, output, hasFailed: item.exit_code !== 0 }]);
    } else {
      const asked = calls.get(id);
      // A slow command answers in parts, for which write_stdin asks.
      const earlier = running.get(String(parseRow<Arguments>(readString(asked?.arguments)).session_id));
      const call = asked?.name === 'write_stdin' ? earlier?.call : asked;
      if (!call || ended.has(call.call_id)) continue;
      const text = readContent(item.output);
      if (call.name === 'apply_patch' && text.includes('Success.'))
        ended.set(id, toEdits(readPatch(readString(call.input))));
      if (!SHELLS.includes(call.name ?? '')) continue;
      const { output: part, exitCode, process } = readResult(text);
      const output = (earlier?.output ?? '') + part;
      if (process) running.set(process, { call, output });
      if (exitCode === undefined) continue;
      const { cmd, command: words, workdir } = parseRow<Arguments>(readString(call.arguments));
      const command = joinCommand(cmd ?? words);
      ended.set(call.call_id, [{ ...getMoment(workdir), type: 'command', command, output, hasFailed: exitCode !== 0 }]);
    }
  }
  return [...ended.values()].flat();
}

export const CODEX_READER: TranscriptReader = {
  listFolders: () =>
    ['sessions', 'archived_sessions'].map((name) => join(process.env.CODEX_HOME || join(homedir(), '.codex'), name)),
  readOpening,
  readTurns,
  readToolCalls,
};
