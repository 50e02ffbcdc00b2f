import { BoardError } from '../../records/board-error.ts';
import type { Command } from '../command.ts';

export const trouble: Command = {
  description: 'Not built yet.',
  flags: {},
  run: () => Promise.reject(new BoardError('trouble is not built yet.')),
};
