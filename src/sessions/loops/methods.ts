import { dirname } from 'node:path';
import review from '../../../agents/code-reviewer.md' with { type: 'text' };
import consolidate from '../../../agents/consolidator.md' with { type: 'text' };
import extract from '../../../agents/finding-extractor.md' with { type: 'text' };
import curate from '../../../agents/learnings-curator.md' with { type: 'text' };
import tdd from '../../../agents/tdd-builder.md' with { type: 'text' };
import tidy from '../../../agents/tidier.md' with { type: 'text' };
import validate from '../../../agents/validator.md' with { type: 'text' };
import { realPath } from '../../store/files/files.ts';
import type { LoopTask } from './agents.ts';

/* Only Claude Code reads `agents/`. The build puts those files in the bundle, so that other hosts get the same words. */

const DEFINITIONS: Record<LoopTask, string> = { extract, consolidate, tidy, curate, tdd, review, validate };

export function describeMethod(task: LoopTask): string {
  const pluginRoot = dirname(dirname(realPath(process.argv[1] ?? '')));
  return DEFINITIONS[task]
    .replace(/^---\n.*?\n---\n/s, '')
    .replace(/\$\{CLAUDE_PLUGIN_ROOT\}/g, () => pluginRoot)
    .trim();
}
