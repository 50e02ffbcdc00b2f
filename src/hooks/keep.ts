import { plural, quoted } from '../common/text.ts';
import { isAboutCitedEntry } from '../inbox/cited-entries.ts';
import { listNamedFiles } from '../inbox/fixes/named-files.ts';
import { type LeftDefect, readStatements, type Statements } from '../reading/statements/statements.ts';
import { findIdsIn } from '../records/ids.ts';
import { maskText } from '../sessions/journal/text.ts';
import { type Handler, type Hook, journal, notifyUser } from './hook-context.ts';
import { getVantage, mentionedPath } from './mentions.ts';
import { isWorkingSubagent } from './note.ts';

/* What an agent's final answer leaves in the inbox. */

/** Returns how many findings were new. */
async function keepFindings(hook: Hook, left: readonly LeftDefect[]): Promise<number> {
  const findings = left
    .filter(({ quote }) => !hook.state.captured.has(quote))
    .map(({ title, quote, files }) => ({
      kind: 'bug',
      title,
      quote,
      files: files.flatMap((file) => mentionedPath(hook, file) ?? []),
    }));
  const namesAnId = findings.some(({ quote }) => findIdsIn(quote).length > 0);
  const boards = namesAnId ? await hook.workspace.boards(undefined) : [];
  const unknown = findings.filter(
    ({ quote: evidence, files }) => !boards.some((board) => isAboutCitedEntry(board, { evidence, files })),
  );
  if (unknown.length === 0) return 0;
  return (await import('../sessions/capture-turns.ts')).captureQuoted(hook.workspace, hook.event.session, unknown);
}

/** Says what was kept, if the answer stated anything. */
async function keepDiagnosis(hook: Hook, statements: Statements): Promise<string | undefined> {
  const { cause, ruledOut, isPlain } = statements;
  const isStated = cause !== undefined || ruledOut.length > 0;
  if (!isStated && hook.state.work.fixes.length === 0) return undefined;
  const { session, agent } = hook.event;
  const { keepFix } = await import('../sessions/keep-fix.ts');
  const namedFiles = listNamedFiles(getVantage(hook), cause, [...hook.state.touched]);
  const fix = await keepFix(hook.workspace, { session, agent, log: hook.state.work, statements, namedFiles });
  if (!fix) return undefined;
  // The agent that wrote it need not be told it.
  journal(hook, { type: 'fix', id: fix.id }, { type: 'shown', ids: [fix.id], agent });
  if (isStated && !isPlain && !agent) journal(hook, { type: 'note' });
  if (!isStated) return undefined;
  return `${cause ? 'the cause of' : 'what was ruled out for'} ${quoted(fix.title, 50)} (${fix.id})`;
}

/** Keeps the fix and the findings that the answer states. Gives the line that tells the user, if there were any. */
export async function keepStatements(hook: Hook, maskedAnswer: string): Promise<string | undefined> {
  const statements = readStatements(maskedAnswer);
  const findings = await keepFindings(hook, statements.leftUnfixed);
  const kept = [
    await keepDiagnosis(hook, statements),
    findings > 0 && `${plural(findings, 'finding')} for /board-promote`,
  ];
  return kept.some(Boolean) ? `kept ${kept.filter(Boolean).join(', and ')}` : undefined;
}

export const onSubagentStop: Handler = async (hook) => {
  if (hook.modes.isPaused || !isWorkingSubagent(hook)) return {};
  return notifyUser(await keepStatements(hook, await maskText(hook.event.answer)));
};
