import { ifAny } from '../../common/collections.ts';
import { ClaimedError } from '../../common/errors.ts';
import { maskDeep } from '../../records/secrets/mask.ts';
import type { Draft } from '../../store/writing/draft.ts';
import { type Decision, type Decisions, ENTRY_CHOICES, readDecidedPaths } from '../decisions.ts';
import { markHandled, wasHandledAnywhere } from '../finding-copies.ts';
import { type Fix, listFixFiles, listFixFunctions } from '../fixes/fix.ts';
import { planFixRemoval, planFixSave } from '../fixes/fix-store.ts';
import { type Suggestions, suggestionsFor } from '../suggestions.ts';
import { describeCheck } from './fix-sections.ts';
import { type BranchHistory, explainFailure, listSharedCommits, loadBranchHistory } from './fix-standing.ts';
import { findFixTarget } from './fix-target.ts';
import { type PromotedFix, promoteFix, type ReviewedFix } from './promote-fix.ts';

/** A preview has all the text that applying would put in a tracked file. A result leaves that out. */
export interface FixRow extends Omit<PromotedFix, 'disposition'> {
  id: string;
  title: string;
  disposition: PromotedFix['disposition'] | 'created' | 'resolved' | 'added_to';
  symptom?: string;
  error?: string;
  cause?: string | null;
  ruled_out?: string[];
  files?: string[];
  functions?: string[];
  commits?: string[];
  check?: string;
  possible_duplicates?: Suggestions['duplicates'];
  suggested_patterns?: Suggestions['patterns'];
}

interface SharedFixes {
  basis: unknown;
  describePreview: () => FixRow[];
  results: FixRow[];
}

/** The entry that this plan gives each of its findings, if any. */
type EntryOfFinding = ReadonlyMap<string, string | undefined>;

const DONE = {
  create: 'created',
  resolve: 'resolved',
  add_to: 'added_to',
  discarded: 'discarded',
  deferred: 'deferred',
} as const;

function review(stored: Fix, decision: Partial<Decision>, history: BranchHistory): ReviewedFix {
  const { title, symptom, error, cause, ruledOut } = stored;
  // The rules may have learnt of more secrets since the fix was kept.
  const { command, ...text } = maskDeep({
    title,
    symptom,
    error,
    cause,
    ruledOut,
    command: stored.check?.command,
  }).value;
  const fix = {
    ...stored,
    ...text,
    title: decision.title ?? text.title,
    cause: decision.cause ?? text.cause,
    check: stored.check && { ...stored.check, command },
  };
  const files = readDecidedPaths(decision) ?? listFixFiles(fix);
  return { fix, decision, files, commits: listSharedCommits(fix, history), failure: explainFailure(fix, history) };
}

async function shareFix(
  draft: Draft,
  reviewed: ReviewedFix,
  history: BranchHistory,
  entryOfFinding: EntryOfFinding,
): Promise<PromotedFix> {
  const { fix, decision } = reviewed;
  const { board } = draft;
  const { checkout, project } = board.ref;
  if (decision.later) return { disposition: 'deferred' };
  const findingId = fix.findingId && !entryOfFinding.has(fix.findingId) ? fix.findingId : undefined;
  const handled = findingId ? wasHandledAnywhere(board.ref, findingId) : undefined;
  if (decision.discard) {
    for (const { path, text } of planFixRemoval(checkout, fix)) draft.write(path, text);
    if (findingId && !handled) markHandled(draft, findingId, undefined);
    return { disposition: 'discarded' };
  }
  // The finding has already followed the pair's `same_as`, and may have become a new entry by it.
  const sameAs = (fix.edits.length === 0 && entryOfFinding.get(fix.findingId ?? '')) || decision.same_as;
  const target = findFixTarget(board, fix, sameAs, history);
  if (!target && !sameAs && handled?.entryId && !fix.promoted) {
    const reason = `Its finding became ${handled.entryId}, which this branch lacks. Promote it there, or set same_as to "none".`;
    return { disposition: 'deferred', reason };
  }
  const isPaired = target && fix.findingId && entryOfFinding.get(fix.findingId) === target.entry.id;
  const promoted = await promoteFix(
    draft,
    reviewed,
    isPaired ? { ...target, why: 'that entry holds its finding' } : target,
  );
  const saved = { ...fix, promoted: { project, entryId: promoted.entry_id ?? '', root: checkout.root } };
  for (const { path, text } of planFixSave(checkout, saved)) draft.write(path, text);
  // The finding may wait in another worktree, which must not make a second entry of it.
  if (findingId && !handled) markHandled(draft, findingId, promoted.entry_id);
  return promoted;
}

function describeText({ fix, files }: ReviewedFix): Omit<FixRow, 'disposition'> {
  const { id, title, symptom, error, cause = null, ruledOut } = fix;
  return { id, title, symptom, error, cause, ruled_out: ruledOut, files, functions: ifAny(listFixFunctions(fix)) };
}

export async function shareFixes(
  draft: Draft,
  fixes: readonly Fix[],
  decisions: Decisions,
  entryOfFinding: EntryOfFinding,
): Promise<SharedFixes> {
  const rows: { reviewed: ReviewedFix; promoted: PromotedFix }[] = [];
  let history: BranchHistory | undefined;
  for (const fix of fixes) {
    const known = history ?? (await loadBranchHistory(draft.board.ref.checkout));
    history = known;
    const reviewed = review(fix, decisions.take(fix.id, [...ENTRY_CHOICES, 'cause']), known);
    const promoted = await draft
      .layer((layer) => shareFix(layer, reviewed, known, entryOfFinding))
      .catch((error: unknown): PromotedFix => {
        if (!(error instanceof ClaimedError)) throw error;
        return { disposition: 'deferred', reason: 'Another session has claimed the entry that it fixes.' };
      });
    rows.push({ reviewed, promoted });
  }
  const describePreview = ({ reviewed, promoted }: (typeof rows)[number]): FixRow => {
    const { fix, files, commits } = reviewed;
    const row = { ...describeText(reviewed), commits, check: describeCheck(fix), ...promoted };
    if (promoted.disposition !== 'create') return row;
    const { duplicates, patterns } = suggestionsFor(draft.board, {
      title: fix.title,
      evidence: fix.cause ?? '',
      files,
    });
    return { ...row, possible_duplicates: ifAny(duplicates), suggested_patterns: ifAny(patterns) };
  };
  return {
    // Commits are left out: committing the code after the preview changes nothing that was approved.
    basis: rows.map(({ reviewed, promoted }) => [
      describeText(reviewed),
      reviewed.fix.check?.command,
      promoted.disposition,
      promoted.status,
    ]),
    describePreview: () => rows.map(describePreview),
    results: rows.map(({ reviewed: { fix }, promoted }) => ({
      id: fix.id,
      title: fix.title,
      ...promoted,
      disposition: DONE[promoted.disposition],
    })),
  };
}
