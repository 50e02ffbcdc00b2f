import { tally, unique } from '../src/common/collections.ts';
import { findDomain } from '../src/common/paths.ts';
import { tokenize } from '../src/search/terms/tokenize.ts';
import { CATEGORIES, type Corpus, digestOfCorpus, isPositive, type PositiveCase } from './corpus.ts';
import { promptOf } from './prompt.ts';

const CASES_PER_CATEGORY = 2;

/** Compares stems, so that "Rounded-down" is found in "rounds down". */
function contains(text: string, phrase: string): boolean {
  const stems = (words: string): string => ` ${tokenize(words.replace(/[-_]/g, ' ')).join(' ')} `;
  return (
    text.toLowerCase().includes(phrase.toLowerCase()) ||
    (stems(phrase).trim() !== '' && stems(text).includes(stems(phrase)))
  );
}

function leaksOf(one: PositiveCase): string[] {
  const { memory, oracle_terms, expected_cause } = one;
  const visible = promptOf(one);
  const hidden = [expected_cause, memory.cause, memory.title, memory.pattern, ...oracle_terms];
  return [
    ...[...hidden, ...memory.incidents.map(({ title }) => title)].filter((phrase) => contains(visible, phrase)),
    ...(visible.match(/\b[BHLP]\d{3,}\b/gi) ?? []),
  ].map((phrase) => `the visible input gives away ${JSON.stringify(phrase)}`);
}

function faultsOf(one: PositiveCase): string[] {
  const { memory, oracle_terms, category, files } = one;
  const domain = (paths: string[]): string | undefined => findDomain(paths[0] ?? '');
  const isFamiliar = memory.incidents.some((incident) => domain(incident.files) === domain(files));
  return [
    ...leaksOf(one),
    ...oracle_terms
      .filter((term) => !contains(memory.cause, term))
      .map((term) => `the remembered cause lacks the oracle term ${JSON.stringify(term)}`),
    ...(category === 'cross-domain-shared-cause' && isFamiliar ? ['an earlier incident is in the same domain'] : []),
  ];
}

/** What is wrong with a corpus as written, before the product is asked anything. */
export function corpusProblems(corpus: Corpus): string[] {
  const { cases, role, digest } = corpus;
  const counts = tally(
    cases.map(({ category }) => category),
    CATEGORIES,
  );
  const uneven = role === 'evidence' ? CATEGORIES.filter((category) => counts[category] !== CASES_PER_CATEGORY) : [];
  return [
    ...(digest && digest !== digestOfCorpus(corpus) ? ['The corpus has changed since it was locked.'] : []),
    ...(unique(cases.map(({ id }) => id)).length < cases.length ? ['Two cases have the same id.'] : []),
    ...uneven.map(
      (category) => `Evidence needs ${CASES_PER_CATEGORY} cases of ${category}, and has ${counts[category]}.`,
    ),
    ...cases.filter(isPositive).flatMap((one) => faultsOf(one).map((fault) => `${one.id}: ${fault}.`)),
  ];
}
