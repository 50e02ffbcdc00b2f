import { oneLine } from '../../common/text.ts';
import type { Diagnosis } from '../../reading/statements/statements.ts';
import { shortHash } from '../../records/ids.ts';
import { paragraph, textBullets } from '../../records/markdown/compose.ts';
import { type Fix, listFixFunctions } from '../fixes/fix.ts';

export const CAUSE_SECTION = 'Cause';
export const FAILED_FIX_SECTION = 'Fix that did not hold';
export const ONLY_DIAGNOSED = 'It was diagnosed, and nothing was edited, so no fix has tested the cause.';

/** A title, and Markdown that is safe to embed. */
export type TitledBlock = [title: string, block: string];

/** Code spans stay as they are. Outside them, nothing can become a tag, a link or an image. */
function disarm(text: string): string {
  return text.replace(/\\.|(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)|<(?=[a-z/!?])|\](?=\()/gi, (found) =>
    found.length > 1 ? found : `\\${found}`,
  );
}

/** Text that is shown exactly as it was typed. */
function fence(lead: string, text: string | undefined): string | undefined {
  if (!text) return undefined;
  const marks = '`'.repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return `${lead}\n\n${marks}text\n${oneLine(text)}\n${marks}`;
}

function compose(title: string, ...blocks: (string | false | undefined)[]): TitledBlock[] {
  const block = blocks.filter(Boolean).join('\n\n');
  return block ? [[title, block]] : [];
}

export function describeCheck({ check }: Fix): string | undefined {
  if (!check) return undefined;
  const lead = `${check.command ?? 'The command'} failed, and`;
  if (check.passed === undefined) return `${lead} was not run again.`;
  return `${lead} ${check.passed ? 'then passed' : 'failed again'}.`;
}

/** The criterion of a bug that was fixed before it had an entry. */
export function composeDone(commits: readonly string[]): TitledBlock[] {
  const where = commits.length > 0 ? `commit ${commits.map(shortHash).join(', ')}` : 'the session that found it';
  return compose('Done when', `- [x] Fixed in ${where}.`);
}

export function composeDiagnosis({ cause, ruledOut }: Diagnosis): TitledBlock[] {
  return [
    ...compose(CAUSE_SECTION, cause && paragraph(disarm(cause))),
    ...compose('Ruled out', textBullets(ruledOut.map(disarm))),
  ];
}

export function composeFailure(reason: string, cause: string | undefined, commits: readonly string[]): TitledBlock[] {
  const where = commits.length > 0 ? ` in ${commits.map(shortHash).join(', ')}` : '';
  return compose(
    FAILED_FIX_SECTION,
    paragraph(disarm(`A fix${where} did not hold: ${reason}.`)),
    cause && paragraph(disarm(`It assumed this cause, which is now in doubt: ${cause}`)),
  );
}

/** What an entry says about a fix. The cause of one that did not hold stays out of the Cause section. */
export function composeFix(fix: Fix, failure: string | undefined, commits: readonly string[]): TitledBlock[] {
  const functions = listFixFunctions(fix);
  const work = [functions.length > 0 && `Functions edited: ${functions.join(', ')}`, describeCheck(fix)];
  return [
    ...compose('Symptom', fence('As reported:', fix.symptom), fence('The error:', fix.error)),
    ...(failure ? composeFailure(failure, fix.cause, commits) : []),
    ...composeDiagnosis({ cause: failure ? undefined : fix.cause, ruledOut: fix.ruledOut }),
    ...(fix.edits.length === 0
      ? compose('Not fixed', ONLY_DIAGNOSED)
      : compose(failure ? 'What was tried' : 'Fix', textBullets(work.flatMap((line) => (line ? disarm(line) : []))))),
  ];
}
