import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isSourceFile } from '../../common/file-kinds.ts';
import { BUG_INTENT } from '../../common/fitted.ts';
import { findCommitsSince } from '../../history/since-tag.ts';
import { isMendedFinding } from '../../inbox/fixes/mended-findings.ts';
import type { Intent } from '../../reading/bug-intent.ts';
import { listIds, typeOfId } from '../../records/ids.ts';
import type { Query } from '../../search/rank.ts';
import type { Board } from '../../store/board.ts';
import type { BoardRef } from '../../store/boards.ts';
import { readCode } from '../../store/files/source-file.ts';
import { type Incident, searchIncidents } from '../incidents/incidents.ts';
import { isRecurrence } from '../incidents/recurrence.ts';
import { incidentSources } from '../incidents/sources.ts';
import { conclusionIndex } from '../memories/memories.ts';
import { MOST_IN_A_BRIEF } from './brief.ts';
import { offerMemory, offerRestingOn } from './conclusions.ts';
import type { Offer } from './offers.ts';
import { chooseCommits, isDebugging, isNoteWorthSaying, type Occasion } from './worth-saying.ts';

/** The agent that would be told. */
export interface Listener {
  /** When its session began. A later commit is most likely its own work. */
  startedAt: number;
  hasSeen: (key: string) => boolean;
}

/** What an agent is working on. */
export type TaskInHand = Intent & Listener & { text: string; errorKey?: string };

function listLivingSources({ checkout }: BoardRef, { files }: Incident): string[] {
  return files.filter((path) => isSourceFile(path) && existsSync(join(checkout.root, path)));
}

/** Code that is gone holds no bug. A commit that states a cause, or that failed, still teaches something. */
function isObsolete(ref: BoardRef, incident: Incident): boolean {
  const { kind, cause, reverted_by, files } = incident;
  if (kind !== 'commit' || cause || reverted_by) return false;
  return files.some(isSourceFile) && listLivingSources(ref, incident).length === 0;
}

/** A commit may change many files. The one to name is where the bug probably lies, with a function of that file. */
function placeCommit({ ref }: Board, commit: Incident, likely: readonly string[]): Incident {
  const [sources, living] = [commit.files.filter(isSourceFile), listLivingSources(ref, commit)];
  const file = likely.find((path) => living.includes(path)) ?? living[0] ?? sources[0];
  const code = file && sources.length > 1 ? readCode(ref.checkout.root, file) : undefined;
  return {
    ...commit,
    files: file ? [file] : [],
    functions: commit.functions?.filter((name) => code?.includes(name) ?? true),
    code_note: file && commit.code_note?.split('; ').find((note) => ` ${note} `.includes(` ${file} `)),
  };
}

/** Each incident worth saying, after the conclusions that rest on it. A learning is given in full. */
export async function offerIncidents(
  boards: readonly Board[],
  task: TaskInHand,
  moment: Occasion,
  open?: Omit<Query, 'text'>,
): Promise<Offer[]> {
  const [first] = boards;
  if (!first) return [];
  const looksAtCommits = isDebugging(task);
  const since = looksAtCommits ? await findCommitsSince(first.ref.checkout, task.text) : undefined;
  // Commits that are left out still tell which words are common here.
  const { sources } = await incidentSources(boards, { wait: false, before: looksAtCommits ? task.startedAt : 0 });
  if (!looksAtCommits && sources.every(({ corpus }) => corpus.isHistory || corpus.size === 0)) return [];
  const query = { text: task.text, files: [], since, ...open };
  const { incidents, origins, listFiles } = searchIncidents(sources, query, 2 * MOST_IN_A_BRIEF, !looksAtCommits);
  const isFromHistory = (incident: Incident): boolean => origins.get(incident)?.source.corpus.isHistory === true;
  const findBoard = (incident: Incident): Board => {
    const origin = origins.get(incident);
    return origin?.source.findBoard(origin.key) ?? first;
  };
  const best = incidents.filter(isFromHistory).slice(0, MOST_IN_A_BRIEF);
  const leads = best
    .filter((incident) => !task.hasSeen(incident.id) && !isObsolete(first.ref, incident))
    .map(({ id, likelihood, files, files_omitted = 0 }) => ({ id, likelihood, width: files.length + files_omitted }));
  const commits = listIds(chooseCommits(leads, task, moment));
  const isWorthSaying = (incident: Incident): boolean => {
    const type = typeOfId(incident.id);
    // A fix or an entry stands for its commit, so it is named whenever that would be.
    if (isFromHistory(incident)) return commits.includes(incident.id);
    if (incident.strength !== 'strong') return false;
    if (type === 'learning') return true;
    if (task.isRequest || task.isVague) return false;
    if (incident.kind === 'finding' && isMendedFinding(findBoard(incident), incident.id)) return false;
    return type ? type !== 'feature' || looksAtCommits : isNoteWorthSaying(incident, task, moment);
  };
  const likely = commits.length > 0 ? [...query.files, ...listFiles().map(({ path }) => path)] : [];
  return incidents.filter(isWorthSaying).flatMap((incident): Offer[] => {
    const board = findBoard(incident);
    const learning = conclusionIndex(board).memories.find(({ id }) => id === incident.id);
    if (learning) return [offerMemory(board, learning)];
    const item = incident.kind === 'commit' ? placeCommit(board, incident, likely) : incident;
    const offers = [...offerRestingOn(board, item), { project: board.project, item }];
    const isSurelyABug = item.kind !== 'commit' || task.bugChance >= BUG_INTENT.threshold;
    return offers.map((offer) => ({ ...offer, isRecurrence: isSurelyABug && isRecurrence(item) }));
  });
}
