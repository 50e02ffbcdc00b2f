import { readFileSync } from 'node:fs';
import { saveCaches } from '../store/cache.ts';
import { hostProcess } from '../store/host-process.ts';
import { handleHook } from './handle-hook.ts';
import { log } from './hook-context.ts';

function readPayload(): object {
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(0)));
  } catch (error) {
    log(error);
    return {};
  }
}

/** The `hook` command. It always exits with 0: any other code shows the user an error, and 2 discards their prompt. */
export async function runHook(host: unknown, keepCompiledCode: () => void): Promise<void> {
  let hasBoard = false;
  const caller = { defaultRoot: () => process.env.CLAUDE_PROJECT_DIR ?? process.cwd(), host: hostProcess };
  const output = await handleHook({ host, ...readPayload() }, caller, () => {
    hasBoard = true;
  });
  if (hasBoard) {
    saveCaches();
    keepCompiledCode();
  }
  // Exit explicitly, so that work still running after the deadline does not keep the host waiting.
  if (!output) process.exit(0);
  process.stdout.on('error', () => process.exit(0)).write(`${JSON.stringify(output)}\n`, () => process.exit(0));
}
