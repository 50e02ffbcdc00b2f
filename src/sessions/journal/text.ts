import { LIMITS } from '../../common/limits.ts';
import { isSwitchedOff } from '../../common/switches.ts';
import { clip } from '../../common/text.ts';

const TEXT_LIMITS = { prompt: 4000, answer: 16_000, report: 400 } as const;

/** Masks secrets. Call it before clipping a text, because half a secret is no longer recognised. */
export async function maskText(text: string): Promise<string> {
  const { maskSecrets } = await import('../../records/secrets/mask.ts');
  return maskSecrets(keepBothEnds(text, LIMITS.text));
}

/** Cuts the middle out of unmasked text. The words at the cut go too, since they may be half a secret. */
export function keepBothEnds(text: string, most: number): string {
  if (text.length <= most) return text;
  const head = text.slice(0, most / 2);
  const lastGap = Math.max(head.lastIndexOf(' '), head.lastIndexOf('\n'), 0);
  return `${head.slice(0, lastGap)}\n…\n${text.slice(-most / 2).replace(/^\S*/, '')}`;
}

/** Keeps the end as well as the start, because errors and remarks on unfixed problems usually come last. */
export function boundText(text: string, kind: keyof typeof TEXT_LIMITS): string {
  const most = TEXT_LIMITS[kind];
  return text.length <= most
    ? text
    : `${clip(text, most / 2)}\n…\n${text.slice(-most / 2).replace(/^[\uDC00-\uDFFF]/, '')}`;
}

/** Whether the user lets prompts, answers, commands and errors be stored. */
export function keepsText(): boolean {
  return !isSwitchedOff('ENGINEERING_BOARD_JOURNAL_TEXT');
}

/** Text as a journal may hold it. Undefined when there is none, or the user keeps text out of journals. */
export async function journalText(text: string, kind: keyof typeof TEXT_LIMITS): Promise<string | undefined> {
  if (!text.trim() || !keepsText()) return undefined;
  return boundText(await maskText(text), kind);
}
