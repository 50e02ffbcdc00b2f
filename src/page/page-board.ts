import { deflateSync } from 'node:zlib';
import { indexBy } from '../common/collections.ts';
import { getMessage, orUnusable } from '../common/errors.ts';
import { hypothesesByCluster, requireCluster } from '../knowledge/clusters/listed-clusters.ts';
import { rankedClusters, SCORE_PARTS } from '../knowledge/clusters/rank-clusters.ts';
import { valueReport } from '../knowledge/outcomes/value-report.ts';
import { resolveLearningIdentities } from '../knowledge/patterns/identity.ts';
import { readResolutionDates } from '../records/archive-rows.ts';
import { sliceBody } from '../records/frontmatter/spans.ts';
import { type BoardRecord, getFrontmatter, isFixed } from '../records/record.ts';
import type { Board } from '../store/board.ts';
import { readBoardFile, repoPath } from '../store/boards.ts';
import { getRecordKey } from '../views/record-key.ts';
import { problemLine, readingProblems } from '../workspace/problems.ts';
import type { PageBoard, PageCluster, RecordText } from './model.ts';
import { pageLinks } from './page-links.ts';
import { pageRecords } from './page-records.ts';

type Part = keyof typeof SCORE_PARTS;

const PART_NAMES: Record<Part, string> = {
  recurrence: 'Recurrence',
  domain_diversity: 'Spread',
  severity: 'Severity',
  relative_recency: 'Recency',
  evidence_quality: 'Evidence',
};

/** Fields that the panel's heading shows, or that only the program reads. */
const UNLISTED_FIELD = /^(?:id|type|title|label|status|promoted_from)$|_(?:fingerprint|digests?)$/;

function pageClusters(board: Board): PageCluster[] {
  const keys = (records: readonly BoardRecord[] = []): string[] => records.map((record) => getRecordKey(board, record));
  const learnings = indexBy(board.learnings, (learning) => resolveLearningIdentities(board, learning));
  return rankedClusters(board).map(({ fingerprint, title, score, components, identities, members, domains }) => ({
    key: fingerprint,
    title,
    score,
    domains,
    pattern: identities[0],
    members: keys(members),
    parts: (Object.keys(PART_NAMES) as Part[]).map((part) => ({
      name: PART_NAMES[part],
      points: components[part],
      most: SCORE_PARTS[part],
    })),
    hypotheses: keys(hypothesesByCluster(board).get(requireCluster(board, fingerprint))),
    learnings: keys(identities.flatMap((identity) => learnings.get(identity) ?? [])),
  }));
}

function pageValue(board: Board): PageBoard['value'] {
  const report = valueReport(board);
  return [
    { label: 'Hypotheses tested by a fix', count: report.hypotheses_with_structured_outcomes },
    { label: 'Fixes that held across domains', count: report.confirmed_systemic_fixes },
    { label: 'Fixes that used a recalled memory', count: report.useful_resurfacing_events },
    ...Object.entries(report.learning_outcomes).map(([outcome, count]) => ({ label: `Learnings ${outcome}`, count })),
  ];
}

function listFields(record: BoardRecord): RecordText['fields'] {
  const shown = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));
  return Object.entries(getFrontmatter(record))
    .filter(([name]) => !UNLISTED_FIELD.test(name))
    .map(([name, value]) => [name, [value].flat().map(shown).join(', ')]);
}

function readTexts(board: Board, notices: string[]): [string, RecordText][] {
  return board.records.map((record) => {
    const shown = { file: record.maskedFile ?? record.file, fields: listFields(record), body: '' };
    try {
      shown.body = sliceBody(board.readMasked(record)).replace(/\r\n?/g, '\n');
    } catch (error) {
      // It changed or went away after the scan.
      notices.push(`${repoPath(board.ref, shown.file)}: ${getMessage(error)}`);
    }
    return [getRecordKey(board, record), shown];
  });
}

/** Everything that the page shows of a board. It depends on the records alone. */
export function pageBoard(board: Board, linkPrefix: string | undefined): PageBoard {
  const notices: string[] = [];
  const texts = readTexts(board, notices);
  const lacksDates = board.entries.some((entry) => isFixed(entry) && !entry.resolved);
  const archive =
    lacksDates &&
    orUnusable(
      () => readBoardFile(board.ref, 'ARCHIVE.md'),
      (cause) => notices.push(cause),
    );
  return {
    project: board.project,
    folder: board.ref.path,
    linkPrefix,
    value: pageValue(board),
    records: pageRecords(board, readResolutionDates(archive || '')),
    links: pageLinks(board),
    clusters: pageClusters(board),
    notices: [...readingProblems(board).map(problemLine), ...notices],
    texts: deflateSync(JSON.stringify(texts), { level: 3 }).toString('base64'),
  };
}
