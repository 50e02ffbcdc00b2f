import { basename } from 'node:path';
import { timestamp } from '../../common/dates.ts';
import type { SessionRow } from '../../sessions/resuming/in-flight.ts';
import { table } from '../terminal.ts';

export const NO_SESSIONS = 'No in-flight sessions found';

type Columns = Record<string, (row: SessionRow, index: number) => string>;

const PROCESS = { alive: 'alive', ended: 'gone', unknown: 'unknown' };

const WORK: Columns = {
  STATE: (row) => row.state,
  ENTRY: (row) => row.entry ?? '-',
  MODE: (row) => row.mode,
  STEP: (row) => row.step ?? '-',
  PROCESS: (row) => PROCESS[row.process],
};

const FULL: Columns = {
  SESSION: (row) => row.session_id,
  RUN: (row) => row.run_id,
  ...WORK,
  'LAST ACTIVITY': (row) => timestamp(Date.parse(row.last_activity)),
  WORKTREE: (row) => row.worktree,
};

function idleTime({ last_activity }: SessionRow): string {
  const seconds = Math.max(0, Math.round((Date.now() - Date.parse(last_activity)) / 1000));
  if (seconds < 120) return `${seconds}s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)}m` : `${Math.round(seconds / 3600)}h`;
}

/** Fits 80 columns. The start of a session id is enough for every command. */
const COMPACT: Columns = {
  SESSION: (row) => row.session_id.slice(0, 13),
  ...WORK,
  IDLE: idleTime,
  WORKTREE: (row) => basename(row.worktree),
};

const LAYOUTS = {
  full: FULL,
  compact: COMPACT,
  numbered: { '#': (_row, index) => String(index + 1), ...COMPACT },
} satisfies Record<string, Columns>;

export function sessionTable(rows: readonly SessionRow[], layout: keyof typeof LAYOUTS = 'full'): string {
  const columns: Columns = LAYOUTS[layout];
  return table([
    Object.keys(columns),
    ...rows.map((row, index) => Object.values(columns).map((cell) => cell(row, index))),
  ]);
}
