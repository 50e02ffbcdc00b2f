/* Whether a text and a document without a diff tell of the same bug. A report and its fix's message are such a pair. */
import { isSourceFile } from '../../src/common/file-kinds.ts';
import { documentOfCommit } from '../../src/history/history-index.ts';
import { describeWording, type GateCase, judge } from '../../src/search/gate.ts';
import { Corpus, type Document } from '../../src/search/index/corpus.ts';
import { matchQuery } from '../../src/search/scoring/matches.ts';
import { findSharedTerms } from '../../src/search/scoring/shared-terms.ts';
import { weighQuery } from '../../src/search/weigh-query.ts';
import { createTimeMachine } from './histories.ts';
import { Outcomes } from './outcomes.ts';
import { loadProjects, type Project } from './projects.ts';
import { TOP } from './questions.ts';
import { fitLeavingOut, toYesOrNo } from './regression.ts';
import { type Section, writeConstant } from './section.ts';

interface Ask {
  project: string;
  row: string;
  hits: (GateCase & { isRight: boolean })[];
}

const CAUTION = 3;
/** A strong record goes before every commit, so it has to be likelier than not. */
const THRESHOLD = 0.5;
const BOARD_SIZES = [1, 3, 10, 25, 50, 120, 250];
const MOST_COMMITS_TO_FIX = 20;
const LONGEST_SYMPTOM = 500;

function ask(corpora: Corpus[], text: string, answers: readonly string[]): Ask['hits'] {
  const matches = matchQuery(corpora, { text, files: [] });
  const { byMessage } = weighQuery(matches, { limit: TOP, accept: (_, corpus) => corpus === corpora[0] });
  return byMessage.slice(0, TOP).map((hit) => ({
    ...describeWording(matches, hit, findSharedTerms(matches, new Map(), hit)),
    isRight: answers.includes(hit.key),
  }));
}

/** Each report as an entry, with the first commit after its base that changed just the files of its fix. */
function pairWithFixes({ bugs, history }: Project): { report: Document; fix: Document; text: string }[] {
  const order = [...history.parents.keys()];
  const commits = new Map(history.commits.map((commit) => [commit.hash, commit]));
  return bugs.flatMap(({ base, text, fixed }) => {
    const later = order.slice(order.indexOf(base) + 1).slice(0, MOST_COMMITS_TO_FIX);
    const commit = later
      .flatMap((hash) => commits.get(hash) ?? [])
      .find(({ files }) => files.filter(isSourceFile).sort().join() === fixed.toSorted().join());
    if (!commit) return [];
    const fix = documentOfCommit(commit);
    const [title = '', ...rest] = text.split('\n');
    return [{ fix, text, report: { ...fix, title, body: rest.join('\n').slice(0, LONGEST_SYMPTOM) } }];
  });
}

/** Boards of 1 to 250, alone and beside the project's history, asked about one of their bugs and about other things. */
function askBoards(project: Project, history: Corpus, chores: readonly string[]): Ask[] {
  const pairs = pairWithFixes(project);
  return pairs.flatMap(({ report, fix, text }, at) =>
    (['report', 'fix'] as const).flatMap((kind) => {
      const size = BOARD_SIZES[at % BOARD_SIZES.length] as number;
      const board = new Corpus();
      for (const pair of [...pairs.slice(at), ...pairs.slice(0, at)].slice(0, size)) board.add(pair[kind]);
      const stranger = pairs.length > size ? pairs.at(at - 1) : undefined;
      const rows: [row: string, text: string | undefined, answers: string[]][] = [
        ['the same bug', kind === 'report' ? fix.title : report.title, [fix.key]],
        ['the same bug', kind === 'fix' ? text : undefined, [fix.key]],
        ['another bug', kind === 'fix' ? stranger?.text : stranger?.fix.title, []],
        ['a chore', chores[((2 * at + Number(kind === 'fix')) * 7) % chores.length], []],
      ];
      return [[board], [board, history]].flatMap((corpora) =>
        rows.flatMap(([row, asked, answers]) => {
          const place = corpora.length > 1 ? 'beside a history' : 'alone';
          return asked
            ? [{ project: project.name, row: `board ${place}, ${row}`, hits: ask(corpora, asked, answers) }]
            : [];
        }),
      );
    }),
  );
}

function askProject(project: Project, chores: readonly string[]): Ask[] {
  const moveTo = createTimeMachine({ ...project.history, code: new Map() });
  const { corpus } = moveTo(project.bugs[0]?.base ?? '');
  const onBoards = project.kind === 'reports' ? askBoards(project, corpus, chores) : [];
  const inHistory = project.bugs.map(({ base, text, answers }) => ({
    project: project.name,
    row: `messages alone, ${project.kind}`,
    hits: ask([moveTo(base).corpus], text, answers),
  }));
  return [...onBoards, ...inHistory];
}

export const wordingGate: Section = {
  name: 'wording-gate',
  fit: async (folder) => {
    const projects = await loadProjects(folder);
    const chores = projects.flatMap((project) => project.chores);
    const asks = projects.flatMap((project) => askProject(project, chores));
    const lessons = asks.flatMap(({ project, hits }) =>
      hits.map(({ features, isRight }) => ({ project, ...toYesOrNo(features, isRight) })),
    );
    const fit = fitLeavingOut(lessons, CAUTION);
    const outcomes = new Outcomes();
    for (const { project, row, hits } of asks) {
      const strong = hits.filter((hit) => judge(hit, { weights: fit.without(project), threshold: THRESHOLD }).strong);
      outcomes.note(`${row}: any is strong`, project, strong.length > 0);
      if (hits.some(({ isRight }) => isRight)) {
        outcomes.note(
          `${row}: the right one is strong`,
          project,
          strong.some(({ isRight }) => isRight),
        );
      }
    }
    outcomes.print('The gate for documents without a diff');
    const comment =
      'The log odds that a document without a diff is relevant, and the likelihood from which it is strong.';
    return writeConstant(comment, 'WORDING_GATE', { weights: fit.all, threshold: THRESHOLD });
  },
};
