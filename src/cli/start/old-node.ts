/* What the executable does on a Node that is too old for the bundle. It may call only what ES5 and every Node have. */

import { areHooksOff } from '../../common/switches.ts';

/** The build fills these in from package.json. */
declare const LEAST_NODE: number;
declare const VERSION: string;

interface Request {
  id?: unknown;
  method?: string;
  params?: { name?: string; protocolVersion?: string };
  hook_event_name?: string;
}

const METHOD_NOT_FOUND = -32601;
const ADVICE = `Engineering Board needs Node ${LEAST_NODE} or later, and ${process.execPath} is Node ${process.versions.node}. Install a newer Node, put it first on PATH, and start again.`;

export function isNodeTooOld(): boolean {
  return parseInt(process.versions.node, 10) < LEAST_NODE;
}

function parse(text: string): Request {
  try {
    return Object(JSON.parse(text));
  } catch {
    return {};
  }
}

function print(value: object): void {
  process.stdout.write(`${JSON.stringify(value)}\n`);
}

function answer(request: Request): object | undefined {
  const params = request.params ?? {};
  const isHook = params.name === 'board_hook';
  switch (request.method) {
    case 'initialize':
      return {
        protocolVersion: params.protocolVersion,
        capabilities: { tools: {} },
        serverInfo: { name: 'engineering-board', version: VERSION },
        instructions: `${ADVICE} Until then no board tool works. Tell the user.`,
      };
    case 'tools/list':
      return {
        tools: ['board_context', 'board_status', 'board_hook'].map((name) => ({
          name,
          description: ADVICE,
          inputSchema: { type: 'object' },
          annotations: { readOnlyHint: true },
        })),
      };
    case 'tools/call':
      return { content: [{ type: 'text', text: isHook ? '' : `Error: ${ADVICE}` }], isError: !isHook };
    default:
      return request.method === 'ping' ? {} : undefined;
  }
}

/**
 * Serves the advice over MCP instead of exiting. A host hides why a server died at start-up, and remembers the failure
 * even after Node is updated.
 */
function serveAdvice(): void {
  // Required here, so that a start on a good Node does not load it.
  const readline: typeof import('node:readline') = require('node:readline');
  readline.createInterface({ input: process.stdin, output: process.stderr, terminal: false }).on('line', (line) => {
    const request = parse(line);
    if (request.id === undefined || !request.method) return;
    const result = answer(request);
    const error = result ? undefined : { code: METHOD_NOT_FOUND, message: ADVICE };
    print({ jsonrpc: '2.0', id: request.id, result, error });
  });
}

/** Shows the advice only on `SessionStart`, as a message that does not block the session. */
function adviseAtSessionStart(): void {
  const chunks: Buffer[] = [];
  process.stdin.on('error', () => undefined);
  process.stdin.on('data', (chunk: Buffer) => chunks.push(chunk));
  process.stdin.on('end', () => {
    if (parse(Buffer.concat(chunks).toString()).hook_event_name === 'SessionStart' && !areHooksOff())
      print({ systemMessage: ADVICE });
  });
}

export function explainOldNode(argv: string[]): void {
  const command = argv.filter((arg, at) => arg[0] !== '-' && argv[at - 1] !== '--root')[0];
  process.stdout.on('error', () => undefined);
  process.stderr.on('error', () => undefined);
  process.stderr.write(`Error: ${ADVICE}\n`);
  if (command === 'mcp') serveAdvice();
  else if (command === 'hook') adviseAtSessionStart();
  else {
    if (argv.indexOf('--json') >= 0) print({ error: `Error: ${ADVICE}` });
    process.on('exit', () => process.exit(1));
  }
}
