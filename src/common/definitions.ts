const LONGEST_LINE = 300;
const STATEMENT =
  /^\s*(?:(?:if|else|elif|for|foreach|while|switch|match|catch|try|lock|return|do|case|new|await|throw|go|defer|select|with|using|import|from|assert)(?:[\s({:]|$)|[}/*]|# |--)/;
const DEFINITIONS = [
  // A keyword, after any modifiers and before a Go receiver.
  /^\s*(?:(?:export|default|public|private|protected|internal|static|abstract|final|override|open|async|unsafe|const|suspend|local|pub(?:\(\w+\))?) )*(?:defp?|class|func|fn|fun|function\*?|sub|interface|struct|trait|enum|impl|module) (?:\([^)]*\) )?(?:\w+\.)?([\p{L}_$][\p{L}\w$]*)[?!]?\s*(?:[(<[{:]|extends |implements |do$|$)/u,
  /^type (\w+) (?:struct|interface)\b/,
  /^(?:export )?(?:const|let|var) ([\w$]+)(?::[^=]+)? = (?:async )?(?:function\b|(?:\w+\()?(?:<[^>]*>)?\(.*(?:=>|[({]$)|\($|[\w$]+ =>)/,
  // A function that is assigned to a field or a local name.
  /^\s*(?:[a-z]+ ){0,3}([A-Za-z_$][\w$]*)(?:: [^=]{1,100} =|:| =) (?:async )?(?:function\b|(?:<[^<>]{1,60}>)?\([^()]*\)[^=]{0,100}=> [^;]*[{(]$)/,
  // A method, or a function of the C family. A call that takes a callback or a string is neither.
  /^\s*(?:[\w:<>,[\]*&?]+ +){0,6}[*&#]?(?:\w+::)*([A-Za-z_$][\w$]*)(?:<[^>(]*>)?\((?:(?!=>|function\b)[^'"`(])*\)[^=;()]*\{$/,
  /^(?:[\w:<>*&]+ +){1,6}[*&]*(?:\w+::)*([A-Za-z_]\w*)\([^;]*[,)]$/,
];
const NO_NAME = /^(?:function|func|constructor)$/;

/** The function, method or class that a line of code defines, in most common languages. */
export function findDefinedName(line: string): string | undefined {
  if (line.length > LONGEST_LINE || STATEMENT.test(line)) return undefined;
  const code = line.trimEnd();
  for (const definition of DEFINITIONS) {
    const name = definition.exec(code)?.[1];
    if (name) return NO_NAME.test(name) ? undefined : name;
  }
  return undefined;
}
