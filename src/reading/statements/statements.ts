import { unique } from '../../common/collections.ts';
import { findFileNames } from '../../common/paths-in-text.ts';
import { clip, oneLine } from '../../common/text.ts';
import { readLabels } from './labels.ts';
import { type Passage, readProseLines } from './lines.ts';
import { awaitsAFix, findPlainAsides } from './plain-aside.ts';
import { findPlainCause } from './plain-cause.ts';

export interface Diagnosis {
  cause?: string;
  ruledOut: string[];
}

export interface LeftDefect {
  /** One line of at most 120 characters. */
  title: string;
  /** An exact part of the answer, of at most 600 characters. */
  quote: string;
  /** Paths as written, without line numbers. */
  files: string[];
}

/** What an answer says that is worth keeping. */
export interface Statements extends Diagnosis {
  /** The cause had no label. */
  isPlain?: boolean;
  leftUnfixed: LeftDefect[];
  /** It asks whether to fix the defect whose cause it gives. */
  awaitsFix: boolean;
}

export const LONGEST_STATEMENT = 600;
const LONGEST_TITLE = 120;

/** Codex links each file to its place on this machine. */
const LOCAL_LINK = /\[([^[\]]{1,200})\]\((?!https?:)[^()\s]{1,500}\)/g;

const tidy = (text: string): string => clip(oneLine(text).replace(LOCAL_LINK, '$1'), LONGEST_STATEMENT);

function toDiagnosis(causes: readonly Passage[], ruledOut: readonly Passage[]): Diagnosis {
  return {
    cause: tidy(unique(causes.map(({ text }) => text)).join(' ')) || undefined,
    ruledOut: unique(ruledOut.map(({ text }) => tidy(text))).filter(Boolean),
  };
}

export function toLeftDefect({ text, quote }: Passage): LeftDefect {
  const kept = quote.slice(0, LONGEST_STATEMENT).replace(/[\uD800-\uDBFF]$/, '');
  return {
    title: clip(tidy(text).replace(/[.。:：]$/, ''), LONGEST_TITLE),
    quote: kept,
    files: findFileNames(kept),
  };
}

/** The labels of a commit message or a record's section. Plain sentences do not count here. */
export function readDiagnosis(text: string): Diagnosis {
  const { cause, ruledOut } = readLabels(text.replace(/\broot cause(?=[*_]{0,2}(?::|$))/gim, 'Cause'));
  return toDiagnosis(cause, ruledOut);
}

/** Reads the labels. An answer that has none gets a few plain wordings, since a wrong note costs more than a missed one. */
export function readStatements(answer: string): Statements {
  const lines = readProseLines(answer);
  const { cause, ruledOut, leftUnfixed } = readLabels(answer, lines);
  const diagnosis = toDiagnosis(cause, ruledOut);
  const plainCause = diagnosis.cause ? undefined : findPlainCause(lines);
  const left = (leftUnfixed.length > 0 ? leftUnfixed : findPlainAsides(answer, lines)).map(toLeftDefect);
  return {
    ...diagnosis,
    ...(plainCause && { cause: tidy(plainCause), isPlain: true }),
    leftUnfixed: [...new Map(left.filter(({ title }) => title).map((defect) => [defect.title, defect])).values()],
    awaitsFix: awaitsAFix(lines),
  };
}
