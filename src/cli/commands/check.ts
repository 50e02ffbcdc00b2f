import { BoardError } from '../../records/board-error.ts';
import type { Command } from '../command.ts';

export const check: Command = {
  description: 'Not built yet.',
  flags: {},
  run: () => Promise.reject(new BoardError('check is not built yet.')),
};
