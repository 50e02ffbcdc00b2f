import { indexBy } from '../../common/collections.ts';
import { sha256 } from '../../common/digest.ts';
import type { BoardRef } from '../../store/boards.ts';
import { readCache, saveCacheLater } from '../../store/cache.ts';
import { type Checkout, listSiblings } from '../../store/checkout.ts';
import { isUnchanged, type Stamp, takeStamp } from '../../store/files/stamp.ts';
import { findPauseStart } from '../modes.ts';
import { type Pause, readPauses } from '../pauses.ts';
import {
  listSessionCommits,
  listTranscripts,
  openTranscript,
  type PastHost,
  TRANSCRIPT_READERS,
  tryReading,
  type Unreadable,
} from './find-sessions.ts';
import { Harvest } from './harvest.ts';
import { recognizeFindings } from './known-findings.ts';
import { readLines } from './lines.ts';
import { Places } from './places.ts';
import { replaySession } from './replay.ts';
import { listRounds } from './rounds.ts';
import type { Opening, PastTurn, ToolCall, TranscriptReader } from './transcript.ts';

/** What an import remembers of a transcript, so that the next need not open it. */
interface Seen {
  stamp: Stamp;
  /** Absent for a file that is no transcript. */
  opening?: Opening;
  /** Whether its session has a turn in this clone. Absent until it has been read. */
  isHere?: boolean;
}

export interface PastSessions {
  harvest: Harvest;
  /** How many sessions have a turn in this clone. */
  sessions: number;
  /** Of the sessions that were read this time. */
  pausedTurns: number;
  unreadable: Unreadable;
  /** Call it once the harvest is saved. */
  markRead: () => void;
}

function listPauses(worktrees: readonly Checkout[], recorded: readonly Pause[]): Pause[] {
  const inForce = worktrees.flatMap((checkout) => {
    const from = findPauseStart(checkout);
    return from === undefined ? [] : { root: checkout.root, from };
  });
  return [...recorded, ...inForce];
}

function listFiles(reader: TranscriptReader, paths: string[], before: Map<string, Seen>, unreadable: Unreadable) {
  const files = new Map<string, Seen>();
  for (const path of paths) {
    for (const { file, stats } of listTranscripts(path, unreadable)) {
      const known = before.get(file);
      if (known && isUnchanged(known.stamp, stats)) files.set(file, known);
      else files.set(file, { stamp: takeStamp(stats), opening: openTranscript(reader, file, unreadable) });
    }
  }
  return files;
}

/** Reads the host's sessions, or those at `path`, that have changed since the last import. It writes nothing. */
export async function readPastSessions(
  checkout: Checkout,
  boards: readonly BoardRef[],
  { host, path, onProgress }: { host: PastHost; path?: string; onProgress: (done: number, all: number) => void },
): Promise<PastSessions> {
  const reader = TRANSCRIPT_READERS[host];
  const worktrees = [checkout, ...listSiblings(checkout)];
  const pauses = listPauses(worktrees, readPauses(checkout));
  const formerRoots = pauses.map(({ root }) => root);
  const places = new Places(checkout, formerRoots);
  const harvest = new Harvest(checkout, recognizeFindings(checkout, boards));
  const unreadable: Unreadable = new Map();

  // Another set of worktrees may make other sessions ours.
  const roots = worktrees.map(({ root }) => root).sort();
  const cache = `past-${host}-${sha256(JSON.stringify([path, roots]), 12)}`;
  const before = new Map<string, Seen>(readCache(checkout, cache, (bytes) => JSON.parse(bytes.toString())));
  const files = listFiles(reader, path ? [path] : reader.listFolders(), before, unreadable);
  const transcripts = [...files].flatMap(([file, seen]) => (seen.opening ? { file, seen, opening: seen.opening } : []));
  transcripts.sort((a, b) => a.opening.at - b.opening.at);
  const sessions = [...indexBy(transcripts, ({ opening }) => [opening.session])];
  const changed = sessions.filter(([, parts]) => parts.some(({ seen }) => seen.isHere === undefined));

  for (const { file, opening } of changed.flatMap(([, parts]) => parts))
    await places.recognize(opening, () => tryReading(file, unreadable, () => listSessionCommits(file, opening)) ?? []);
  const readCalls = (turn: PastTurn): ToolCall[] =>
    tryReading(turn.file, unreadable, () => reader.readToolCalls(readLines(turn.file, ...turn.range), turn)) ?? [];
  let pausedTurns = 0;
  for (const [done, [session, parts]] of changed.entries()) {
    onProgress(done, changed.length);
    const turns = parts.flatMap(
      ({ file, opening }) => tryReading(file, unreadable, () => reader.readTurns(readLines(file), file, opening)) ?? [],
    );
    const { rounds, paused } = await listRounds(turns, places, pauses);
    await replaySession({ session, root: checkout.root, places, pauses, harvest, readCalls }, rounds);
    pausedTurns += paused;
    for (const { seen } of parts) seen.isHere = paused > 0 || rounds.some((round) => round.turns.length > 0);
  }

  const read = [...files].filter(([file]) => !unreadable.has(file));
  return {
    harvest,
    sessions: sessions.filter(([, parts]) => parts.some(({ seen }) => seen.isHere)).length,
    pausedTurns,
    unreadable,
    markRead: () => saveCacheLater(checkout, cache, () => Buffer.from(JSON.stringify(read))),
  };
}
