import { fingerprint } from '../common/digest.ts';

const MOST_READ = 20_000;
const MOST_NESTED_SHELLS = 3;
const TOKEN =
  /(?<heredoc><<-?[ \t]*\\?['"]?(?<mark>[A-Za-z_][\w-]*)['"]?)|(?<redirect>[\d*&]?(?:>>?|<{1,3})(?<copy>&[\d-])?)|(?<comment>#[^\n]*)|(?<gap>[ \t\r]+|[\\`]\r?\n)|(?<end>&&|\|\||[;|&\n()])|(?:'[^']*'?|"(?:\\[\s\S]|[^"\\])*"?|\$\([^()]*\)|\\[^\r\n]|[^\s'"\\;|&()<>])+/g;
const QUOTED = /'([^']*)'?|"((?:\\[\s\S]|[^"\\])*)"?/g;
const ASSIGNMENT = /^(?:[A-Za-z_]\w*|\$env:\w+)=/i;
const PREFIX = /^(?:env|time|sudo|exec|nohup|do|then|else|elif|if|while|until|done|fi|[!{}])$/;
const SHELL = /^(?:(?:ba|z|da)?sh|pwsh|powershell|cmd)$/;
const SCRIPT_FLAG = /^(?:-l?c|-command|\/c)$/i;
/** Programs that move about, print or filter, and so run none of the project's code. */
const READER =
  /^(?:cd|pushd|popd|pwd|export|set|source|for|test|\[\[?|true|sleep|echo|printf|cat|bat|nl|less|more|head|tail|tee|sed|awk|cut|tr|sort|uniq|wc|column|[ef]?grep|rg|ag|findstr|find|fd|ls|dir|tree|stat|file|which|type|diff|jq|yq|xxd|strings|ps|date|gc|sls|(?:get|select|where|format|sort|measure|out|tee|foreach)-\w+|(?:set|push|pop)-location|write-(?:host|output)|test-path)$/;
const GIT_READER = /^(?:log|diff|show|grep|blame|status|reflog|shortlog|describe|merge-base|cat-file|(?:ls|rev)-\w+)$/;
const VERBOSITY =
  /^(?:-v+|-q+|--verbose|--quiet|--silent|--(?:no-)?colou?r(?:=\w+)?|--(?:tb|reporter)=\w+|-count=1|--nocapture|--)$/;

/** The name of a command's program, without its folder or `.exe`. */
export function nameProgram(words: readonly string[]): string {
  return ((words[0] ?? '').split(/[\\/]/).at(-1) ?? '').toLowerCase().replace(/\.(?:exe|cmd|bat)$/, '');
}

function splitCommands(line: string): string[][] {
  const tokens = new RegExp(TOKEN);
  const commands: string[][] = [[]];
  const marks: string[] = [];
  let isTarget = false;
  for (let token = tokens.exec(line); token; token = tokens.exec(line)) {
    const { mark, redirect, copy, comment, gap, end } = token.groups ?? {};
    if (mark) marks.push(mark);
    else if (redirect) isTarget = !copy;
    else if (end) {
      commands.push([]);
      if (end === '\n')
        for (const each of marks.splice(0)) tokens.lastIndex = skipHeredoc(line, tokens.lastIndex, each);
    } else if (!gap && !comment) {
      if (!isTarget) commands.at(-1)?.push(token[0].replace(QUOTED, '$1$2'));
      isTarget = false;
    }
  }
  return commands;
}

function skipHeredoc(text: string, start: number, mark: string): number {
  for (let from = start; from < text.length; ) {
    const next = text.indexOf('\n', from) + 1 || text.length;
    if (text.slice(from, next).trim() === mark) return next;
    from = next;
  }
  return text.length;
}

function dropPrefixes(words: string[]): string[] {
  const start = words.findIndex(
    (word, at) => !ASSIGNMENT.test(word) && !PREFIX.test(word) && word !== 'timeout' && words[at - 1] !== 'timeout',
  );
  return start < 0 ? [] : words.slice(start);
}

function listNested(line: string, depth: number): string[][] {
  return splitCommands(line)
    .map(dropPrefixes)
    .flatMap((words) => {
      const flag = SHELL.test(nameProgram(words)) ? words.findIndex((word) => SCRIPT_FLAG.test(word)) : -1;
      if (flag > 0 && depth < MOST_NESTED_SHELLS) return listNested(words.slice(flag + 1).join(' '), depth + 1);
      return words.length > 0 ? [words] : [];
    });
}

/** The words of each simple command in a line of sh or PowerShell, without assignments and redirections. */
export function listCommands(command: string): string[][] {
  return listNested(command.slice(0, MOST_READ), 0);
}

/** Whether one simple command only looks at things. */
export function isReadingCommand(words: readonly string[]): boolean {
  const program = nameProgram(words);
  const rest = words.slice(1);
  const operands = rest.filter((word, at) => !word.startsWith('-') && !/^-[Cc]$/.test(rest[at - 1] ?? ''));
  if (program === 'git') return GIT_READER.test(operands[0] ?? '');
  if (program === 'gh')
    return (
      /^(?:view|list|diff|checks|status|watch)$/.test(operands[1] ?? '') ||
      (operands[0] === 'api' && !rest.some((word) => /^(?:-[XfF]|--method|--field)/.test(word)))
    );
  if (program === 'xargs') return READER.test(nameProgram(operands));
  if (program === 'sed') return !rest.some((word) => /^(?:-i|--in-place)/.test(word));
  if (program === 'find' && rest.includes('-exec'))
    return READER.test(nameProgram(rest.slice(rest.indexOf('-exec') + 1)));
  return READER.test(program) && !rest.includes('-delete');
}

/** Whether all that a line prints was read from somewhere. Redirections are not looked at, so it may write a file. */
export function onlyReads(command: string): boolean {
  return listCommands(command).every(isReadingCommand);
}

/** Equal for the same check run again, whatever `cd`, filters and verbosity surround it. */
export function getCheckKey(command: string): string {
  const commands = listCommands(command);
  const checks = commands.filter((words) => !isReadingCommand(words));
  return fingerprint(
    (checks.length > 0 ? checks : commands).map((words) => [
      nameProgram(words),
      ...words.slice(1).filter((word) => !VERBOSITY.test(word)),
    ]),
  );
}
