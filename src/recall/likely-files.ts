import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { plural } from '../common/text.ts';
import { isCommitHash, shortHash } from '../records/ids.ts';
import type { FileLead } from '../search/scoring/likely-files.ts';

export interface LikelyFile {
  path: string;
  why: string;
}

const LEAST_OFFERED = 5;
const MOST_VOTERS_NAMED = 2;

function explainFile({ isNamed, function: name, voters }: FileLead): string {
  const commits = voters.filter(isCommitHash).slice(0, MOST_VOTERS_NAMED).map(shortHash);
  const examples = commits.length > 0 ? ` (${commits.join(', ')})` : '';
  const reasons = [
    isNamed && 'the task names it',
    name && `has ${name}`,
    voters.length > 0 && `in ${plural(voters.length, 'similar incident')}${examples}`,
  ];
  return reasons.filter(Boolean).join('; ') || 'its name, or earlier changes to it, share words with the task';
}

/** The source files in which the bug most likely lies, of those that exist today. */
export function listLikelyFiles(root: string, leads: readonly FileLead[], limit: number): LikelyFile[] {
  const found: LikelyFile[] = [];
  for (const lead of leads) {
    if (found.length === Math.max(LEAST_OFFERED, limit)) break;
    if (existsSync(join(root, lead.path))) found.push({ path: lead.path, why: explainFile(lead) });
  }
  return found;
}
