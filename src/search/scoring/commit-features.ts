import { mapValues } from '../../common/collections.ts';
import { DAY_MS } from '../../common/dates.ts';
import { isSourceFile } from '../../common/file-kinds.ts';
import type { Features } from '../../common/linear.ts';
import { hashFile } from '../terms/code-terms.ts';
import { countNewer } from './age.ts';
import { type Authorship, estimateAuthorship, listTouches, NO_AUTHORSHIP } from './authorship.ts';
import { type CodeMatch, findGreatest } from './code-match.ts';
import { type Candidate, type Selection, selectBest } from './collection.ts';
import type { FileLead, Renames } from './likely-files.ts';
import type { Matches } from './matches.ts';
import { matchText } from './text-match.ts';

export type Described = Candidate & { features: Features };

/** What the first look at a query found. */
export interface Leads {
  code: CodeMatch;
  /** From `addUpMatches`. */
  together: Float32Array;
  likely: FileLead[];
  /** The best documents if diffs are ignored. */
  byMessage: Candidate[];
}

type Places = Record<'likelyFile' | 'openFile' | 'namedFunction' | 'openFunction', Map<number, Authorship>>;

/** Each way of looking for commits nominates this many for the model to order. */
const NOMINEES = 40;
const LEAST_SCORE = 1e-6;
const MOST_LIKELY_FILES = 8;
/** At this many commits, a history counts as half young. */
const YOUNG_HISTORY = 3000;

/** The match of a commit's message and diff, by position. It picks the commits that are worth a closer look. */
export function addUpMatches({ collection, text }: Matches, { scores }: CodeMatch): Float32Array {
  const sum = collection.scratch(Float32Array);
  const [message, { added, names, tests }] = [text.scores, scores];
  const [perMessage, perAdded] = [1 / (findGreatest(message) || 1), 1 / (findGreatest(added) || 1)];
  const [perName, perTest] = [0.5 / (findGreatest(names) || 1), 0.5 / (findGreatest(tests) || 1)];
  for (let at = 0; at < sum.length; at++) {
    const inMessage = perMessage * (message[at] as number);
    sum[at] =
      inMessage + perAdded * (added[at] as number) + perName * (names[at] as number) + perTest * (tests[at] as number);
  }
  return sum;
}

function measurePlaces({ collection, givenFiles, functions }: Matches, likely: readonly FileLead[], renames: Renames) {
  const touchesOf = (paths: readonly string[]) => listTouches(collection, paths.map(hashFile));
  const open = functions.filter(({ isOpen }) => isOpen);
  const openFiles = [...new Set(givenFiles.map((path) => renames.findSurvivor(path) ?? path))];
  const inOpenFiles = estimateAuthorship(
    openFiles.map((path) => ({ touches: touchesOf(renames.withOtherNames([path])), weight: 1 / openFiles.length })),
  );
  const inLikelyFiles = estimateAuthorship(
    likely
      .slice(0, MOST_LIKELY_FILES)
      .map(({ path, likelihood }) => ({ touches: touchesOf(renames.withOtherNames([path])), weight: likelihood })),
  );
  // Another file can have a function of the same name.
  const home = inOpenFiles.size > 0 ? inOpenFiles : inLikelyFiles;
  const atHome = ({ position }: { position: number }): boolean => home.has(position);
  return {
    likelyFile: inLikelyFiles,
    openFile: inOpenFiles,
    namedFunction: estimateAuthorship(
      functions.filter(({ isOpen }) => !isOpen).map(({ touches, weight }) => ({ touches, weight })),
    ),
    openFunction: estimateAuthorship(
      open.map(({ touches }) => ({
        touches: inOpenFiles.size > 0 ? touches.filter(atHome) : touches,
        weight: 1 / open.length,
      })),
    ),
  };
}

/** The best commits by each of a few plain measures, so that the model need not score a whole history. */
function nominate(
  matches: Matches,
  { code, together, byMessage }: Leads,
  places: Places,
  selection: Selection,
): Candidate[] {
  const { collection, text, files, query } = matches;
  const byWords = collection.scratch(Float32Array);
  const byAuthorship = collection.scratch(Float32Array);
  // Times that round to one number here are still ordered, since ties go to the newer commit.
  const byTime = collection.scratch(Float32Array);
  const admitted = collection.scratch(Uint8Array);
  admitted.set(code.admitted);
  for (const position of places.openFunction.keys()) admitted[position] = 1;
  for (const { corpus, offset } of collection.members) {
    const { times } = corpus.columns;
    for (let slot = 0, slots = corpus.totalCodeLength > 0 ? times.length : 0; slot < slots; slot++) {
      const position = offset + slot;
      if (!admitted[position] && !text.admitted[position] && !files?.exact.counts[position]) continue;
      byWords[position] = LEAST_SCORE + (together[position] as number);
      byAuthorship[position] = 0.5 * (byWords[position] as number);
      byTime[position] = Math.max(LEAST_SCORE, times[slot] as number);
    }
  }
  for (const [name, place] of Object.entries(places)) {
    const [isFile, isOpen] = [name.endsWith('File'), name.startsWith('open')];
    for (const [position, { touched, surviving }] of place) {
      if (byWords[position] === 0) continue;
      const inFile = isFile ? Math.sqrt(touched) : 0;
      (byWords[position] as number) += inFile;
      (byAuthorship[position] as number) += inFile + Math.sqrt(surviving) * (isOpen ? 4 : 2);
    }
  }
  const { accept } = selection;
  const limit = Math.max(NOMINEES, selection.limit);
  const isSince: typeof accept = (key, corpus) =>
    query.since?.commits.has(key) === true && (accept?.(key, corpus) ?? true);
  return [
    ...byMessage.filter(({ corpus }) => corpus.totalCodeLength > 0),
    ...selectBest(collection.members, { accept, limit }, byWords),
    ...selectBest(collection.members, { accept, limit }, byAuthorship),
    ...selectBest(collection.members, { accept, limit: NOMINEES / 2 }, byTime),
    ...(query.since ? selectBest(collection.members, { accept: isSince, limit }, byWords) : []),
  ];
}

/** The commits that are worth ordering, each with what speaks for it. */
export function describeCommits(matches: Matches, leads: Leads, selection: Selection, renames: Renames): Described[] {
  const { collection, text, files, named, vagueness, terms } = matches;
  const { code, together, likely } = leads;
  const places = measurePlaces(matches, likely, renames);
  const nominees = nominate(matches, leads, places, selection);
  const firstTerms = terms.filter(({ isInFirstLine }) => isInFirstLine);
  const firstLine = firstTerms.length < terms.length ? matchText(collection, firstTerms, text.statistics) : text;
  const relative = mapValues(
    { message: text.scores, messageInFirstLine: firstLine.scores, ...code.scores },
    (scores) => {
      const greatest = findGreatest(scores) || 1;
      return (position: number): number => (scores[position] as number) / greatest;
    },
  );
  const newest = Math.max(...collection.members.map(({ corpus }) => corpus.sortedTimes.at(-1) as number));
  const youth = YOUNG_HISTORY / (YOUNG_HISTORY + collection.size);
  const hasFiles = Number(places.openFile.size > 0);
  const greatestSum = findGreatest(together) || 1;
  return [...new Map(nominees.map((nominee) => [nominee.offset + nominee.slot, nominee]))].map(
    ([position, nominee]) => {
      const { corpus, slot } = nominee;
      const { times, weights, codeLengths, lengths } = corpus.columns;
      const newer = countNewer(collection, times[slot] as number);
      const age = Math.log1p(newer);
      const days = Math.log1p(Math.min((newest - (times[slot] as number)) / DAY_MS, newer));
      const sources = corpus.files.listPaths(slot).filter(isSourceFile).length;
      const { likelyFile, openFile, namedFunction, openFunction } = mapValues(
        places,
        (place) => place.get(position) ?? NO_AUTHORSHIP,
      );
      const inLikelyFile = Math.sqrt(likelyFile.touched);
      const match = (together[position] as number) / greatestSum;
      // One literal, since V8 is several times slower with an object whose keys are added by name.
      const features: Features = {
        match: Math.log(0.05 + match),
        matchInLikelyFile: match * inLikelyFile,
        matchIfFiles: match * hasFiles,
        matchIfVague: match * vagueness,
        likelyFileIfFiles: inLikelyFile * hasFiles,
        likelyFileIfYoung: inLikelyFile * youth,
        openFileIfYoung: Math.sqrt(openFile.touched) * youth,
        sameFiles: Math.sqrt(files?.exact.shares[position] ?? 0),
        relatedFiles: files?.related.shares[position] ?? 0,
        named: Number(named.has(position)),
        isFix: Number(weights[slot] === 1),
        hasSource: Number(sources > 0),
        sourceFiles: Math.log1p(sources),
        diffLength: Math.log1p(codeLengths[slot] as number),
        messageLength: Math.log(lengths[slot] as number),
        age,
        ageIfYoung: age * youth,
        ageIfVague: age * vagueness,
        days,
        daysIfYoung: days * youth,
        shareNewer: newer / (collection.size + NOMINEES),
        message: relative.message(position),
        messageInFirstLine: relative.messageInFirstLine(position),
        added: relative.added(position),
        removed: relative.removed(position),
        tests: relative.tests(position),
        prose: relative.prose(position),
        names: relative.names(position),
        addedInFirstLine: relative.addedInFirstLine(position),
        namesInFirstLine: relative.namesInFirstLine(position),
        addedIdentifiers: relative.addedIdentifiers(position),
        introduced: relative.introduced(position),
        lastAdded: relative.lastAdded(position),
        likelyFileTouched: Math.sqrt(likelyFile.touched),
        likelyFileShare: Math.sqrt(likelyFile.share),
        likelyFileSurviving: Math.sqrt(likelyFile.surviving),
        likelyFileLatest: Math.sqrt(likelyFile.latest),
        openFileTouched: Math.sqrt(openFile.touched),
        openFileShare: Math.sqrt(openFile.share),
        openFileSurviving: Math.sqrt(openFile.surviving),
        openFileLatest: Math.sqrt(openFile.latest),
        namedFunctionTouched: Math.sqrt(namedFunction.touched),
        namedFunctionShare: Math.sqrt(namedFunction.share),
        namedFunctionSurviving: Math.sqrt(namedFunction.surviving),
        namedFunctionLatest: Math.sqrt(namedFunction.latest),
        openFunctionTouched: Math.sqrt(openFunction.touched),
        openFunctionShare: Math.sqrt(openFunction.share),
        openFunctionSurviving: Math.sqrt(openFunction.surviving),
        openFunctionLatest: Math.sqrt(openFunction.latest),
      };
      return { ...nominee, features };
    },
  );
}
