import { BoardError } from '../../records/board-error.ts';
import type { Command } from '../command.ts';

export const backtest: Command = {
  description: 'Not built yet.',
  flags: {},
  run: () => Promise.reject(new BoardError('backtest is not built yet.')),
};
