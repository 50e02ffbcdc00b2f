import { BOARD } from './product.ts';

/** Bugs as people write them, numbered from B001, for `writeFiles`. Each is given as its frontmatter lines. */
export function bugFiles(headers: string[], board = BOARD) {
  const files = headers.map((header, index) => {
    const id = `B${String(index + 1).padStart(3, '0')}`;
    const dated = header.includes('discovered:') ? header : `${header}\ndiscovered: 2026-05-26`;
    return [`${board}/bugs/${id}.md`, `---\nid: ${id}\ntype: bug\n${dated}\n---\n`];
  });
  return Object.fromEntries(files);
}

export const ids = (rows) => rows.map(({ id }) => id);
