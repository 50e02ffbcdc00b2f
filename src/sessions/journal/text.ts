import { LIMITS } from '../../common/limits.ts';
import { clip } from '../../common/text.ts';

export const TEXT_SETTING = 'ENGINEERING_BOARD_JOURNAL_TEXT';
export const TEXT_LIMITS = { prompt: 4000, answer: 16_000, command: 300, failure: 600, report: 400 } as const;

/** It is masked before it is cut, so that no part of a secret survives the cut. */
export async function masked(text: string): Promise<string> {
  const { maskSecrets } = await import('../../records/secrets/mask.ts');
  return maskSecrets(bothEnds(text, LIMITS.text));
}

/** Cuts text that is not masked yet. A word that the cut splits may be part of a secret, so it goes too. */
export function bothEnds(text: string, most: number): string {
  if (text.length <= most) return text;
  const head = text.slice(0, most / 2);
  const lastGap = Math.max(head.lastIndexOf(' '), head.lastIndexOf('\n'), 0);
  return `${head.slice(0, lastGap)}\n…\n${text.slice(-most / 2).replace(/^\S*/, '')}`;
}

/** Keeps both ends of a long text: an answer's asides and a log's errors come last. */
function bounded(text: string, most: number): string {
  return text.length <= most
    ? text
    : `${clip(text, most / 2)}\n…\n${text.slice(-most / 2).replace(/^[\uDC00-\uDFFF]/, '')}`;
}

/** Text as a journal may hold it. Undefined when there is none, or the user keeps text out of journals. */
export async function journalText(text: string, kind: keyof typeof TEXT_LIMITS): Promise<string | undefined> {
  if (!text.trim() || /^(?:off|0|false|no)$/i.test(process.env[TEXT_SETTING] ?? '')) return undefined;
  return bounded(await masked(text), TEXT_LIMITS[kind]);
}
