import type { Launch } from './command.ts';

/** Stored text must not be able to move the cursor or recolour a terminal. */
export function printable(text: string): string {
  return text.replace(/\r\n?/g, '\n').replace(/[^\P{Cc}\n\t]/gu, '\uFFFD');
}

/** Rows as aligned columns. The last column is left ragged. */
export function table(rows: readonly (readonly string[])[], indent = ''): string {
  const widths: number[] = [];
  for (const row of rows)
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, cell.length);
  const aligned = (row: readonly string[]): string =>
    row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ');
  return rows.map((row) => indent + aligned(row).trimEnd()).join('\n');
}

/** Joins the non-empty parts with blank lines. */
export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

export function shellWord(word: string): string {
  if (/^[\w@+=:,./-]+$/.test(word)) return word;
  return process.platform === 'win32' ? `"${word}"` : `'${word.replaceAll("'", "'\\''")}'`;
}

/** A command line that runs this very copy of the program, whether or not it is on PATH. */
export function ownCommand({ executable }: Pick<Launch, 'executable'>, ...args: string[]): string {
  return ['node', executable, ...args].map(shellWord).join(' ');
}

const REDRAW_MS = 80;
const FIRST_LOG_MS = 5000;

/** A progress line on stderr. A terminal redraws it. A log keeps every line, so there each wait is twice the last. */
export function startProgressLine(): { show: (text: string) => void; end: () => void } {
  const { isTTY } = process.stderr;
  let wait = isTTY ? REDRAW_MS : FIRST_LOG_MS;
  let dueAt = 0;
  return {
    show: (text) => {
      if (performance.now() < dueAt) return;
      dueAt = performance.now() + wait;
      if (!isTTY) wait *= 2;
      process.stderr.write(isTTY ? `\r\x1b[K${text}` : `${text}\n`);
    },
    end: () => {
      if (isTTY) process.stderr.write('\r\x1b[K');
    },
  };
}

/** Ignores write errors, because a reader such as `head` may close the pipe early. */
export function writeOut(text: string): void {
  process.stdout.on('error', () => undefined).write(text);
}

/** The first line, with the other non-empty ones indented below it. */
export function details(...lines: (string | false | undefined)[]): string {
  return lines.flatMap((line) => (line ? line.replaceAll('\n', '\n      ') : [])).join('\n    ');
}
