import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import manifest from '../../../package.json' with { type: 'json' };
import { HOSTS } from '../../hooks/hosts/hosts.ts';
import type { HostName } from '../../sessions/journal/events.ts';
import { journalAges } from '../../sessions/journal/expiry.ts';
import { JOURNALS, readJournal } from '../../sessions/journal/journal.ts';
import { type Checkout, statePath } from '../../store/checkout.ts';
import { unlessUnreadable } from '../../store/files/files.ts';
import { type InstallationCheck, isOlderVersion, readVersion } from './check.ts';
import { askCodexForTrust } from './codex-trust.ts';
import { prepareHostRunner } from './run-host.ts';

const PATIENCE_MS = 15_000;
const MOST_JOURNALS = 200;
/** Only hooks journal these. */
const HOOK_EVENTS = ['start', 'prompt', 'answer', 'file', 'end'];

/** When each host's hooks last ran in this clone. */
function findLastRuns(checkout: Checkout): Map<HostName, string> {
  const runs = new Map<HostName, string>();
  for (const { name } of journalAges(checkout).slice(0, MOST_JOURNALS)) {
    const events = unlessUnreadable(() => readJournal(statePath(checkout, JOURNALS, name)).events) ?? [];
    const host = events.flatMap((event) => (event.type === 'start' && event.host) || []).at(-1);
    const at = events.findLast(({ type }) => HOOK_EVENTS.includes(type))?.at;
    if (host && at && at > (runs.get(host) ?? '')) runs.set(host, at);
  }
  return runs;
}

async function checkHost(
  checkout: Checkout,
  name: HostName,
  lastRun: string | undefined,
  program: string,
): Promise<InstallationCheck> {
  const { title, oldest, findHome, registry, install } = HOSTS[name];
  const home = findHome();
  // A host that has never been started would make its folders now.
  const run = existsSync(home) ? prepareHostRunner(checkout, home) : undefined;
  const isListed = unlessUnreadable(() => readFileSync(join(home, registry), 'utf8'))?.includes(`"${manifest.name}`);
  const [said, trust] = await Promise.all([
    run?.(name, ['--version'], { stdin: 'ignore', timeout: PATIENCE_MS }),
    run && isListed && name === 'codex' ? askCodexForTrust(run, checkout.root, PATIENCE_MS) : undefined,
  ]);
  const version = said && !said.failed ? readVersion(said.stdout) : undefined;
  const whyNoRun = isListed ? 'no hook has run in this clone' : 'plugin not installed';
  const found = [
    version ?? 'version unknown',
    trust && `${trust.trusted} of ${trust.hooks} hooks trusted`,
    lastRun ? `hooks last ran ${lastRun}` : whyNoRun,
  ];
  const remedies = [
    version && isOlderVersion(version, oldest) && `Update it: the oldest version known to work is ${oldest}.`,
    !isListed && !lastRun && `To use the board there: ${install.replace(/^engineering-board/, () => program)}`,
    trust && trust.hooks === 0 && 'Enable the plugin in Codex, or install it again.',
    trust && trust.trusted < trust.hooks && 'Open /hooks in Codex, and trust them. Each release needs that again.',
    name === 'codex' && !trust && !lastRun && 'Open /hooks in Codex, and check that they are trusted.',
    isListed &&
      !lastRun &&
      'Send a prompt in a new session here. If this line stays, check that the plugin is enabled and that "node" is on its PATH.',
  ];
  return { name: title, found: found.filter(Boolean).join(', '), remedy: remedies.find(Boolean) || undefined };
}

/** The hosts that have a folder of settings, or whose hooks have run here. */
export async function checkHosts(checkout: Checkout, program: string): Promise<InstallationCheck[]> {
  const runs = findLastRuns(checkout);
  const found = (Object.keys(HOSTS) as HostName[]).filter(
    (name) => runs.has(name) || existsSync(HOSTS[name].findHome()),
  );
  if (found.length > 0) return Promise.all(found.map((name) => checkHost(checkout, name, runs.get(name), program)));
  const titles = Object.values(HOSTS).map(({ title }) => title);
  return [{ name: 'Hosts', found: 'none', remedy: `Briefs and capture need one of: ${titles.join(', ')}.` }];
}
