import type { ToolName } from '../tools/table.ts';
import type { Command } from './command.ts';

export interface Listing {
  summary: string;
  load: () => Promise<Command>;
}

function tool(name: ToolName, summary: string): Listing & { tool: string } {
  return { tool: name, summary, load: async () => (await import('./operation-command.ts')).commandFor(name) };
}

/** The commands under the headings of the help text. Each is loaded only when it runs. */
export const COMMAND_GROUPS: Record<string, Record<string, Listing & { tool?: string }>> = {
  Start: {
    setup: { summary: 'Give this repository a board', load: async () => (await import('./commands/setup.ts')).setup },
    demo: {
      summary: 'Watch the memory work on sample findings',
      load: async () => (await import('./commands/demo.ts')).demo,
    },
    mcp: { summary: 'Run the MCP server on stdio', load: async () => (await import('./commands/mcp.ts')).mcp },
  },
  Recall: {
    context: tool('board_context', 'What is known about a task or some files'),
    insights: tool('board_insights', 'Recurring trouble, ranked'),
    list: tool('board_list_entries', 'List entries'),
    search: tool('board_list_entries', 'Find entries by their words'),
    get: tool('board_get_entry', 'Show one record'),
    status: {
      tool: 'board_status',
      summary: 'Counts, ready work, claims and waiting findings; or one session',
      load: async () => (await import('./commands/status.ts')).status(),
    },
    view: {
      summary: 'Write the board as one HTML page, or serve it live',
      load: async () => (await import('./commands/view.ts')).view,
    },
    trouble: {
      summary: 'Recurring trouble in git history, and adopting it',
      load: async () => (await import('./commands/trouble.ts')).trouble,
    },
    check: { summary: 'Review a branch against memory', load: async () => (await import('./commands/check.ts')).check },
  },
  Record: {
    capture: tool('board_capture_finding', 'Put a finding in the inbox'),
    promote: tool('board_promote_findings', 'Turn waiting findings into entries'),
    create: tool('board_create_entry', 'Create an entry or a learning'),
    update: tool('board_update_entry', 'Change, comment on or resolve an entry'),
    remember: tool('board_remember', 'Keep a lesson'),
    patterns: tool('board_patterns', 'Name kinds of trouble, and assign entries'),
    hypotheses: tool('board_hypotheses', 'Propose and evaluate root causes'),
    outcomes: tool('board_outcomes', 'Record whether a fix held, and curate learnings'),
  },
  'Work together': {
    claim: tool('board_claim', 'Take an entry'),
    release: tool('board_release', 'Give up a claim'),
    resume: {
      summary: 'List sessions in flight, or take one over',
      load: async () => (await import('./commands/resume.ts')).resume,
    },
    monitor: {
      summary: 'Watch sessions and claims live',
      load: async () => (await import('./commands/monitor.ts')).monitor,
    },
    cancel: {
      summary: 'End a session and free its claims',
      load: async () => (await import('./commands/cancel.ts')).cancel,
    },
    session: tool('board_session', 'Modes, pausing and the worker loop'),
  },
  Maintain: {
    doctor: {
      summary: 'Name broken records, dangling references and duplicate ids',
      load: async () => (await import('./commands/doctor.ts')).doctor,
    },
    init: tool('board_init', 'Add a board for one project'),
    projects: tool('board_list_projects', 'List the boards'),
    rebuild: tool('board_rebuild', 'Regenerate the views'),
    graph: tool('board_graph', 'Write GRAPH.yml'),
    backtest: {
      summary: 'Replay git history to see how often memory would have helped',
      load: async () => (await import('./commands/backtest.ts')).backtest,
    },
    import: {
      summary: 'Bring in Backlog.md, beads or GitHub issues',
      load: async () => (await import('./commands/import.ts')).importTasks,
    },
    migrate: {
      summary: "Bring a Python-era board to today's conventions",
      load: async () => (await import('./commands/migrate.ts')).migrate,
    },
    permissions: {
      summary: 'Let Claude Code use the tools without asking',
      load: async () => (await import('./commands/permissions.ts')).permissions,
    },
    hook: {
      summary: "Answer a host's hook event on standard input",
      load: async () => (await import('./commands/hook.ts')).hook,
    },
  },
};

/** A command goes by its own name, and by its tool's name with or without `board_`. */
export function listingNamed(typed: string): Listing | undefined {
  const listings = Object.values(COMMAND_GROUPS).flatMap(Object.entries);
  const asTool = `board_${typed.replaceAll('-', '_').replace(/^board_/, '')}`;
  return (listings.find(([name]) => name === typed) ?? listings.find(([, listing]) => listing.tool === asTool))?.[1];
}
