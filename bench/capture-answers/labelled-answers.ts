import { readFileSync } from 'node:fs';

export const LANGUAGES = ['en', 'zh', 'ja'];

export interface LabelledAnswer {
  answer: string;
  /** One phrase from each problem that the answer leaves unfixed. */
  phrases: string[];
}

export function labelledAnswers(set: string, language: string): LabelledAnswer[] {
  const file = readFileSync(new URL(`${set}/${language}.txt`, import.meta.url), 'utf8');
  return file
    .split(/^===/m)
    .slice(1)
    .map((block) => {
      const [labels = '', ...lines] = block.split('\n');
      const phrases = labels.split('|').map((phrase) => phrase.trim());
      return { answer: lines.join('\n').trim(), phrases: phrases.filter(Boolean) };
    });
}
