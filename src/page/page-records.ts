import { ifAny } from '../common/collections.ts';
import { parseDate } from '../common/dates.ts';
import { openBlockers } from '../entries/readiness.ts';
import { domainOfEntry } from '../knowledge/clusters/clusters.ts';
import { findRejection, staleReason } from '../knowledge/hypotheses/hypotheses.ts';
import { entriesByIdentity, getLabel, isRegistered } from '../knowledge/patterns/identity.ts';
import {
  type BoardRecord,
  describeState,
  discoveredTime,
  type Entry,
  getTitle,
  isEntry,
  isFixed,
  isResolved,
  listPaths,
} from '../records/record.ts';
import type { Board } from '../store/board.ts';
import { getRecordKey } from '../views/record-key.ts';
import type { Lane, PageRecord } from './model.ts';

function chooseLane(entry: Entry): Lane {
  if (entry.type === 'question' || entry.type === 'observation') return entry.type;
  if (isResolved(entry)) return 'done';
  if (entry.needs === 'review') return 'review';
  return entry.needs === 'validate' || entry.needs === 'resolved' ? 'validate' : 'todo';
}

function describeParticulars(board: Board, record: BoardRecord, archived: Map<string, string>): Partial<PageRecord> {
  if (isEntry(record)) {
    return {
      lane: chooseLane(record),
      priority: record.priority,
      domain: domainOfEntry(record) || undefined,
      affects: listPaths(record)[0],
      discovered: discoveredTime(record) ? record.discovered : undefined,
      isFixed: isFixed(record) || undefined,
      fixedOn: isFixed(record) ? parseDate(record.resolved ?? archived.get(record.id) ?? '') : undefined,
      isRecurrence: record.recurrence_of.length > 0 || undefined,
      waitsFor: isResolved(record) ? undefined : ifAny(openBlockers(board, record)),
    };
  }
  if (record.type === 'hypothesis') {
    const rejectedBecause = findRejection(record)?.reason;
    const stale = rejectedBecause === undefined ? staleReason(board, record) : undefined;
    return { hypothesis: { ...record.content, confidence: record.confidence, stale, rejectedBecause } };
  }
  if (record.type === 'pattern') return { state: record.status ?? 'active' };
  const { content, confidence, confidence_basis: basis, outcome_status = 'untested', derived_from: sources } = record;
  return { learning: { takeaway: content.takeaway, confidence, basis, outcome: outcome_status, sources } };
}

/** Every record, and a stand-in for each label that entries use and no pattern owns. */
export function pageRecords(board: Board, archived: Map<string, string>): PageRecord[] {
  const labels = [...entriesByIdentity(board).keys()].filter((identity) => !isRegistered(identity));
  return [
    ...board.records.map((record) => ({
      key: getRecordKey(board, record),
      id: record.id,
      type: record.type,
      title: getTitle(record),
      state: describeState(record),
      ...describeParticulars(board, record, archived),
    })),
    ...labels.map((key): PageRecord => ({ key, id: '', type: 'pattern', title: getLabel(board, key), state: 'label' })),
  ];
}
