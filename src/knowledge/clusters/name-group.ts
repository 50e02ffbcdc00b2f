import { indexBy, memoize } from '../../common/collections.ts';
import { putSourcesFirst } from '../../common/file-kinds.ts';
import { joinSome } from '../../common/text.ts';
import { listIds } from '../../records/ids.ts';
import { type Entry, listPaths } from '../../records/record.ts';
import { splitWords, termsOfWord, tokenize } from '../../search/terms/tokenize.ts';
import type { Board } from '../../store/board.ts';
import { titleTerms } from './edges.ts';

/** A word that opens more than this share of one type's titles, and this many, is a habit such as "Fix" or "Add". */
const HABIT = { share: 0.1, titles: 5 };

const openingHabits = memoize((board: Board): Set<string> => {
  const habits = [...indexBy(board.entries, ({ type }) => [type]).values()].flatMap((entries) => {
    const most = Math.max(HABIT.titles, HABIT.share * entries.length);
    const byOpening = indexBy(entries, ({ title }) => tokenize(title).slice(0, 1));
    return [...byOpening].filter(([, opened]) => opened.length > most).map(([term]) => term);
  });
  return new Set(habits);
});

/** What more than half of the members have, the most widely shared first. */
function listShared(members: readonly Entry[], listValues: (entry: Entry) => Iterable<string>): string[] {
  return [...indexBy(members, (member) => new Set(listValues(member)))]
    .filter(([, holders]) => holders.length * 2 > members.length)
    .sort((a, b) => b[1].length - a[1].length)
    .map(([value]) => value);
}

/** The stretches of a title that hold only the given terms, as typed. Small words between two of them stay. */
function quoteStretches(title: string, terms: ReadonlySet<string>): string[] {
  const stretches: { start: number; end: number }[] = [];
  let [end, isOpen] = [0, false];
  for (const word of splitWords(title)) {
    const start = title.indexOf(word, end);
    end = start + word.length;
    const parts = termsOfWord(word);
    if (parts.length === 0) continue;
    const isShared = parts.filter((part) => terms.has(part)).length * 2 > parts.length;
    const last = stretches.at(-1);
    if (isShared && isOpen && last) last.end = end;
    else if (isShared) stretches.push({ start, end });
    isOpen = isShared;
  }
  // A stretch may hold one half of a pair of brackets or quotes.
  return stretches.map(({ start, end }) => title.slice(start, end).replace(/[`"()[\]]/g, ''));
}

function quoteSharedWords(board: Board, members: readonly Entry[]): string {
  const terms = new Set(listShared(members, titleTerms).filter((term) => !openingHabits(board).has(term)));
  const countTerms = (entry: Entry): number => [...titleTerms(entry)].filter((term) => terms.has(term)).length;
  const [best] = members
    .map((member) => ({ count: countTerms(member), stretches: quoteStretches(member.title, terms) }))
    .sort((a, b) => b.count - a.count || a.stretches.length - b.stretches.length);
  return best?.stretches.join(' … ') ?? '';
}

/** Names a group for the title words and the file that most of its members share. */
export function nameGroup(board: Board, members: readonly Entry[]): string {
  const repeated = members.find(({ id }) => members.some(({ recurrence_of }) => recurrence_of.includes(id)));
  const words = quoteSharedWords(board, members);
  // One word says less than the title of the bug that came back.
  const subject = repeated && tokenize(words).length < 2 ? `Recurring: ${repeated.title}` : words;
  const [path] = putSourcesFirst(listShared(members, listPaths));
  const name = subject || `Linked entries ${joinSome(listIds(members), 3)}`;
  return path ? `${name} (${path})` : name;
}
