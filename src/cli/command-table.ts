import type { ToolName } from '../tools/table.ts';
import type { Command } from './command.ts';

export interface Listing {
  summary: string;
  /** The tool that it runs, if any. */
  tool?: string;
  load: () => Promise<Command>;
}

function tool(name: ToolName, summary: string): Listing {
  return { tool: name, summary, load: async () => (await import('./operation-command.ts')).createToolCommand(name) };
}

/** A command with its own module in `commands/`. */
function own(summary: string, loadModule: () => Promise<{ command: Command }>): Listing {
  return { summary, load: async () => (await loadModule()).command };
}

/** The commands under the headings of the help text. Each is loaded only when it runs. */
export const COMMAND_GROUPS: Record<string, Record<string, Listing>> = {
  Start: {
    setup: own('Give this repository a board', () => import('./commands/setup.ts')),
    demo: own('See the memory work, in one minute', () => import('./commands/demo.ts')),
    install: own('Install the plugin in Gemini CLI', () => import('./commands/install.ts')),
    mcp: own('Run the MCP server on stdio', () => import('./commands/mcp.ts')),
  },
  Recall: {
    context: tool('board_context', 'What is known about a task or some files'),
    insights: tool('board_insights', 'Recurring trouble, ranked'),
    list: tool('board_list_entries', 'List entries'),
    search: tool('board_list_entries', 'Find entries by their words'),
    get: tool('board_get_entry', 'Show one record, or a commit with its main hunks'),
    status: {
      tool: 'board_status',
      summary: 'Counts, ready work, claims and waiting findings; or one session',
      load: async () => (await import('./commands/status.ts')).command,
    },
    view: own('Write the board as one HTML page, or serve it live', () => import('./commands/view.ts')),
    trouble: own('Recurring trouble in git history, and adopting it', () => import('./commands/trouble.ts')),
    check: own('Review a branch against memory', () => import('./commands/check.ts')),
  },
  Record: {
    capture: tool('board_capture_finding', 'Put a finding in the inbox'),
    promote: tool('board_promote_findings', 'Share waiting findings and fixes, and what follows from them'),
    create: tool('board_create_entry', 'Create an entry or a learning'),
    update: tool('board_update_entry', 'Change, comment on or resolve an entry'),
    remember: tool('board_remember', 'Keep a lesson'),
    forget: tool('board_forget', 'Remove a finding or fix for good, or retire a learning'),
    patterns: tool('board_patterns', 'Name kinds of trouble, and assign entries'),
    hypotheses: tool('board_hypotheses', 'Propose and evaluate root causes'),
    outcomes: tool('board_outcomes', 'Record whether a fix held, and curate learnings'),
  },
  'Work together': {
    claim: tool('board_claim', 'Take an entry'),
    release: tool('board_release', 'Give up a claim'),
    resume: own('List sessions in flight, or take one over', () => import('./commands/resume.ts')),
    monitor: own('Watch sessions and claims live', () => import('./commands/monitor.ts')),
    cancel: own('End a session and free its claims', () => import('./commands/cancel.ts')),
    session: tool('board_session', 'Modes, pausing and the worker loop'),
  },
  Maintain: {
    doctor: own('Check the records, the installation and the hosts', () => import('./commands/doctor.ts')),
    init: tool('board_init', 'Add a board for one project'),
    projects: tool('board_list_projects', 'List the boards'),
    rebuild: tool('board_rebuild', 'Regenerate the views'),
    graph: tool('board_graph', 'Write GRAPH.yml'),
    index: own('Read all of git history now', () => import('./commands/index.ts')),
    backtest: own(
      'Replay git history to see how often memory would have helped',
      () => import('./commands/backtest.ts'),
    ),
    import: own('Bring in past sessions, Backlog.md, beads or GitHub issues', () => import('./commands/import.ts')),
    migrate: own("Bring a Python-era board to today's conventions", () => import('./commands/migrate.ts')),
    permissions: own('Let Claude Code use the tools without asking', () => import('./commands/permissions.ts')),
    hook: own("Answer a host's hook event on standard input", () => import('./commands/hook.ts')),
  },
};

/** A command goes by its own name, and by its tool's name with or without `board_`. */
export function listingNamed(typed: string): Listing | undefined {
  const listings = Object.values(COMMAND_GROUPS).flatMap(Object.entries);
  const asTool = `board_${typed.replaceAll('-', '_').replace(/^board_/, '')}`;
  return (listings.find(([name]) => name === typed) ?? listings.find(([, listing]) => listing.tool === asTool))?.[1];
}
