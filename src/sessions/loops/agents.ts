/** The agent in `agents/` that does each task of a loop. */
export const AGENTS = {
  extract: 'finding-extractor',
  consolidate: 'consolidator',
  tidy: 'tidier',
  curate: 'learnings-curator',
  tdd: 'tdd-builder',
  review: 'code-reviewer',
  validate: 'validator',
} as const;

export type LoopTask = keyof typeof AGENTS;
