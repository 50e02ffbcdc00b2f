/* Times each hook of Copilot CLI and Gemini CLI as the whole process that it is. Usage: <repository> <source file in it> */
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { DIAGNOSIS, FAILING } from '../tests/support/debugging.ts';
import { EXECUTABLE, git, scratchFolder } from '../tests/support/scratch.ts';
import { median, printMachine, printTable, runProcess, timeOnce } from './support/timing.ts';

const ROUNDS = 15;
const [source, file] = process.argv.slice(2);
if (!source || !file) throw new Error('Usage: tsx bench/command-hooks.ts <repository> <source file in it>');

const cwd = scratchFolder();
git(cwd, 'clone', '-q', resolve(source), '.');
runProcess(process.execPath, [EXECUTABLE, 'setup'], cwd);
const path = join(cwd, file);
const line = readFileSync(path, 'utf8').match(/^.{40,}$/m)?.[0] ?? '';
const prompt = `This is broken again: ${git(cwd, 'log', '-1', '--format=%s', '-i', '--grep=fix', '--', file)}`;
const timestamp = new Date().toISOString();
const transcript_path = join(scratchFolder(), 'events.jsonl');
const rows = [
  { type: 'assistant.message', data: { content: DIAGNOSIS } },
  { type: 'hook.start', data: { hookType: 'agentStop' }, timestamp },
];
writeFileSync(transcript_path, rows.map((row) => `${JSON.stringify(row)}\n`).join(''));

const onCopilot = (tool_name: string, tool_input: object, text_result_for_llm = '') => ({
  hook_event_name: 'PostToolUse',
  tool_name,
  tool_input,
  tool_result: { text_result_for_llm },
});
const onGemini = (tool_name: string, tool_input: object, llmContent = '') => ({
  hook_event_name: 'AfterTool',
  tool_name,
  tool_input,
  tool_response: { llmContent },
});
const command = { command: 'npm test' };

/** One session's events, for Copilot CLI and for Gemini CLI. */
const EVENTS: Record<string, object[]> = {
  'Session start': Array(2).fill({ hook_event_name: 'SessionStart' }),
  'A bug prompt': ['UserPromptSubmit', 'BeforeAgent'].map((hook_event_name) => ({ hook_event_name, prompt })),
  'A command passes': [
    onCopilot('Bash', { command: 'ls' }, 'src\n<exit code 0>'),
    onGemini('run_shell_command', { command: 'ls' }, 'Output: src'),
  ],
  'A command fails': [
    onCopilot('Bash', command, `${FAILING}\n<exit code 1>`),
    onGemini('run_shell_command', command, `Output: ${FAILING}\nExit Code: 1`),
  ],
  'A read': [onCopilot('Read', { path }), onGemini('read_file', { file_path: path })],
  'An edit': [
    onCopilot('Edit', { path, old_str: `${line} // before`, new_str: line }),
    onGemini('replace', { file_path: path, old_string: `${line} // before`, new_string: line }),
  ],
  'Stop, with a cause': [
    { hook_event_name: 'Stop', transcript_path, timestamp },
    { hook_event_name: 'AfterAgent', prompt_response: DIAGNOSIS },
  ],
  'Session end': Array(2).fill({ hook_event_name: 'SessionEnd' }),
};

const times = new Map<string, number[]>();
async function time(key: string, args: string[], input?: string): Promise<void> {
  times.set(key, [...(times.get(key) ?? []), await timeOnce(() => runProcess(process.execPath, args, cwd, input))]);
}

const HOSTS = ['copilot', 'gemini'];
for (let round = 0; round < ROUNDS; round++) {
  for (const [index, host] of HOSTS.entries()) {
    await time(`Bare Node ${host}`, ['-e', '0']);
    for (const [name, payloads] of Object.entries(EVENTS)) {
      const payload = { ...payloads[index], cwd, session_id: `${host}-${round}` };
      await time(`${name} ${host}`, [EXECUTABLE, 'hook', '--host', host], JSON.stringify(payload));
    }
  }
}
printMachine();
printTable(
  `${git(cwd, 'rev-list', '--count', 'HEAD')} commits: median ms (fastest) of ${ROUNDS} sessions`,
  ['Event', 'Copilot CLI', 'Gemini CLI'],
  ['Bare Node', ...Object.keys(EVENTS)].map((name) => [
    name,
    ...HOSTS.map((host) => times.get(`${name} ${host}`) ?? []).map(
      (all) => `${median(all).toFixed(0)} (${Math.min(...all).toFixed(0)})`,
    ),
  ]),
);
