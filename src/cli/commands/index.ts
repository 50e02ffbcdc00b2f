import { plural } from '../../common/text.ts';
import { loadHistory } from '../../history/history.ts';
import { buildWholeIndex } from '../../history/indexing/build-whole.ts';
import type { Command } from '../command.ts';
import { startIndexingLine } from '../render/indexing.ts';
import { warningLines } from '../render/result.ts';
import { paragraphs } from '../terminal.ts';

export const command: Command = {
  description:
    'Reads all of git history now, and waits until it is in. Other commands do this by themselves, in the background.',
  flags: { background: { type: 'boolean', help: 'Print nothing, and end at once if another process is reading it' } },
  run: async ({ checkout, flags }) => {
    if (flags.background) return buildWholeIndex(checkout()).then(() => undefined);
    const { onProgress, end } = startIndexingLine();
    await buildWholeIndex(checkout(), onProgress);
    const { index, warnings } = await loadHistory(checkout(), { wait: true, whole: true, onProgress });
    end();
    const commits = index?.size ?? 0;
    const text = paragraphs(`Memory holds ${plural(commits, 'commit')} from git history.`, warningLines(warnings));
    return { result: { commits, warnings }, text };
  },
};
