import { memoize } from '../../common/collections.ts';
import { listCommands, nameProgram } from '../../reading/shell-command.ts';
import { tokenize } from '../../search/terms/tokenize.ts';
import type { Board } from '../../store/board.ts';
import { conclusionIndex, type Memory } from '../memories/memories.ts';
import { offerMemory } from './conclusions.ts';
import type { Offer } from './offers.ts';

/* A learning that names a command matters when that command is about to run, whatever files are open. */

const CODE_SPAN = /`([^`\n]{2,200})`/g;
/** Without backticks, a command is known only by a program that is no English word, or by "run" before it. */
const IN_PROSE =
  /\b(?:(?:git|npm|npx|pnpm|yarn|bun|cargo|docker|kubectl|terraform|gradle|mvn|dotnet|pip|uv|mise)(?: run| compose)? [a-z][\w:-]*|(?<=\b[Rr]un(?:ning)? )(?:make|go|just) [a-z][\w:-]*|pytest|tox)\b/g;
/** These only say that the next word is the real command. */
const LAUNCHER = /^(?:run|exec|compose|x)$/;
const PLAIN_WORD = /^[a-z][\w:-]*$/;
/** "commit and push", "please run the tests" */
const REQUESTED =
  /(?:^|[.,;!?\n]|\b(?:and|then|please|now|you|run|do|let's)\b)\s*(?:(?:the|a|all|our)\s+){0,2}(?=([\w:-]+))/gi;
const LONGEST_REQUEST = 200;

/** A command's program and subcommand, such as `git push` or `npm migrate`. */
function nameCommand(words: readonly string[]): string[] {
  const subcommand = words.slice(1).find((word) => !word.startsWith('-') && !LAUNCHER.test(word));
  return [nameProgram(words), ...(subcommand && PLAIN_WORD.test(subcommand) ? [subcommand] : [])];
}

function listNamedCommands({ title, summary }: Memory): string[][] {
  const text = `${title}\n${summary()}`;
  const typed = [...[...text.matchAll(CODE_SPAN)].map(([, code = '']) => code), ...(text.match(IN_PROSE) ?? [])];
  return typed.flatMap(listCommands).map(nameCommand);
}

const listCommandLearnings = memoize((board: Board) =>
  conclusionIndex(board)
    .memories.filter(({ kind }) => kind === 'learning')
    .map((memory) => ({ memory, commands: listNamedCommands(memory) }))
    .filter(({ commands }) => commands.length > 0),
);

function offerNaming(board: Board, isMeant: (command: string[]) => boolean): Offer[] {
  return listCommandLearnings(board)
    .filter(({ commands }) => commands.some(isMeant))
    .map(({ memory }) => offerMemory(board, memory));
}

export function offerForCommand(board: Board, line: string): Offer[] {
  if (board.learnings.length === 0) return [];
  const run = listCommands(line).map(nameCommand);
  return offerNaming(board, (named) => run.some((words) => named.every((word, at) => word === words[at])));
}

/** For a prompt that spells a command out, or that briefly asks for what its subcommand does. */
export function offerForRequestedCommand(board: Board, prompt: string): Offer[] {
  if (board.learnings.length === 0) return [];
  const spaced = ` ${tokenize(prompt)
    .join(' ')
    .replace(/\b(?:run|exec|compos) /g, '')} `;
  const requests = prompt.length <= LONGEST_REQUEST ? [...prompt.matchAll(REQUESTED)] : [];
  const requested = new Set(requests.map(([, word = '']) => tokenize(word).join(' ')));
  return offerNaming(board, (named) => {
    const last = tokenize(named.at(-1) ?? '').join(' ');
    return (
      last !== '' &&
      (requested.has(last) || (named.length > 1 && spaced.includes(` ${tokenize(named.join(' ')).join(' ')} `)))
    );
  });
}
