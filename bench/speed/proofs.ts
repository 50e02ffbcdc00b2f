/* A row is worth timing only while its answers show that it did the work that it names. */
import { readFileSync } from 'node:fs';
import { journalPath } from '../../src/sessions/journal/journal.ts';
import { openCheckout } from '../../src/store/checkout.ts';
import { unlessMissing } from '../../src/store/files/files.ts';

const BRIEF = /"type":"shown".*"isBrief":true/;
const ANSWER = /"type":"answer","text"/;
const FINDING = /"type":"captured","quotes":\["/;

/** What the JSON answer of each tool and command must hold. For a hook it is what the session's journal gains. */
export const PROOFS: Record<string, RegExp> = {
  board_context: /"incidents":\[\{/,
  'board_list_entries search': /"entries":\[\{/,
  board_list_entries: /"count":[1-9]\d/,
  board_get_entry: /"markdown":"---/,
  board_insights: /"ranked_clusters":\[\{/,
  board_status: /"ready":\["/,
  board_list_projects: /"id":"shop"/,
  board_create_entry: /"file":"[^"]*\/bugs\/B/,
  board_update_entry: /comment by bench/,
  board_remember: /"file":"[^"]*\/learnings\/L/,
  board_capture_finding: /"scratch_id":"f-(?!.*already_waiting)/,
  'board_promote_findings preview': /"summary":\{[^}]*"create":/,
  'board_promote_findings apply': /"summary":\{[^}]*"created":/,
  'board_patterns preview': /"action":"assign".*"plan_id"/,
  'board_patterns apply': /"changed":\["/,
  'board_hypotheses preview': /"target":"hypotheses\//,
  'board_hypotheses apply': /"changed":"hypotheses\//,
  'board_outcomes preview': /"event_id":"out-/,
  'board_outcomes apply': /"changed":"hypotheses\//,
  board_claim: /"result":"acquired"/,
  board_release: /"result":"released"/,
  'board_session turns': /"turns":\[\{/,
  'board_init again': /"existed":\["/,
  board_graph: /"total":[1-9]\d\d/,
  board_rebuild: /"open_lines":[1-9]/,
  setup: /"existed":\["/,
  doctor: /"records":[1-9]\d\d/,
  view: /board\.html/,
  'check --base HEAD~1': /"files":\[[^\]]*\//,
  'migrate --status': /"action":"status"/,
  'resume --list': /"sessions":\[\{/,
  monitor: /"sessions":\[\{/,
  permissions: /"rule":"mcp__/,
  demo: /Ruled out/,
  UserPromptSubmit: BRIEF,
  PostToolUse: /"type":"edit"/,
  PostToolUseFailure: BRIEF,
  Stop: ANSWER,
  'Stop, with a finding': FINDING,
  SessionStart: /"type":"note"/,
  'Stop (Codex)': ANSWER,
  'Stop (Codex), with a finding': FINDING,
  SessionEnd: /"type":"end"/,
  'a chore': /"type":"prompt"/,
  'a bug prompt': /"type":"prompt"/,
  'a read': /"type":"(?:file|opened)"/,
  'a failing command': /"type":"failure"/,
  'an edit': /"type":"edit"/,
  'a command': /"type":"pass"/,
  'a stop': ANSWER,
  'a stop with a cause': /"type":"fix"/,
};

export function readJournal(root: string, session: string): string {
  return unlessMissing(() => readFileSync(journalPath(openCheckout(root), session), 'utf8')) ?? '';
}

/** The time that is shown is a median, so half of the calls must show the work. */
export function requireWork(row: string, answers: readonly string[], proof = PROOFS[row]): void {
  const idle = answers.filter((answer) => !proof?.test(answer));
  if (idle.length * 2 <= answers.length) return;
  const count = `${idle.length} of ${answers.length}`;
  throw new Error(`"${row}" did not do its work: ${count} answers lack ${proof}. One is: ${idle[0]?.slice(0, 3000)}`);
}
