import { BoardError } from '../../records/board-error.ts';
import type { Command } from '../command.ts';

export const importTasks: Command = {
  description: 'Not built yet.',
  flags: {},
  run: () => Promise.reject(new BoardError('import is not built yet.')),
};
