import type { RecordType } from '../records/kinds.ts';
import type { Evaluation, HypothesisContent } from '../records/record.ts';

/* What the program hands to the page's script. */

export type Lane = 'todo' | 'review' | 'validate' | 'done' | 'question' | 'observation';

/** Anything that a reader can find and open: a record of the board, a commit, or a note of the inbox. */
export interface PageRecord {
  /** Unique on the page. Normally the id; the file for a duplicate id; the identity for a label with no pattern. */
  key: string;
  id: string;
  type: RecordType | 'commit' | 'finding' | 'fix';
  title: string;
  state: string;
  /** Only an entry has one. */
  lane?: Lane;
  priority?: string;
  domain?: string;
  /** What a hypothesis or a learning says that it is about. */
  domains?: string[];
  affects?: string;
  /** For a commit, the source files that still exist, by today's names. */
  files?: string[];
  discovered?: string;
  isFixed?: true;
  closedOn?: string;
  /** It names an earlier entry in `recurrence_of`. */
  isRecurrence?: true;
  waitsFor?: string[];
  /** The commits that it lists. A hash may be shorter than a commit's key. */
  commits?: string[];
  cause?: string;
  ruledOut?: string[];
  /** Why a commit or a fix did not hold. */
  failure?: string;
  hypothesis?: HypothesisContent & {
    confidence?: string;
    stale?: string;
    rejection?: Pick<Evaluation, 'reason' | 'evidence'>;
  };
  learning?: { takeaway: string; confidence?: string; basis?: string; sources: string[]; retiredBecause?: string };
}

export interface PageHunk {
  path: string;
  /** The line that opens the function around it. */
  within: string;
  /** Each opens with `+`, `-` or a space. */
  lines: string[];
  linesLeft: number;
}

export interface RecordText {
  /** Only a record of the board has one, and only its body is Markdown. */
  file?: string;
  fields: [name: string, value: string][];
  body: string;
  /** The most telling first. */
  hunks?: PageHunk[];
}

export type Texts = Map<string, RecordText>;

/** Records from one source. */
export interface Shelf {
  records: PageRecord[];
  /** `Texts` as JSON pairs, deflated, in base64. They are most of the page, and are unpacked when first needed. */
  texts: string;
  notices: string[];
}

export interface PageLink {
  from: string;
  to: string;
  why: string;
  /** Set for a link from a hypothesis or a learning. Other links are recorded facts. */
  isConclusion?: true;
}

export interface ScorePart {
  name: string;
  rule: string;
  points: number;
  most: number;
  earnedBy: string;
}

export interface PageCluster {
  key: string;
  title: string;
  score: number;
  parts: ScorePart[];
  ties: string[];
  /** The key of its pattern. A group has none. */
  pattern?: string;
  members: string[];
  domains: string[];
  hypotheses: string[];
  learnings: string[];
}

export interface PageBoard extends Shelf {
  project: string;
  /** The board's folder, from the repository's root. */
  folder: string;
  /** What goes before a record's file to link to it. Undefined where no file can be reached. */
  linkPrefix?: string;
  links: PageLink[];
  /** Best first. */
  clusters: PageCluster[];
  value: { label: string; count: number }[];
}

export interface PageTrouble {
  key: string;
  title: string;
  why: string;
  /** Latest first. */
  commits: string[];
  /** Lines of today's code that have the shape which these fixes corrected. */
  unfixed?: string[];
}

/** Its records are commits, latest first: the fixes, and those that state a cause or were reverted. */
export interface PageHistory extends Shelf {
  commitCount: number;
  fixCount: number;
  /** How many of the latest fixes the records hold without a gap. Some older ones follow them. */
  mappedFixes: number;
  /** How far git history had been read, unless it all had. */
  reading?: string;
  /** Best first. */
  trouble: PageTrouble[];
}

/** Live state. Only the served page has it, since it would be stale in a file. */
export interface Activity {
  claims: { entry: string; holder: string; worktree: string; expires_at: string }[];
  /** Open entries that a commit says it fixes. */
  fixed: { entry: string; commit: string }[];
  sessions: { id: string; state: string; mode: string; entry: string | null; worktree: string; lastActive: string }[];
  notices: string[];
}

/** One time that a hook told an agent something. */
export interface Briefing {
  at: string;
  session: string;
  isToSubagent: boolean;
  /** What the agent or its user had just done, and the prompt or the command. */
  occasion: string;
  quote?: string;
  /** Absent when the journal keeps no text. */
  text?: string;
  /** The keys of what it named. */
  about: string[];
}

/** What only this user may read. Its records are the inbox's findings and fixes, latest first. */
export interface PrivateNotes extends Shelf {
  briefings: Briefing[];
}

export interface ServerState {
  /** A digest of the page's script. */
  build: string;
  /** How far git history has been read, until it all has. */
  reading?: string;
  /** Why the board is not there any more. */
  gone?: string;
}

/** All that a file may hold. */
export interface OfflineData {
  board: PageBoard;
  history: PageHistory;
}

export interface PageData extends OfflineData {
  server?: ServerState;
  activity?: Activity;
  notes?: PrivateNotes;
}
