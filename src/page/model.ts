import type { RecordType } from '../records/kinds.ts';
import type { HypothesisContent } from '../records/record.ts';

/* What the program hands to the page's script. */

export type Lane = 'todo' | 'review' | 'validate' | 'done' | 'question' | 'observation';

export interface PageRecord {
  /** Unique on the page. Normally the id; the file for a duplicate id; the identity for a label with no pattern. */
  key: string;
  id: string;
  type: RecordType;
  title: string;
  state: string;
  lane?: Lane;
  priority?: string;
  domain?: string;
  affects?: string;
  discovered?: string;
  isFixed?: true;
  fixedOn?: string;
  /** It names an earlier entry in `recurrence_of`. */
  isRecurrence?: true;
  waitsFor?: string[];
  hypothesis?: HypothesisContent & { confidence?: string; stale?: string; rejectedBecause?: string };
  learning?: { takeaway: string; confidence?: string; basis?: string; outcome: string; sources: string[] };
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
  points: number;
  most: number;
}

export interface PageCluster {
  key: string;
  title: string;
  score: number;
  parts: ScorePart[];
  /** The key of its pattern. A group has none. */
  pattern?: string;
  members: string[];
  domains: string[];
  hypotheses: string[];
  learnings: string[];
}

export interface PageBoard {
  project: string;
  /** The board's folder, from the repository's root. */
  folder: string;
  /** What goes before a record's file to link to it. Undefined where no file can be reached. */
  linkPrefix?: string;
  records: PageRecord[];
  links: PageLink[];
  /** Best first. */
  clusters: PageCluster[];
  value: { label: string; count: number }[];
  notices: string[];
  /** `[key, RecordText][]` as JSON, deflated, in base64. It is most of the page, and is unpacked after the first paint. */
  texts: string;
}

export interface RecordText {
  file: string;
  fields: [name: string, value: string][];
  body: string;
}

/** Live state. Only the served page has it, since it would be stale in a file. */
export interface Activity {
  claims: { entry: string; session: string; worktree: string }[];
  /** Open entries that a commit says it fixes. */
  fixed: { entry: string; commit: string }[];
  sessions: { id: string; state: string; mode: string; entry: string | null; worktree: string; lastActive: string }[];
  inbox: { id: string; type: string; title: string; files: string[]; evidence: string }[];
  trouble: {
    id: string;
    title: string;
    why: string;
    files: string[];
    commits: { id: string; title: string; date: string }[];
  }[];
  notices: string[];
}

export interface PageData {
  board: PageBoard;
  activity?: Activity;
}
