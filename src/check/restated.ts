import { indexBy, unique } from '../common/collections.ts';
import { normalizeLabel, oneLine } from '../common/text.ts';
import { entriesNamed, findRejection } from '../knowledge/hypotheses/hypotheses.ts';
import { isRewording, symptomWords } from '../knowledge/hypotheses/rejected-causes.ts';
import type { Hypothesis } from '../records/record.ts';
import { tokenize } from '../search/terms/tokenize.ts';
import type { Board } from '../store/board.ts';
import type { BranchCommit } from './change.ts';

/**
 * Splits a message into paragraphs, sentences and clauses. A cause is too small a part of a whole message to match it.
 */
function splitStatements(message: string): string[] {
  const paragraphs = message.split(/\n\s*\n|\n\s*[-*] /).map(oneLine);
  const sentences = paragraphs.flatMap((text) => text.split(/(?<=[.!?])\s|[。！？]/));
  const clauses = sentences.flatMap((text) => text.split(/[:;,]\s|\s(?:because|since|so)\s/));
  return unique([...paragraphs, ...sentences, ...clauses]).filter(Boolean);
}

/** The rejected hypotheses that commit messages name or say again, each with those commits' hashes. */
export function findRestatedRejections(board: Board, commits: readonly BranchCommit[]): Map<Hypothesis, string[]> {
  const found = new Map<Hypothesis, string[]>();
  const rejected = board.hypotheses.filter(findRejection);
  if (rejected.length === 0) return found;
  const labelled = commits.map(({ hash, message }) => ({ hash, words: `-${normalizeLabel(message)}-` }));
  const statements = commits.flatMap(({ hash, message }) => splitStatements(message).map((text) => ({ hash, text })));
  const byTerm = indexBy(statements, ({ text }) => new Set(tokenize(text)));
  for (const hypothesis of rejected) {
    const { id, title, claim_key, content, derived_from } = hypothesis;
    const symptoms = symptomWords({ title: '', members: entriesNamed(board, derived_from) });
    const names = [id, ...(claim_key?.includes('-') ? [claim_key] : [])].map((name) => `-${normalizeLabel(name)}-`);
    const naming = labelled.filter(({ words }) => names.some((name) => words.includes(name)));
    const rewording = [title, content.cause].flatMap((cause) => {
      const terms = unique(tokenize(cause));
      // For speed, compare only statements that share at least two words with the cause.
      const sharing = indexBy(terms, (term) => byTerm.get(term) ?? []);
      return [...sharing].flatMap(([statement, shared]) =>
        shared.length > 1 && isRewording(statement.text, cause, symptoms) ? [statement] : [],
      );
    });
    const hashes = unique([...naming, ...rewording].map(({ hash }) => hash));
    if (hashes.length > 0) found.set(hypothesis, hashes);
  }
  return found;
}
