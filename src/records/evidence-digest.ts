import { sha256 } from '../common/digest.ts';

/** Sections that follow the work on an entry, and say nothing new about the problem. */
const WORKFLOW_SECTION =
  /^##? +(?:done when|comments|resolution|finding|pattern history):?[ \t]*$.*?(?=^##? |(?!.))/gims;
/** What opens a line as a quote, a list item or a task. */
const BLOCK_MARKS = /^(?:[ \t>]|(?:[-*+]|\d+[.)])[ \t]|\[[ xX]\])+|^=+[ \t]*$/gm;
/** Words, comparisons, and the sign and point of a number. A formatter changes none of these. */
const MEANING = /[\p{L}\p{M}\p{N}<>=!+/%]+|[-.](?=\d)/gu;

/** Tells one version of an entry's evidence from another. Only the main path counts: a fix adds the files that it touched. */
export function digestEvidence(title: string, paths: readonly string[], body: string): string {
  const evidence = [title, paths[0], body.replace(WORKFLOW_SECTION, '').replace(BLOCK_MARKS, '')].join('\n');
  return sha256(evidence.match(MEANING)?.join('') ?? '', 8);
}
