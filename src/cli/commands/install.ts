import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import manifest from '../../../package.json' with { type: 'json' };
import { BoardError, UsageError } from '../../common/errors.ts';
import { gemini } from '../../hooks/hosts/gemini.ts';
import { HOSTS } from '../../hooks/hosts/hosts.ts';
import type { Command } from '../command.ts';
import { writeGeminiExtension } from '../installation/gemini-extension.ts';
import { prepareHostRunner } from '../installation/run-host.ts';

function refuseHost(typed: string): UsageError {
  const [, host] = Object.entries(HOSTS).find(([name]) => name === typed) ?? [];
  return new UsageError(
    host
      ? `${host.title} installs the plugin itself: ${host.install}`
      : 'Name the host: "engineering-board install gemini". The other hosts install the plugin themselves.',
  );
}

export const command: Command = {
  words: 'gemini',
  description:
    "Copies the plugin into Gemini CLI's folder, and links it as an extension. Run it again, from a newer release, to update.",
  flags: { yes: { type: 'boolean', help: "Agree to Gemini CLI's question about third-party extensions" } },
  run: async ({ words, flags, checkout, launch }) => {
    const typed = words.join(' ').toLowerCase();
    if (typed !== 'gemini') throw refuseHost(typed);
    const folder = join(gemini.findHome(), manifest.name);
    const link = join(gemini.findHome(), 'extensions', manifest.name);
    const isUpdate = existsSync(link);
    writeGeminiExtension(dirname(dirname(launch.executable)), folder);
    if (!isUpdate) {
      const args = ['extensions', 'link', folder, ...(flags.yes ? ['--consent'] : [])];
      // Gemini CLI wants to trust the folder that it runs in, so that is ours and not the user's.
      await prepareHostRunner(checkout(), folder)('gemini', args, { stdin: 'inherit', stdout: 2, stderr: 2 });
      if (!existsSync(link))
        throw new BoardError(
          'Gemini CLI did not link the extension. Check that "gemini" is on PATH, and agree to its question or pass --yes.',
        );
    }
    return {
      result: { host: 'gemini', version: manifest.version, folder, updated: isUpdate },
      text: `${isUpdate ? 'Updated to' : 'Installed'} Engineering Board ${manifest.version} in ${folder}. Start Gemini CLI in a repository, and ask it to set up a board.`,
    };
  },
};
