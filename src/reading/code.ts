const KEYWORD_DEFINITION =
  /^\s*(?:[a-z]+(?:\([a-z]+\))? ){0,4}(?:function\*?|def|fn|fun|func|sub|class|module|impl|struct)\s+(?:\([^()]{0,100}\)\s*|self\.)?([A-Za-z_$][\w$]*)/;
const ASSIGNED_FUNCTION =
  /^\s*(?:[a-z]+ ){0,3}([A-Za-z_$][\w$]*)\s*(?::[^=]{1,100})?[=:]\s*(?:async\s*)?(?:function\b|(?:<[^<>]{1,60}>)?\([^()]*\)[^=]{0,100}=>|\w+\s*=>|\($)/;
/** A method or a C-like function: a name and its parameters, then a body or more parameters. */
const BARE_DEFINITION =
  /^\s*(?:[\w<>[\],.*&:?]+\s+){0,6}[*&#]?([A-Za-z_$][\w$]*)\s*(?:<[^()]{1,60}>)?\([^;='"]*\)[^;=()]*\{$/;
const CONTROL_WORD =
  /^\s*(?:\}\s*)?(?:if|else|for|foreach|while|switch|catch|return|match|with|using|lock|try|await|new|go|defer)\b/;
const LONGEST_DEFINITION = 300;

/** The function, method or class that a line of code opens, in any common language. */
export function findDefinedName(line: string): string | undefined {
  if (line.length > LONGEST_DEFINITION || CONTROL_WORD.test(line)) return undefined;
  const code = line.trimEnd();
  return (KEYWORD_DEFINITION.exec(code) ?? ASSIGNED_FUNCTION.exec(code) ?? BARE_DEFINITION.exec(code))?.[1];
}

/** The innermost definition that holds line `at`, going by indentation. */
export function findEnclosingFunction(lines: readonly string[], at: number): string | undefined {
  let depth = Number.POSITIVE_INFINITY;
  for (let index = at; index >= 0 && depth > 0; index--) {
    const line = lines[index] ?? '';
    const indent = line.search(/\S/);
    // The line that closes a long list of parameters is as far left as the name.
    if (indent < 0 || indent >= depth || /^\s*[)\]{]/.test(line)) continue;
    const name = findDefinedName(line);
    if (name) return name;
    if (!/^\s*\}/.test(line)) depth = indent;
  }
  return undefined;
}
