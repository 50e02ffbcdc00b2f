import { recentlyUsed } from '../../common/collections.ts';
import { MOST_BOARDS_IN_MEMORY } from '../../common/limits.ts';
import { Corpus, type Document } from '../../search/index/corpus.ts';
import { syncCorpus } from '../../search/index/sync-corpus.ts';
import { recordsByKey, toDocument } from '../../search/record-index.ts';
import type { Board } from '../../store/board.ts';
import { listSiblings, readBranch } from '../../store/checkout.ts';
import { unmergedBoard } from '../../store/scan.ts';
import type { IncidentFacts, IncidentSource } from './incidents.ts';
import { factsOfRecord, isLead } from './records.ts';

interface Lead {
  document: () => Omit<Document, 'key'>;
  isLead: () => boolean;
  facts: () => IncidentFacts;
}

const corpora = recentlyUsed<Corpus>(MOST_BOARDS_IN_MEMORY);

/** The entries and learnings that other worktrees have and this one does not yet. */
export async function unmergedSource(board: Board): Promise<IncidentSource | undefined> {
  const { checkout, dir } = board.ref;
  const leads = new Map<string, Lead>();
  const seen = new Set<string>();
  for (const sibling of listSiblings(checkout)) {
    const theirs = await unmergedBoard(board, sibling);
    if (!theirs) continue;
    for (const [key, record] of recordsByKey(theirs)) {
      if (seen.has(record.id) || board.find(record.id)) continue;
      seen.add(record.id);
      leads.set(key, {
        document: () => toDocument(theirs, record),
        isLead: () => isLead(theirs, record),
        facts: () => ({ ...factsOfRecord(theirs, record), branch: readBranch(sibling) }),
      });
    }
  }
  if (leads.size === 0) return undefined;
  const corpus = corpora(dir, () => new Corpus());
  syncCorpus(corpus, leads, (lead) => lead.document());
  return { corpus, accept: (key) => leads.get(key)?.isLead() ?? false, describe: (key) => leads.get(key)?.facts() };
}
