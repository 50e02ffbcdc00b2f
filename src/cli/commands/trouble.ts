import { UsageError } from '../../common/errors.ts';
import { loadHistory } from '../../history/history.ts';
import type { PlanResult } from '../../tools/operation.ts';
import type { RunNotes } from '../../tools/run-operation.ts';
import type { Adoption } from '../../trouble/adopt.ts';
import { applyTool, callTool, listTrouble } from '../call-tool.ts';
import type { Command } from '../command.ts';
import { startIndexingLine } from '../render/indexing.ts';
import { warningLines } from '../render/result.ts';
import { renderAdoption, renderTrouble } from '../render/trouble.ts';
import { paragraphs } from '../terminal.ts';

export const command: Command = {
  words: '[group]',
  description:
    'Lists groups of fixes in git history that keep returning to one problem. With a group, previews adopting it as a pattern with resolved entries.',
  flags: {
    project: { type: 'string', help: 'The board, when there are several' },
    label: { type: 'string', help: 'The label of the pattern' },
    yes: { type: 'boolean', help: 'Adopt the group' },
  },
  run: async ({ folder, checkout, words, flags: { project, label, yes } }) => {
    const [group, ...others] = words;
    if (others.length > 0 || (!group && (yes || label)))
      throw new UsageError('Name one group to adopt. "engineering-board trouble" lists them.');
    const { onProgress, end } = startIndexingLine();
    await loadHistory(checkout(), { wait: true, whole: true, onProgress });
    end();
    if (!group) {
      const result = await listTrouble(folder, { project, limit: 20 });
      return { result, text: paragraphs(renderTrouble(result), warningLines(result.warnings)) };
    }
    const args = { action: 'adopt', project, group, label };
    const result = (await (yes ? applyTool : callTool)(folder, 'board_patterns', args)) as PlanResult<Adoption> &
      RunNotes;
    const advice =
      !yes && 'entries' in result && 'Nothing is written yet. Add --yes to adopt it, and --label to name it.';
    return { result, text: paragraphs(renderAdoption(result), advice, warningLines(result.warnings)) };
  },
};
