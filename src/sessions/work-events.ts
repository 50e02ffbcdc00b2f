import { clip, oneLine } from '../common/text.ts';
import { isFailing, type PromptReading, type WorkEvent, type WorkLog } from '../inbox/fixes/work-log.ts';
import { readIntent } from '../reading/bug-intent.ts';
import { type CommandResult, type Failure, mayHaveFailed, readFailure } from '../reading/failure.ts';
import { stripPreamble } from '../reading/prompt.ts';
import { getCheckKey, onlyReads } from '../reading/shell-command.ts';
import { saysStillBroken } from '../reading/still-broken.ts';
import { describeSymptom } from '../reading/symptom.ts';
import { keepBothEnds, maskText } from './journal/text.ts';

/* Hooks and the import of past sessions both read prompts and commands through these. */

const LONGEST = { symptom: 240, command: 300, error: 400, output: 20_000, goAhead: 80 };
const GO_AHEAD =
  /^\W*(?:y(?:es|eah|ep|up)?|ok(?:ay)?|sure|please|go(?: ahead| on)?|do (?:it|that)|proceed|continue|sounds good)\b(?![^.,!]*\b(?:now|next)\b)|\b(?:fix|apply|implement) (?:it|that|this|them|both|the fix)\b|^(?:好的?|可以|继续|はい|お願い)|修复它|直して/i;

/** `prompt` must be masked already. */
export function readPrompt(prompt: string, keepsText: boolean): PromptReading {
  const words = stripPreamble(prompt).trim();
  const intent = readIntent(prompt);
  const pasted = intent.isBug ? readFailure({ command: 'test', output: words, hasFailed: false }) : undefined;
  return {
    ...intent,
    symptom: (keepsText && !intent.isVague && describeSymptom(prompt, LONGEST.symptom)) || undefined,
    saysStillBroken: saysStillBroken(prompt) || undefined,
    isGoAhead: (!intent.isBug && words.length <= LONGEST.goAhead && GO_AHEAD.test(words)) || undefined,
    errorKey: pasted?.isSpecific ? pasted.key : undefined,
  };
}

/** The failure in a command's result, with its secrets masked. */
export async function findFailure({ command, output, hasFailed }: CommandResult): Promise<Failure | undefined> {
  const ends = keepBothEnds(output, LONGEST.output);
  if (!hasFailed && !mayHaveFailed(ends)) return undefined;
  if (!readFailure({ command, output: ends, hasFailed })) return undefined;
  // It is masked whole, since a few lines of a private key do not look like a secret.
  return readFailure({ command, output: await maskText(ends), hasFailed });
}

/** A failure, or the passing of a command that had failed. Undefined for any other command. */
export async function describeCommand(
  result: CommandResult,
  failure: Failure | undefined,
  log: WorkLog,
  keepsText: boolean,
): Promise<WorkEvent | undefined> {
  const { signature, isSpecific, key } = failure ?? {};
  if (!signature && (result.hasFailed || onlyReads(result.command))) return undefined;
  const checkKey = getCheckKey(result.command);
  if (!signature) return isFailing(log, checkKey) ? { type: 'pass', checkKey } : undefined;
  const texts = keepsText && {
    command: clip(oneLine(await maskText(result.command)), LONGEST.command),
    text: clip(signature.join('\n'), LONGEST.error) || undefined,
  };
  return { type: 'failure', ...texts, checkKey, errorKey: isSpecific ? key : undefined };
}
