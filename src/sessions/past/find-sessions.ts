import { readdirSync, type Stats, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { getErrorCode } from '../../common/errors.ts';
import type { Checkout } from '../../store/checkout.ts';
import { CLAUDE_READER } from './claude.ts';
import { CODEX_READER } from './codex.ts';
import { readLines } from './lines.ts';
import { Places } from './places.ts';
import type { Opening, TranscriptReader } from './transcript.ts';

export const TRANSCRIPT_READERS = { claude: CLAUDE_READER, codex: CODEX_READER } as const;
export type PastHost = keyof typeof TRANSCRIPT_READERS;

/** The files and folders that could not be read, with the reason. */
export type Unreadable = Map<string, string>;

const MOST_COUNTING_MS = 500;
const MOST_COMMITS_TRIED = 3;

export function isPastHost(name: string | undefined): name is PastHost {
  return Object.hasOwn(TRANSCRIPT_READERS, name ?? '');
}

/** Notes a file that the system will not give us. One that is gone is no loss. */
export function tryReading<Value>(path: string, unreadable: Unreadable, read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    const code = getErrorCode(error);
    if (!code) throw error;
    if (code !== 'ENOENT') unreadable.set(path, code === 'EACCES' ? 'permission denied' : code);
    return undefined;
  }
}

/** The transcripts at or under a path, latest name first. Links to folders inside it are not followed. */
export function* listTranscripts(path: string, unreadable: Unreadable): Generator<{ file: string; stats: Stats }> {
  const stats = tryReading(path, unreadable, () => statSync(path));
  if (stats?.isFile()) yield { file: path, stats };
  if (!stats?.isDirectory()) return;
  for (const item of tryReading(path, unreadable, () => readdirSync(path, { withFileTypes: true }).reverse()) ?? []) {
    if (item.isDirectory() || item.name.endsWith('.jsonl')) yield* listTranscripts(join(path, item.name), unreadable);
  }
}

export function openTranscript(reader: TranscriptReader, file: string, unreadable: Unreadable): Opening | undefined {
  const opening = tryReading(file, unreadable, () => reader.readOpening(readLines(file)));
  return opening && { ...opening, session: opening.session || basename(file, '.jsonl') };
}

/** The commit at which a session began, or else the first few that `git commit` reported in it. */
export function listSessionCommits(file: string, { commit, branch }: Opening): string[] {
  if (commit || !branch) return commit ? [commit] : [];
  const lead = `[${branch} `;
  const commits = new Set<string>();
  for (const { bytes } of readLines(file)) {
    const at = bytes.indexOf(lead);
    const after = at < 0 ? '' : bytes.toString('utf8', at, at + Buffer.byteLength(lead) + 65).slice(lead.length);
    const hash = /^([\da-f]{7,64})\]/.exec(after)?.[1];
    if (hash && commits.add(hash).size === MOST_COMMITS_TRIED) break;
  }
  return [...commits];
}

/** Counts the sessions that began in this clone, by their first rows. It stops early rather than be slow. */
export async function countPastSessions(
  checkout: Checkout,
  host: PastHost,
): Promise<{ count: number; isAll: boolean }> {
  const reader = TRANSCRIPT_READERS[host];
  const deadline = performance.now() + MOST_COUNTING_MS;
  const sessions = new Set<string>();
  try {
    const places = new Places(checkout);
    const files = reader.listFolders().flatMap((folder) => [...listTranscripts(folder, new Map())]);
    // Claude Code names a project's folder after its path, so the likely files can go first.
    const hint = basename(checkout.root).replace(/[^a-z\d]/gi, '-');
    files.sort((a, b) => Number(b.file.includes(hint)) - Number(a.file.includes(hint)));
    for (const { file } of files) {
      if (performance.now() > deadline) return { count: sessions.size, isAll: false };
      const opening = openTranscript(reader, file, new Map());
      if (opening && (await places.findWorktree(opening))) sessions.add(opening.session);
    }
    return { count: sessions.size, isAll: true };
  } catch {
    // The count is only a hint, and must not fail a setup.
    return { count: sessions.size, isAll: false };
  }
}
