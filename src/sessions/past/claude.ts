import { homedir } from 'node:os';
import { join } from 'node:path';
import { compareTexts } from '../../reading/patch.ts';
import { isText, objectWith, readState } from '../../store/files/state-files.ts';
import { type Line, parseRow, peekAt } from './lines.ts';
import { BOARD_CLERK } from './own-turns.ts';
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

interface Swap {
  old_string?: string;
  new_string?: string;
}

interface Block {
  type?: string;
  text?: string;
  id?: string;
  name?: string;
  input?: Swap & {
    command?: string;
    run_in_background?: boolean;
    file_path?: string;
    content?: string;
    edits?: Swap[];
  };
  tool_use_id?: string;
  content?: string | Block[];
  is_error?: boolean;
}

interface ClaudeRow {
  type: string;
  timestamp: string;
  cwd: string;
  gitBranch: string;
  sessionId: string;
  agentId: string;
  isSidechain: boolean;
  isMeta: boolean;
  isCompactSummary: boolean;
  message: { model?: string; content?: string | Block[]; stop_reason?: string };
  attachment: { hookEvent?: string };
  toolUseResult: { originalFile?: string; interrupted?: boolean };
}

type Row = Partial<ClaudeRow>;

/** Most bytes are in these rows. Only a progress row has `data` before its type. */
const BULK = /"type": ?"(?:progress|(tool_result))"|"data": ?\{/;
const SIDECHAIN = /"isSidechain": ?true/;
const NOT_TYPED = /^<(?:local-command|bash-|task-notification|system-reminder)/;
const HOST_COMMAND = /^<command-name>\/(?:clear|compact|context|cost|effort|exit|mcp|model|resume|status|usage)</;
/** The host's own subagents, which only restate the conversation. */
const HOST_AGENT = /^a(?:compact|prompt_suggestion|side_question)-/;
const SHELLS = ['Bash', 'PowerShell'];
const KEPT_TOOLS = [...SHELLS, 'Edit', 'MultiEdit', 'Write'];

function readMoment({ timestamp, cwd, gitBranch }: Row): Moment | undefined {
  const at = Date.parse(readString(timestamp));
  return at && readString(cwd) ? { at, cwd: readString(cwd), branch: readString(gitBranch) || undefined } : undefined;
}

function nameAgent({ isSidechain, agentId }: Row): string | undefined {
  return isSidechain ? readString(agentId) || 'subagent' : undefined;
}

function readOpening(lines: Iterable<Line>): Opening | undefined {
  for (const { bytes } of lines) {
    const row = parseRow<ClaudeRow>(bytes);
    const moment = readMoment(row);
    if (moment) return { ...moment, session: readString(row.sessionId), agent: nameAgent(row) };
    if (row.type === 'session_meta') break;
  }
  return undefined;
}

/** What the user typed. Undefined for a message that the host wrote or handles by itself. */
function readTyped(text: string): string | undefined {
  if (NOT_TYPED.test(text) || HOST_COMMAND.test(text)) return undefined;
  const findTag = (tag: string): string | undefined => new RegExp(`<${tag}>(.*?)</${tag}>`, 's').exec(text)?.[1];
  if (text.startsWith('<command-')) return `${findTag('command-name') ?? ''} ${findTag('command-args') ?? ''}`.trim();
  return text.replace(/<(ide_\w+)>.*?<\/\1>/gs, '').trim();
}

function isRestating(file: string, agent: string): boolean {
  const meta = readState<{ agentType: string }>(
    file.replace(/\.jsonl$/, '.meta.json'),
    objectWith({ agentType: isText }),
  );
  return HOST_AGENT.test(agent) || BOARD_CLERK.test(meta?.agentType ?? '');
}

/** An answer is the last text of a turn, unless a tool call or an interruption follows it. */
function readTurns(lines: Iterable<Line>, file: string, { agent }: Opening): PastTurn[] {
  if (agent && isRestating(file, agent)) return [];
  const turns: PastTurn[] = [];
  // Older versions wrote a subagent's rows among its parent's.
  const open = new Map<boolean, PastTurn>();
  const dropAnswer = (isSidechain: boolean): void => {
    const turn = open.get(isSidechain);
    if (turn) turn.answer = undefined;
  };
  for (const line of lines) {
    const head = peekAt(line);
    const bulk = BULK.exec(head);
    if (bulk?.[1]) dropAnswer(SIDECHAIN.test(head));
    if (bulk) continue;
    if (/"role": ?"assistant"/.test(head) && !line.bytes.includes('"text"')) {
      if (line.bytes.includes('"tool_use"')) dropAnswer(SIDECHAIN.test(head));
      continue;
    }
    const row = parseRow<ClaudeRow>(line.bytes);
    const moment = readMoment(row);
    if (!moment || row.isCompactSummary) continue;
    const isSidechain = Boolean(row.isSidechain);
    const turn = open.get(isSidechain);
    const startTurn = (opener: Pick<PastTurn, 'prompt' | 'loop'>): PastTurn => {
      const range: PastTurn['range'] = [line.offset, Number.POSITIVE_INFINITY];
      const next = { file, range, agent: nameAgent(row), start: moment, ...opener };
      if (turn) turn.range[1] = line.offset;
      open.set(isSidechain, next);
      turns.push(next);
      return next;
    };
    const text = readContent(row.message?.content).trim();
    const usesTool = readList(row.message?.content).some(({ type }) => type === 'tool_use' || type === 'tool_result');
    if (usesTool || row.message?.stop_reason === 'tool_use') dropAnswer(isSidechain);
    else if (row.type === 'assistant') {
      if (text && row.message?.model !== '<synthetic>') (turn ?? startTurn({})).answer = { ...moment, text };
    } else if (row.attachment?.hookEvent === 'Stop' || (row.isMeta && text.startsWith('Stop hook'))) {
      const loop = findLoop(line.bytes.toString());
      if (loop || row.isMeta) startTurn({ loop: loop ?? turn?.loop });
    } else if (row.type === 'user' && !row.isMeta) {
      if (text.startsWith('[Request interrupted')) dropAnswer(isSidechain);
      else startTurn({ prompt: readTyped(text) });
    }
  }
  return turns;
}

function describeCall({ name = '', input }: Block, result: Block, row: Row, moment: Moment): ToolCall[] {
  if (SHELLS.includes(name)) {
    const output = readContent(result.content);
    const hasFailed = Boolean(result.is_error);
    const hasEnded = !row.toolUseResult?.interrupted && !input?.run_in_background;
    // An error without an exit code is a refusal: the command never ran.
    if (!hasEnded || (hasFailed && !/^(?:Error: )?Exit code/.test(output))) return [];
    return [{ ...moment, type: 'command', command: readString(input?.command), output, hasFailed }];
  }
  const path = readString(input?.file_path);
  if (result.is_error || !input || !path) return [];
  let text = readString(row.toolUseResult?.originalFile);
  if (name === 'Write') {
    const textAfter = readString(input.content);
    return [{ ...moment, type: 'replacement', ...compareTexts(path, text, textAfter), textAfter }];
  }
  return (name === 'Edit' ? [input] : readList(input.edits)).map((swap) => {
    const [old, fresh] = [readString(swap.old_string), readString(swap.new_string)];
    text = text.replace(old, () => fresh);
    return { ...moment, type: 'swap', path, old, fresh, textAfter: text || undefined };
  });
}

function readToolCalls(lines: Iterable<Line>, turn: PastTurn): ToolCall[] {
  const calls: ToolCall[] = [];
  const waiting = new Map<string | undefined, Block>();
  for (const line of lines) {
    const head = peekAt(line);
    const bulk = BULK.exec(head);
    const isWanted = bulk
      ? bulk[1] && [...waiting.keys()].some((id) => line.bytes.includes(`"${id}"`))
      : line.bytes.includes('"tool_');
    const row = isWanted ? parseRow<ClaudeRow>(line.bytes) : {};
    const moment = readMoment(row);
    if (!moment || Boolean(row.isSidechain) !== Boolean(turn.agent)) continue;
    for (const block of readList(row.message?.content)) {
      if (block.type === 'tool_use' && KEPT_TOOLS.includes(block.name ?? '')) waiting.set(block.id, block);
      const call = block.type === 'tool_result' && waiting.get(block.tool_use_id);
      if (!call) continue;
      waiting.delete(block.tool_use_id);
      calls.push(...describeCall(call, block, row, moment));
    }
  }
  return calls;
}

export const CLAUDE_READER: TranscriptReader = {
  listFolders: () => [join(process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'), 'projects')],
  readOpening,
  readTurns,
  readToolCalls,
};
