import { cpSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import manifest from '../../../package.json' with { type: 'json' };

/*
 * Gemini CLI cannot install this repository as it is: it would read Claude Code's `hooks/hooks.json` and `agents/` as
 * its own. So it gets a folder with only what is meant for it.
 */

const EXECUTABLE = 'mcp-server/engineering-board.cjs';
const COPIED = [EXECUTABLE, 'mcp-server/dist', 'skills', 'hooks/gemini-hooks.json'];

/** Fills `folder` from the plugin at `source`, which may be that same folder. */
export function writeGeminiExtension(source: string, folder: string): void {
  const { name, version, description } = manifest;
  const args = [`\${extensionPath}/${EXECUTABLE}`, 'mcp', '--plugin'];
  const mcpServers = { board: { command: 'node', args, excludeTools: ['board_hook'] } };
  const staged = `${folder}.new`;
  rmSync(staged, { recursive: true, force: true });
  mkdirSync(staged, { recursive: true });
  for (const path of COPIED) cpSync(join(source, path), join(staged, path), { recursive: true });
  cpSync(join(staged, 'hooks/gemini-hooks.json'), join(staged, 'hooks/hooks.json'));
  const extension = { name, version, description, mcpServers };
  writeFileSync(join(staged, 'gemini-extension.json'), `${JSON.stringify(extension, null, 2)}\n`);
  rmSync(folder, { recursive: true, force: true });
  renameSync(staged, folder);
}
