import { findMainBranch } from '../../check/change.ts';
import { type CheckReport, checkChange } from '../../check/check-change.ts';
import { renderCheckMarkdown, renderCheckText } from '../../check/report.ts';
import { UsageError } from '../../common/errors.ts';
import { settle } from '../../store/writing/transaction.ts';
import { type Command, EXIT, textFlag } from '../command.ts';

const FORMATS = new Map<string, (report: CheckReport) => string | Promise<string>>([
  ['text', renderCheckText],
  ['json', (report) => JSON.stringify(report)],
  ['markdown', renderCheckMarkdown],
]);

export const command: Command = {
  description:
    'Reviews the branch, with its uncommitted work, against memory. Exits with 1 when the board is invalid or reuses an id of the base, and never for what memory says.',
  flags: {
    base: {
      type: 'string',
      help: 'The branch or commit that the change will be merged into; the main branch by default',
    },
    format: { type: 'string', help: 'text (default), json or markdown' },
    project: { type: 'string', help: 'Only this board' },
  },
  run: async ({ checkout: open, flags }) => {
    const format = textFlag(flags, 'format') ?? 'text';
    const render = FORMATS.get(format);
    if (!render) throw new UsageError(`--format is ${JSON.stringify(format)}. Use text, json or markdown.`);
    const checkout = open();
    await settle(checkout);
    const base = textFlag(flags, 'base') ?? (await findMainBranch(checkout));
    const report = await checkChange(checkout, base, textFlag(flags, 'project'));
    return { result: report, text: await render(report), exitCode: report.ok ? EXIT.ok : EXIT.failed };
  },
};
