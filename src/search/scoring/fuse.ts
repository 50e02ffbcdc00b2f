import { agePenalty } from './age.ts';
import { type Candidate, type Collection, Leaders, type Selection, selectBest } from './collection.ts';
import { type FileMatch, inferFiles, WIDEST_CHANGE } from './file-match.ts';
import type { TextMatch } from './text-match.ts';

// These weights, and those of age, are set by hand for documents without a diff. bench/recall.ts checks them.
const SAME_FILES = 0.6;
/** The exponent on the share of a document's own files that matched. */
const FOCUS = 0.15;
/** Words and files often tell the same story, so a match in both counts for less than the sum. */
const REDUNDANCY = 0.4;
const RELATED_FILES = 0.45;
const INFERRED_FILES = 0.2;
const LEADS = 10;
const PER_LOG_FILE = 0.07;
/** By number of files: a wider change is more often the cause of a later one. */
const BREADTH = Float64Array.from({ length: WIDEST_CHANGE + 1 }, (_, count) => PER_LOG_FILE * Math.log(count));

/** Joins the evidence of words, files and time into one score, in units of the best text match. */
export function fuse(
  collection: Collection,
  { scores, admitted }: TextMatch,
  files: FileMatch | undefined,
  vagueness: number,
  options: Selection,
): Candidate[] {
  const leads = selectBest(collection.members, { ...options, limit: files ? 1 : LEADS }, scores, admitted);
  const bestText = leads[0]?.score ?? Infinity;
  const relativeLeads = leads.map((lead) => ({ ...lead, score: lead.score / bestText }));
  const inferred = files ? undefined : inferFiles(collection, relativeLeads);
  const computePenalty = agePenalty(collection, vagueness);

  const leaders = new Leaders(options);
  for (const member of collection.members) {
    const { corpus, offset } = member;
    const { weights, times } = corpus.columns;
    // The penalty only grows with age, so the last one worked out is the least for any document as old.
    let [lastTime, lastPenalty] = [Infinity, 0];
    for (let slot = times.length - 1; slot >= 0; slot--) {
      const position = offset + slot;
      if (!admitted[position] && !files?.exact.counts[position]) continue;
      const fileCount = Math.max(1, corpus.files.countPaths(slot));
      const text = (scores[position] as number) / bestText;
      let match = text;
      if (files) match += fileEvidence(files, position, fileCount, text);
      if (inferred) match += INFERRED_FILES * Math.sqrt((inferred[position] as number) / Math.sqrt(fileCount));
      const ageless = match * (weights[slot] as number) + (BREADTH[Math.min(fileCount, WIDEST_CHANGE)] as number);
      const time = times[slot] as number;
      if (ageless - (time <= lastTime ? lastPenalty : 0) < leaders.floor) continue;
      lastTime = time;
      lastPenalty = computePenalty(time);
      leaders.offer(member, slot, ageless - lastPenalty);
    }
  }
  return leaders.list();
}

function fileEvidence({ exact, related }: FileMatch, position: number, fileCount: number, text: number): number {
  let evidence = 0;
  const exactCount = exact.counts[position] as number;
  if (exactCount > 0) {
    const focus = Math.min(1, exactCount / fileCount) ** FOCUS;
    evidence += SAME_FILES * Math.sqrt(exact.shares[position] as number) * focus * (1 - REDUNDANCY * text);
  }
  const relatedCount = related.counts[position] as number;
  if (relatedCount > 0) {
    const focus = Math.sqrt(Math.min(1, relatedCount / fileCount));
    evidence += RELATED_FILES * (related.shares[position] as number) * focus;
  }
  return evidence;
}
