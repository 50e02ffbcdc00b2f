import { indexBy } from '../../common/collections.ts';
import { orUnusable } from '../../common/errors.ts';
import { explainScore, explainTies, PART_MEANINGS, type PartName } from '../../knowledge/clusters/explain-rank.ts';
import { hypothesesByCluster, requireCluster } from '../../knowledge/clusters/listed-clusters.ts';
import { rankedClusters, SCORE_PARTS } from '../../knowledge/clusters/rank-clusters.ts';
import { valueReport } from '../../knowledge/outcomes/value-report.ts';
import { resolveLearningIdentities } from '../../knowledge/patterns/identity.ts';
import { readResolutionDates } from '../../records/archive-rows.ts';
import { type BoardRecord, isFixed } from '../../records/record.ts';
import type { Board } from '../../store/board.ts';
import { type BoardRef, readBoardFile } from '../../store/boards.ts';
import { loadBoard } from '../../store/scan.ts';
import { settle } from '../../store/writing/transaction.ts';
import { getRecordKey } from '../../views/record-key.ts';
import { problemLine, readingProblems } from '../../workspace/problems.ts';
import type { PageBoard, PageCluster } from '../model.ts';
import { packTexts } from '../pack-texts.ts';
import { pageLinks } from './page-links.ts';
import { pageRecords } from './page-records.ts';
import { readRecordTexts } from './record-texts.ts';

function pageClusters(board: Board): PageCluster[] {
  const keys = (records: readonly BoardRecord[] = []): string[] => records.map((record) => getRecordKey(board, record));
  const learnings = indexBy(board.learnings, (learning) => resolveLearningIdentities(board, learning));
  return rankedClusters(board).map((cluster) => {
    const { fingerprint, title, score, components, identities, members, domains } = cluster;
    const earned = explainScore(board, cluster);
    return {
      key: fingerprint,
      title,
      score,
      domains,
      pattern: identities[0],
      members: keys(members),
      parts: (Object.keys(SCORE_PARTS) as PartName[]).map((part) => ({
        ...PART_MEANINGS[part],
        points: components[part],
        most: SCORE_PARTS[part],
        earnedBy: earned[part],
      })),
      ties: explainTies(board, cluster),
      hypotheses: keys(hypothesesByCluster(board).get(requireCluster(board, fingerprint))),
      learnings: keys(identities.flatMap((identity) => learnings.get(identity) ?? [])),
    };
  });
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

export async function settledBoard(ref: BoardRef): Promise<Board> {
  await settle(ref.checkout);
  return loadBoard(ref);
}

/** Everything that the page shows of a board. It depends on the records alone. */
export function pageBoard(board: Board, linkPrefix: string | undefined): PageBoard {
  const notices: string[] = [];
  const texts = readRecordTexts(board, notices);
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
    records: pageRecords(board, texts, readResolutionDates(archive || '')),
    links: pageLinks(board),
    clusters: pageClusters(board),
    notices: [...readingProblems(board).map(problemLine), ...notices],
    texts: packTexts(texts),
  };
}
