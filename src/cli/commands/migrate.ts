import { BoardError } from '../../records/board-error.ts';
import type { Command } from '../command.ts';

export const migrate: Command = {
  description: 'Not built yet.',
  flags: {},
  run: () => Promise.reject(new BoardError('migrate is not built yet.')),
};
