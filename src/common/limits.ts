/** Sizes past which input is refused. Text is counted in characters, files in bytes. */
export const LIMITS = {
  recordBytes: 1024 * 1024,
  inboxBytes: 32 * 1024 * 1024,
  title: 500,
  line: 2000,
  text: 100_000,
  path: 512,
  list: 100,
  note: 4000,
  task: 100_000,
  page: 500,
} as const;

export const DEFAULT_PAGE = 50;

/** A server keeps the indexes of this many boards, counting each worktree's. */
export const MOST_BOARDS_IN_MEMORY = 16;
