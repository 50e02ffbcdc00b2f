export const DAY_MS = 86_400_000;

export function timestamp(time = Date.now()): string {
  return `${new Date(time).toISOString().slice(0, 19)}Z`;
}

export function today(): string {
  return timestamp().slice(0, 10);
}

/** Reads a year-first date, with or without a time. Other orders are ambiguous and give undefined. */
export function parseDate(text: string): string | undefined {
  const [, year, month = '', day = ''] = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:$|[T ])/.exec(text.trim()) ?? [];
  const date = `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`;
  const time = Date.parse(date);
  return year && !Number.isNaN(time) && timestamp(time).startsWith(date) ? date : undefined;
}

/** The time now, without the colons that a Windows file name cannot have. */
export function timeForFileName(): string {
  return timestamp().replace(/[-:]/g, '');
}
