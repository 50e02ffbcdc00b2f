import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { UsageError } from '../../common/errors.ts';
import { areHooksOff } from '../../common/switches.ts';
import { realPath } from '../../store/files/files.ts';
import type { Command } from '../command.ts';
import { ANSWER, FIRST_BUG, FIX, SECOND_BUG } from '../demo/samples.ts';
import { commitFixes, playStory, type Story } from '../demo/story.ts';
import { ownCommand, paragraphs } from '../terminal.ts';

const scene = (...lines: [said: string, shown: string][]): string =>
  lines.map(([said, shown]) => `${said}\n${shown.replace(/^/gm, '     ')}`).join('\n');

function render({ kept, brief, guard }: Story): string {
  return paragraphs(
    'The shop and its agents are made up. What Engineering Board says comes from its real hooks.',
    scene(
      ['1. A bug is fixed. You ask:', FIRST_BUG],
      [`   The agent mends ${FIX.file_path}, and ends its answer with:`, ANSWER],
      ['   Nobody runs a command. You see one line:', kept],
    ),
    scene(
      ['2. It comes back elsewhere. In a new session, you ask:', SECOND_BUG],
      ['   Before it picks a fix, the agent is told:', brief],
    ),
    scene(['3. A third agent tidies the first fix away. It is told at once:', guard]),
  );
}

export const command: Command = {
  description: 'Plays a short story through the real hooks, in a temporary repository. It changes nothing of yours.',
  flags: { keep: { type: 'boolean', help: 'Keep that repository, so that you can look around in it' } },
  run: async ({ flags, launch }) => {
    if (areHooksOff()) throw new UsageError('The demo needs the hooks. Run it without ENGINEERING_BOARD=off.');
    const root = realPath(mkdtempSync(join(tmpdir(), 'engineering-board-demo-')));
    try {
      const story = await playStory(root);
      if (flags.keep) await commitFixes(root);
      const next = flags.keep
        ? `The repository is in ${root}. To see its page:\n  ${ownCommand(launch, 'view', '--serve', '--root', root)}`
        : `To start in your own repository, run this there:\n  ${ownCommand(launch, 'setup')}`;
      return { result: { ...story, root: flags.keep ? root : undefined }, text: paragraphs(render(story), next) };
    } finally {
      if (!flags.keep) rmSync(root, { recursive: true, force: true, maxRetries: 5 });
    }
  },
};
