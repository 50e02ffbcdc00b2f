import type { Replacement } from '../../reading/patch.ts';
import type { Line } from './lines.ts';

/* A transcript is read twice: cheaply for its turns, then the bytes of a few turns for their tool calls. */

/** When and where a row was written. */
export interface Moment {
  /** In milliseconds. */
  at: number;
  cwd: string;
  branch?: string;
}

/** What the first rows of a transcript say. */
export interface Opening extends Moment {
  /** For a subagent, its parent's. */
  session: string;
  agent?: string;
  /** The commit that was checked out. */
  commit?: string;
}

/** A turn, or a subagent's task. No text in it is masked. */
export interface PastTurn {
  file: string;
  /** The bytes of the file that hold it. */
  range: [start: number, end: number];
  agent?: string;
  start: Moment;
  /** Absent when the agent went on by itself, as after a background task. */
  prompt?: string;
  /** The mode whose loop it is, if the board started it. */
  loop?: string;
  /** Absent when it was interrupted. */
  answer?: Moment & { text: string };
}

/** A tool call that ran. Paths are as the tool got them. */
export type ToolCall = Moment &
  (
    | { type: 'command'; command: string; output: string; hasFailed: boolean }
    | { type: 'swap'; path: string; old: string; fresh: string; textAfter?: string }
    | ({ type: 'replacement'; textAfter?: string } & Replacement)
  );

export interface TranscriptReader {
  /** The folders in which the host keeps transcripts. */
  listFolders: () => string[];
  readOpening: (lines: Iterable<Line>) => Opening | undefined;
  readTurns: (lines: Iterable<Line>, file: string, opening: Opening) => PastTurn[];
  readToolCalls: (lines: Iterable<Line>, turn: PastTurn) => ToolCall[];
}

/** The mode named by the message with which Stop starts a loop. */
export function findLoop(text: string): string | undefined {
  return /Engineering Board, (pm|worker)(?: \(\w+\))? mode: /.exec(text)?.[1];
}

/** A field that should hold text. Hosts change their formats, so none is trusted to. */
export function readString(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

export function readList<Item>(value: Item[] | string | undefined): Item[] {
  return Array.isArray(value) ? value.filter(Boolean) : [];
}

/** The text of a message or a result, which is a string or a list of blocks. */
export function readContent(content: string | { text?: string }[] | undefined): string {
  if (typeof content === 'string') return content;
  return readList(content)
    .flatMap(({ text }) => readString(text) || [])
    .join('\n');
}
