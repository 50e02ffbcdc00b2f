import type { Checkout } from '../store/checkout.ts';

/** What the executable hands to the bundle. */
export interface Launch {
  /** The absolute path of the executable. The bundle's other files are in `dist` beside it. */
  executable: string;
  /** Saves the code compiled so far, for the next start of this command. */
  keepCompiledCode: () => void;
}

export interface Flag {
  type: 'string' | 'boolean';
  multiple?: boolean;
  help: string;
}

export type Flags = Record<string, string | boolean | string[] | undefined>;

export interface Invocation {
  flags: Flags;
  /** The positional arguments after the command's name. */
  words: string[];
  /** The folder from `--root`, or else the working directory. */
  folder: string;
  checkout: () => Checkout;
  launch: Launch;
}

/** What a command has to say: `result` with `--json`, and otherwise `text`. */
export interface Output {
  result: unknown;
  text: string;
  exitCode?: number;
}

export interface Command {
  /** Its positional arguments, as help shows them. If absent, it takes none. */
  words?: string;
  description: string;
  flags: Record<string, Flag>;
  /** True if this call must write nothing to disk, not even a cache. */
  writesNothing?: (invocation: Invocation) => boolean;
  /** Accept unknown arguments. A hook must not fail on what a host passes. */
  isLenient?: boolean;
  /** Undefined from a command that does its own printing. */
  run: (invocation: Invocation) => Promise<Output | undefined>;
}

export const EXIT = { ok: 0, failed: 1, usage: 2, refused: 3 } as const;

/** The value of a flag that takes one string. */
export function textFlag(flags: Flags, name: string): string | undefined {
  const value = flags[name];
  return typeof value === 'string' ? value : undefined;
}
