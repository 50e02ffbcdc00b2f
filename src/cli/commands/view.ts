import { BoardError } from '../../records/board-error.ts';
import type { Command } from '../command.ts';

export const view: Command = {
  description: 'Not built yet.',
  flags: {},
  run: () => Promise.reject(new BoardError('view is not built yet.')),
};
