import { addTo, indexBy, memoize, unique } from '../common/collections.ts';
import type { Correction } from '../history/corrections.ts';
import { isPlainlyFix } from '../history/message.ts';
import { readDiagnosis } from '../reading/statements/statements.ts';
import { readTellingTerms } from './likeness.ts';
import type { PastFix } from './past-fixes.ts';
import { listMadeCorrections, type MadeCorrection } from './uncorrected.ts';

/** Something that several fixes have in common. It makes them candidates for a group. */
export interface FixTie {
  kind: 'rewrite' | 'function' | 'correction' | 'call' | 'cause';
  /** The function, the correction's key, the call, a term of the cause, or the fix that the others are linked to. */
  subject: string;
  path?: string;
  /** Oldest first. */
  fixes: PastFix[];
}

/** A shorter line, such as `return null;`, could be anyone's. */
const SHORTEST_OWN_LINE = 20;
/** A call or a word of a cause that more fixes share is an everyday one. */
const MOST_SHARING = 12;
/** A call that was mostly added by other fixes is an idiom of the language. */
const LEAST_SHARE_OF_CALLERS = 0.4;
const LEAST_SHARE_OF_A_FIX = 0.2;
const CALL = /\b((?:[A-Z]\w*\.)?[A-Za-z_]\w{3,})\(/g;

function tieByFunction(fixes: readonly PastFix[]): FixTie[] {
  const listPlaces = ({ mends }: PastFix): string[] =>
    unique(mends.flatMap(({ path, within }) => (within ? `${within}\0${path}` : [])));
  return [...indexBy(fixes, listPlaces)].map(([key, tied]) => {
    const [subject = '', path] = key.split('\0');
    return { kind: 'function', subject, path, fixes: tied };
  });
}

function listOwnLines({ mends }: PastFix, side: 'added' | 'removed'): Set<string> {
  const keys = mends.flatMap((mend) =>
    mend[side].filter(({ length }) => length >= SHORTEST_OWN_LINE).map((line) => `${mend.path}\0${line}`),
  );
  return new Set(keys);
}

/** A fix, with the fixes whose lines it rewrote and those that rewrote its own. Moving a line does not rewrite it. */
function tieByRewrite(fixes: readonly PastFix[]): FixTie[] {
  const authors = new Map<string, PastFix>();
  const links = new Map<PastFix, { other: PastFix; path: string }[]>();
  for (const fix of fixes) {
    const [added, removed] = [listOwnLines(fix, 'added'), listOwnLines(fix, 'removed')];
    for (const key of removed) {
      const author = !added.has(key) && authors.get(key);
      if (!author) continue;
      const path = key.slice(0, key.indexOf('\0'));
      addTo(links, fix, { other: author, path });
      addTo(links, author, { other: fix, path });
      authors.delete(key);
    }
    for (const key of added) if (!removed.has(key)) authors.set(key, fix);
  }
  return [...links].flatMap(([fix, linked]) =>
    [...indexBy(linked, ({ path }) => [path])].map(([path, some]): FixTie => {
      const tied = unique([fix, ...some.map(({ other }) => other)]).sort((a, b) => a.time - b.time);
      return { kind: 'rewrite', subject: fix.hash, path, fixes: tied };
    }),
  );
}

function listNewCalls({ mends }: PastFix): string[] {
  const listCalls = (lines: string[]): string[] => [...lines.join('\n').matchAll(CALL)].map(([, name = '']) => name);
  const before = new Set(mends.flatMap(({ removed }) => listCalls(removed)));
  return unique(mends.flatMap(({ added }) => listCalls(added))).filter((name) => !before.has(name));
}

function tieByCall(fixes: readonly PastFix[]): FixTie[] {
  return [...indexBy(fixes, listNewCalls)]
    .filter(([, tied]) => tied.length <= MOST_SHARING)
    .map(([subject, tied]) => ({ kind: 'call', subject, fixes: tied }));
}

/** The corrections that make up a good part of a fix, or that replace a call with a telling name. */
export const listCorrections = memoize(({ mends }: PastFix): MadeCorrection[] => {
  const all = listMadeCorrections(mends);
  const isMain = ({ key }: Correction): boolean =>
    all.filter((other) => other.key === key).length >= mends.length * LEAST_SHARE_OF_A_FIX;
  return all.filter((made) => isMain(made) || made.newCall);
});

/** Once a fix has made a correction, a later commit that makes it too is a fix, whatever its title says. */
function tieByCorrection(changes: readonly PastFix[]): FixTie[] {
  const byKey = indexBy(changes, (change) => unique(listCorrections(change).map(({ key }) => key)));
  return [...byKey].map(([subject, all]) => {
    const first = all.findIndex(({ isFix }) => isFix);
    return { kind: 'correction', subject, fixes: first < 0 ? [] : all.slice(first) };
  });
}

function tieByCause(fixes: readonly PastFix[]): FixTie[] {
  const byTerm = indexBy(fixes, (fix) => readTellingTerms(readDiagnosis(fix.body).cause ?? ''));
  return [...byTerm]
    .filter(([, tied]) => tied.length <= MOST_SHARING)
    .map(([subject, tied]) => ({ kind: 'cause', subject, fixes: tied }));
}

/** The most telling kinds come first. `changes` are oldest first. */
export function findTies(changes: readonly PastFix[]): FixTie[] {
  const fixes = changes.filter(({ isFix }) => isFix);
  // A feature closes its ticket with "Fixes #12" too, so a shared place ties only fixes whose titles say so.
  const titled = fixes.filter(({ title }) => isPlainlyFix({ title, body: '' }));
  const others = [...tieByRewrite(titled), ...tieByFunction(titled), ...tieByCause(fixes), ...tieByCall(fixes)];
  return [...tieByCorrection(changes), ...others].filter((tie) => tie.fixes.length > 1);
}

/** Whether the tie still holds for these few of its fixes. */
export function isTiedBy({ kind, subject, fixes: all }: FixTie, fixes: readonly PastFix[]): boolean {
  if (kind === 'rewrite') return fixes.some(({ hash }) => hash === subject);
  if (kind === 'call') return fixes.length / all.length >= LEAST_SHARE_OF_CALLERS;
  if (kind !== 'correction') return true;
  const paths = fixes.flatMap(listCorrections).flatMap(({ key, path }) => (key === subject ? path : []));
  return fixes.some(({ isFix }) => isFix) && unique(paths).length > 1;
}
