import manifest from '../../../package.json' with { type: 'json' };
import { asObject } from '../../hooks/payload.ts';
import type { HostRunner } from './run-host.ts';

interface ListedHook {
  key: string;
  trustStatus: string;
  enabled?: boolean;
}

/** Codex trusts a digest of the plugin's files, which only it can check. Undefined when it does not answer. */
export async function askCodexForTrust(
  run: HostRunner,
  root: string,
  timeout: number,
): Promise<{ hooks: number; trusted: number } | undefined> {
  const server = run('codex', ['app-server'], { timeout, stderr: 'ignore' });
  const send = (id: string, params: object) => server.stdin.write(`${JSON.stringify({ id, method: id, params })}\n`);
  send('initialize', { clientInfo: { name: manifest.name, version: manifest.version } });
  let listed: ListedHook[] | undefined;
  for await (const line of server) {
    const { id, result } = asObject(line);
    if (id === 'initialize') send('hooks/list', { cwds: [root] });
    if (id !== 'hooks/list') continue;
    listed = Object(result).data?.[0]?.hooks;
    server.stdin.end();
  }
  const ours = listed?.filter(({ key }) => key.startsWith(`${manifest.name}@`));
  const running = ours?.filter(
    ({ trustStatus, enabled }) => enabled !== false && /^(?:trusted|managed)$/.test(trustStatus),
  );
  return ours && running && { hooks: ours.length, trusted: running.length };
}
