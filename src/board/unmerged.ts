import type { IncidentFacts, IncidentSource } from '../memory/incidents.ts';
import { Corpus, type Document } from '../memory/ranking/corpus.ts';
import { syncCorpus } from '../memory/ranking/sync-corpus.ts';
import { documentOf, factsOfRecord, recordsByKey } from '../memory/record-index.ts';
import { BoardError, codeOf } from '../records/board-error.ts';
import type { Finding } from '../records/finding.ts';
import type { Board } from '../store/board.ts';
import { boardRef } from '../store/boards.ts';
import { branchOf, type Checkout, siblingsOf } from '../store/checkout.ts';
import { loadUnmerged } from '../store/scan.ts';
import { type JournalledFinding, journalledFindings } from './finding-journal.ts';

interface Lead {
  document: () => Omit<Document, 'key'>;
  facts: () => IncidentFacts;
}

const corpora = new Map<string, Corpus>();

/** Undefined when a sandbox keeps us out of that worktree. */
export async function unmergedBoard(own: Board, sibling: Checkout): Promise<Board | undefined> {
  try {
    return await loadUnmerged(boardRef(sibling, own.ref), own);
  } catch (error) {
    if (error instanceof BoardError || codeOf(error)) return undefined;
    throw error;
  }
}

function leadOfFinding({ branch }: JournalledFinding, read: () => Finding): Lead {
  return {
    document: () => {
      const { title, files, evidence: body, capturedAt } = read();
      return { title, body, files, time: Date.parse(capturedAt) };
    },
    facts: () => {
      const { id, title, files, evidence: body, capturedAt } = read();
      return {
        id,
        kind: 'finding',
        title,
        date: capturedAt.slice(0, 10),
        status: 'unreviewed',
        files,
        cited_by: [],
        body,
        branch,
      };
    },
  };
}

/** What the other worktrees know and this one does not yet: their new entries, and their waiting findings. */
export async function unmergedSource(board: Board): Promise<IncidentSource | undefined> {
  const { checkout, dir } = board.ref;
  const leads = new Map<string, Lead>();
  const seen = new Set<string>();
  for (const sibling of siblingsOf(checkout)) {
    const theirs = await unmergedBoard(board, sibling);
    if (!theirs) continue;
    for (const [key, record] of recordsByKey(theirs)) {
      if (seen.has(record.id) || board.find(record.id)) continue;
      seen.add(record.id);
      leads.set(key, {
        document: () => documentOf(theirs, record),
        facts: () => ({ ...factsOfRecord(theirs, record), branch: branchOf(sibling) }),
      });
    }
  }
  for (const copy of journalledFindings(board.ref)) {
    if (copy.root === checkout.root) continue;
    // An earlier release may have let a secret through.
    const { maskDeep } = await import('../records/secrets.ts');
    leads.set(
      copy.finding.id,
      leadOfFinding(copy, () => maskDeep(copy.finding).value),
    );
  }
  if (leads.size === 0) return undefined;
  const corpus = corpora.get(dir) ?? new Corpus();
  corpora.set(dir, corpus);
  syncCorpus(corpus, leads, (lead) => lead.document());
  return { corpus, factsOf: (key) => leads.get(key)?.facts() };
}
