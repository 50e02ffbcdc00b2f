// Replays recall sets through the shipped ranker, beside textbook BM25: node --import tsx bench/recall.ts <data folder>

import { readFileSync } from 'node:fs';
import { DAY_MS } from '../src/common/dates.ts';
import { Corpus } from '../src/search/index/corpus.ts';
import { type Hit, rank } from '../src/search/rank.ts';
import { type RecallQuery, type RecallSet, toDocument } from './recall-data.ts';
import { setsFromArguments } from './support/boards.ts';
import { printTable } from './support/timing.ts';
import { TextbookBm25 } from './textbook-bm25.ts';

interface Prompts {
  everyday: string[];
  incidents: { title: string; body: string; files: string[]; prompts: string[] }[];
}

const TOP = 3;
const OLD_AFTER_MS = 30 * DAY_MS;
/** Unlinked fixes are asked once this share of a set is indexed, since a nearly empty index is silent for free. */
const WARM_UP = 0.1;

const RECALL_ROWS = ['Task and files', 'Title only', 'Files only', 'Task and files, answer over 30 days old'] as const;
const GATE_ROWS = {
  spoke: 'Title hits with a strong result',
  kept: 'Title hits whose right answer is itself strong',
  foreign: "Silent on other projects' titles and tasks",
  everyday: 'Silent on everyday prompts (model-written)',
  unlinked: "Silent on titles of the project's fixes with no known link",
};

/** Yes-or-no outcomes, by row and by set. */
class Tally {
  readonly #outcomes: { row: string; set: string; passed: boolean }[] = [];

  note(row: string, set: string, passed: boolean): void {
    this.#outcomes.push({ row, set, passed });
  }

  count(row: string): number {
    return this.#outcomes.filter((outcome) => outcome.row === row).length;
  }

  share(row: string, set?: string): string {
    const outcomes = this.#outcomes.filter((outcome) => outcome.row === row && (!set || outcome.set === set));
    if (outcomes.length === 0) return '-';
    return `${((100 * outcomes.filter(({ passed }) => passed).length) / outcomes.length).toFixed(1)}%`;
  }
}

const ranker = new Tally();
const baseline = new Tally();
const prompts: Prompts = JSON.parse(readFileSync(new URL('recall-prompts.json', import.meta.url), 'utf8'));

function ask(corpus: Corpus, text: string, files: readonly string[] = []): Hit[] {
  return rank([corpus], { text, files }, { limit: TOP });
}

function isSilent(hits: readonly Hit[]): boolean {
  return !hits.some(({ strong }) => strong);
}

function replayQuery(set: RecallSet, query: RecallQuery, corpus: Corpus, bm25: TextbookBm25): void {
  const { task, title, files, gold, date } = query;
  const answers = set.records.filter(({ id }) => gold.includes(id));
  const isOld = answers.every((answer) => Date.parse(date) - Date.parse(answer.date) > OLD_AFTER_MS);
  const [both, titleOnly, filesOnly, old] = RECALL_ROWS;
  const variants = [
    { rows: isOld ? [both, old] : [both], text: task, files },
    { rows: [titleOnly], text: title, files: [] },
    { rows: [filesOnly], text: '', files },
  ];
  for (const variant of variants) {
    const hits = ask(corpus, variant.text, variant.files);
    const right = hits.filter(({ key }) => gold.includes(key));
    const foundByBm25 = bm25.top(variant, TOP).some((id) => gold.includes(id));
    for (const row of variant.rows) {
      ranker.note(row, set.name, right.length > 0);
      baseline.note(row, set.name, foundByBm25);
    }
    if (variant.rows[0] !== titleOnly || right.length === 0) continue;
    ranker.note(GATE_ROWS.spoke, set.name, !isSilent(hits));
    ranker.note(GATE_ROWS.kept, set.name, !isSilent(right));
  }
}

function replaySet(set: RecallSet, others: readonly RecallSet[]): void {
  const corpus = new Corpus();
  const bm25 = new TextbookBm25();
  const linked = new Set(set.queries.map(({ id }) => id));
  for (let visible = 0; visible <= set.records.length; visible++) {
    for (const query of set.queries) if (query.after === visible) replayQuery(set, query, corpus, bm25);
    const record = set.records[visible];
    if (!record) break;
    if (visible >= WARM_UP * set.records.length && !linked.has(record.id)) {
      ranker.note(GATE_ROWS.unlinked, set.name, isSilent(ask(corpus, record.title)));
    }
    corpus.add(toDocument(record));
    bm25.add(record);
  }
  for (const text of others.flatMap(({ queries }) => queries.flatMap(({ title, task }) => [title, task]))) {
    ranker.note(GATE_ROWS.foreign, set.name, isSilent(ask(corpus, text)));
  }
  for (const text of prompts.everyday) ranker.note(GATE_ROWS.everyday, set.name, isSilent(ask(corpus, text)));
}

/** The model-written incidents, each alone on a board and then all on one. */
function replaySmallBoards(): string[][] {
  const tally = new Tally();
  const [symptom, everyday] = ['Strong on the same symptom or error line', 'Silent on everyday prompts'];
  for (const incidents of [...prompts.incidents.map((incident) => [incident]), prompts.incidents]) {
    const board = incidents.length === 1 ? 'one' : 'all';
    const corpus = new Corpus();
    for (const [time, incident] of incidents.entries()) corpus.add({ ...incident, key: incident.title, time });
    for (const incident of incidents) {
      for (const text of incident.prompts) {
        tally.note(symptom, board, !isSilent(ask(corpus, text).filter(({ key }) => key === incident.title)));
      }
    }
    for (const text of prompts.everyday) tally.note(everyday, board, isSilent(ask(corpus, text)));
  }
  return [symptom, everyday].map((row) => [row, tally.share(row, 'one'), tally.share(row, 'all')]);
}

const sets = setsFromArguments();
for (const set of sets) {
  const others = sets.filter((other) => other !== set);
  replaySet(set, others);
}

const names = sets.map(({ name }) => name);
printTable(
  `Right answer in the top ${TOP} (BM25)`,
  ['Given', 'Queries', 'All', ...names],
  RECALL_ROWS.map((row) => [
    row,
    String(ranker.count(row)),
    ...[undefined, ...names].map((set) => `${ranker.share(row, set)} (${baseline.share(row, set)})`),
  ]),
);
printTable(
  'Gate',
  ['Measure', 'Queries', 'All', ...names],
  Object.values(GATE_ROWS).map((row) => [
    row,
    String(ranker.count(row)),
    ...[undefined, ...names].map((set) => ranker.share(row, set)),
  ]),
);
printTable(
  'Small boards (model-written)',
  ['Measure', '1 entry', `${prompts.incidents.length} entries`],
  replaySmallBoards(),
);
