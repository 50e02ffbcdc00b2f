import { ifAny } from '../../common/collections.ts';
import { parseDate } from '../../common/dates.ts';
import { findDomain } from '../../common/paths.ts';
import { openBlockers } from '../../entries/readiness.ts';
import { domainOfEntry } from '../../knowledge/clusters/clusters.ts';
import { findRejection, staleReason } from '../../knowledge/hypotheses/hypotheses.ts';
import { entriesByIdentity, getLabel, isRegistered } from '../../knowledge/patterns/identity.ts';
import { readDiagnosis } from '../../reading/statements/statements.ts';
import { shortHash } from '../../records/ids.ts';
import { sectionText } from '../../records/markdown/blocks.ts';
import {
  type BoardRecord,
  describeState,
  discoveredTime,
  type Entry,
  getTitle,
  type Hypothesis,
  isEntry,
  isFixed,
  isResolved,
  type Learning,
  listPaths,
} from '../../records/record.ts';
import type { Board } from '../../store/board.ts';
import { getRecordKey } from '../../views/record-key.ts';
import type { Lane, PageRecord, Texts } from '../model.ts';

function chooseLane(entry: Entry): Lane {
  if (entry.type === 'question' || entry.type === 'observation') return entry.type;
  if (isResolved(entry)) return 'done';
  if (entry.needs === 'review') return 'review';
  return entry.needs === 'validate' || entry.needs === 'resolved' ? 'validate' : 'todo';
}

function describeEntry(board: Board, entry: Entry, body: string, archivedOn = ''): Partial<PageRecord> {
  const { cause, ruledOut } = readDiagnosis(body);
  return {
    lane: chooseLane(entry),
    priority: entry.priority,
    domain: domainOfEntry(entry) || undefined,
    affects: listPaths(entry)[0],
    discovered: discoveredTime(entry) ? entry.discovered : undefined,
    isFixed: isFixed(entry) || undefined,
    closedOn: isResolved(entry) ? parseDate(entry.resolved ?? archivedOn) : undefined,
    isRecurrence: entry.recurrence_of.length > 0 || undefined,
    waitsFor: isResolved(entry) ? undefined : ifAny(openBlockers(board, entry)),
    commits: ifAny(entry.commits.map(shortHash)),
    cause,
    ruledOut: ifAny(ruledOut),
  };
}

function describeHypothesis(board: Board, hypothesis: Hypothesis): Partial<PageRecord> {
  const { content, confidence, affected_domains: domains } = hypothesis;
  const rejection = findRejection(hypothesis);
  const stale = rejection ? undefined : staleReason(board, hypothesis);
  return { domains, hypothesis: { ...content, confidence, stale, rejection } };
}

function describeLearning(learning: Learning, body: string): Partial<PageRecord> {
  const { content, confidence, confidence_basis: basis, outcome_status = 'untested', derived_from: sources } = learning;
  const isRetired = isResolved(learning);
  const retiredBecause = isRetired ? sectionText(body, 'Retired') || 'No reason was recorded.' : undefined;
  return {
    state: isRetired ? 'retired' : outcome_status,
    domains: learning.applies_to.flatMap((path) => findDomain(path) ?? []),
    learning: { takeaway: content.takeaway, confidence, basis, sources, retiredBecause },
  };
}

/** Every record, and a stand-in for each label that entries use and no pattern owns. */
export function pageRecords(board: Board, texts: Texts, archived: Map<string, string>): PageRecord[] {
  const labels = [...entriesByIdentity(board).keys()].filter((identity) => !isRegistered(identity));
  const describe = (record: BoardRecord, body = ''): Partial<PageRecord> => {
    if (isEntry(record)) return describeEntry(board, record, body, archived.get(record.id));
    if (record.type === 'hypothesis') return describeHypothesis(board, record);
    return record.type === 'pattern' ? { state: record.status ?? 'active' } : describeLearning(record, body);
  };
  return [
    ...board.records.map((record) => {
      const { id, type } = record;
      const key = getRecordKey(board, record);
      const shared = { key, id, type, title: getTitle(record), state: describeState(record) };
      return { ...shared, ...describe(record, texts.get(key)?.body) };
    }),
    ...labels.map((key): PageRecord => ({ key, id: '', type: 'pattern', title: getLabel(board, key), state: 'label' })),
  ];
}
