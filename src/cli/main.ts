import { parseArgs } from 'node:util';
import manifest from '../../package.json' with { type: 'json' };
import { ClaimedError, getMessage, UsageError } from '../common/errors.ts';
import { failureText } from '../common/failure.ts';
import { saveCaches } from '../store/cache.ts';
import { openCheckout } from '../store/checkout.ts';
import { setExecutable } from '../store/serving.ts';
import { type Command, EXIT, type Flags, type Launch, type Output, textFlag } from './command.ts';
import { listingNamed } from './command-table.ts';
import { COMMON_FLAGS, renderCommandHelp, renderProgramHelp } from './help.ts';
import { pinWorkingFolder } from './start/working-folder.ts';
import { printable, writeOut } from './terminal.ts';

function plain(text: string): Output {
  return { result: { text }, text };
}

/** What follows `--` is the user's text, however much it looks like an option. */
function optionsIn(args: string[]): string[] {
  return args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
}

function parse(name: string, command: Command, args: string[]): { flags: Flags; words: string[] } {
  const options = { ...command.flags, ...COMMON_FLAGS };
  // Tools spell their arguments with underscores, and people copy that.
  const dashed = optionsIn(args).map((arg) =>
    arg === '-h' ? '--help' : arg.replace(/^--\w[\w-]*(?==|$)/, (flag) => flag.replaceAll('_', '-')),
  );
  try {
    const { values, positionals, tokens } = parseArgs({
      args: [...dashed, ...args.slice(dashed.length)],
      options,
      allowPositionals: true,
      tokens: true,
      strict: !command.isLenient,
    });
    if (command.isLenient) return { flags: values as Flags, words: positionals };
    const given = tokens.flatMap((token) => (token.kind === 'option' ? [token.name] : []));
    const repeated = given.find((flag, index) => given.indexOf(flag) < index && !options[flag]?.multiple);
    if (repeated) throw new Error(`--${repeated} is given twice`);
    if (positionals.length > 0 && !command.words) throw new Error(`${JSON.stringify(positionals[0])} cannot be used`);
    return { flags: values as Flags, words: positionals };
  } catch (error) {
    throw new UsageError(
      `${getMessage(error).replace(/\. To specify.*|\.$/s, '')}. See "engineering-board ${name} --help".`,
    );
  }
}

async function run(argv: string[], launch: Launch): Promise<Output | undefined> {
  // The common options may come before the command.
  const at = argv.findIndex((arg, index) => !arg.startsWith('-') && argv[index - 1] !== '--root');
  const name = argv[at];
  if (!name) return plain(argv.includes('--version') ? manifest.version : renderProgramHelp());
  if (name === 'help') return run([...argv.toSpliced(at, 1), '--help'], launch);
  const command = await listingNamed(name)?.load();
  if (!command) throw new UsageError(`There is no command ${JSON.stringify(name)}. See "engineering-board --help".`);
  const { flags, words } = parse(name, command, argv.toSpliced(at, 1));
  if (flags.help) return plain(renderCommandHelp(name, command));
  const folder = textFlag(flags, 'root') ?? '.';
  const invocation = { flags, words, folder, checkout: () => openCheckout(folder), launch };
  if (!command.writesNothing?.(invocation)) {
    process.on('exit', () => {
      saveCaches();
      launch.keepCompiledCode();
    });
  }
  try {
    return await command.run(invocation);
  } catch (error) {
    if (error instanceof UsageError) throw new UsageError(`${error.message} See "engineering-board ${name} --help".`);
    throw error;
  }
}

export async function main(argv: string[], launch: Launch): Promise<void> {
  pinWorkingFolder();
  setExecutable(launch.executable);
  const wantsJson = optionsIn(argv).includes('--json');
  const print = (text: string): void => writeOut(`${text}\n`);
  try {
    const output = await run(argv, launch);
    if (!output) return;
    print(wantsJson ? JSON.stringify(output.result) : printable(output.text));
    process.exitCode = output.exitCode ?? EXIT.ok;
  } catch (error) {
    if (wantsJson) print(JSON.stringify({ error: failureText(error) }));
    process.stderr.write(`${printable(failureText(error))}\n`);
    if (error instanceof ClaimedError) process.exitCode = EXIT.refused;
    else process.exitCode = error instanceof UsageError ? EXIT.usage : EXIT.failed;
  }
}
