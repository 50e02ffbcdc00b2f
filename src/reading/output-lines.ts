/* The shapes of the lines in a command's output, as test runners, compilers and shells have them in common. */

/** Each captures the name of a failing test. */
const FAILED_TEST = [
  /^--- FAIL: (\S+)/,
  /^(?:FAILED|ERROR) (\S+::\S+)/,
  /^(?:FAIL|ERROR): (\w+ \([\w.]+\))/,
  /^(?:test )?(\S+(?: > .+?)?) (?:\.\.\. )?FAILED(?: +\[.*)?$/,
  /^FAIL +(\S+ > .+)/,
  /^(?:\(fail\)|not ok \d+(?: -)?) (?!.*# (?:TODO|SKIP))(.+)/,
  /^[✕✘✖] +(?:\d+ )?(.+ \([\d.]+ ?m?s\))$/,
  /^(?:[✕●]|\d+\)) (.+ › .+)/,
  /^[✕×] (.+ \(?\d+ ?ms\)?)$/,
  /^Failed (\S.*) \[[<\d][^\]]*s\]$/,
  /^rspec \S+ # (.+)/,
  /^\[ERROR\] (\S+) .*<<< (?:FAILURE|ERROR)!/,
];
/** These name a test only when a count of failures says that the list is one of tests. */
const LISTED_TEST = /^(?:\d+\)|●) (?!Console)(.+)/;
const THROWN =
  /^(?:E +|Uncaught |Caused by: |Unhandled exception\. |Exception in thread "[^"]*" )?(?:[\w.:$]*\w(?:Error|Exception)|AssertionFailed\w*)(?: \[\w+\])?(?:: ?\S|$)|^(?:panic|fatal error): |panicked at |Segmentation fault|^WARNING: DATA RACE/;
const ASSERTION =
  /^E {2,}\S|^(?:Expected|Received|Actual|expected|got|left|right)\b[^:]{0,12}: (?!.*,$)|^(?:assertion\b|Assert\.|Failure\/Error: |expect\()/;
const STATED_ERROR = /^(?:error|fatal|ERROR|FATAL|Error|错误|异常|エラー) ?[:：] *\S/;
/** Go prints what a test logs and why it failed in the same form. */
const TEST_LOG = /^[\w-]+\.go:\d+: \S/;
const COMPLAINT = /\b(?:expect|want|got\b|should|fail|error|mismatch|missing|not\b|cannot)/i;
const DIAGNOSTIC =
  /^(?:vet: |e: |\[ERROR\] )?\S+\.\w+(?::\d+:\d+:? (?!warning|note)\S|\(\d+,\d+\): error|:\d+: error|:\[\d+,\d+\])|^error(?:\[E\d+\]| TS\d+| CS\d+):|^\d+:\d+ +error |^(?:Syntax|Indentation)Error\b|^\S+ format ━/;
const VERDICT =
  /^(?:FAIL(?:ED|URE)?\b|BUILD FAIL|Failed!|Traceback \(|npm (?:ERR!|error)|ERR_\w+|ELIFECYCLE|ERROR task failed|make(?:\[\d+\])?: \*\*\*|test result: FAILED|Found [1-9]\d* errors?|✖ \d+ problems? \([1-9]|[#ℹ] fail [1-9]|[1-9]\d* issues:|error: could not compile)|^(?:=+ |Test\w*(?: \w+)?:? +|\d+ \w+, ){0,3}[1-9]\d* (?:fail(?:ed|ing|ures?)?)(?:$|[,.]| [|(]| in \d)/;
const PASS_VERDICT =
  /^(?:ok\s|PASS\b|OK\b|BUILD SUCCESS|Passed!|test result: ok|[#ℹ] fail 0|0 fail)|\b\d+ pass(?:ed|ing)\b|\b0 failures/;
const BOILERPLATE =
  /\bexit(?:ed with)? (?:status|code)|(?:command|task|script|tests?|build|run) failed\b[\s.,]*(?:$|with|to rerun)|could not compile|aborting due to/i;
const SLIP =
  /command not found|: not found$|is not recognized as|no such file or directory|no matches found|permission denied|operation not permitted|(?:unknown|unrecognized|unexpected|invalid|illegal) (?:flag|option|argument|command|shorthand)|flag provided but not defined|^usage(?: of |: +\S)|missing script|cannot find path|parameter cannot be found|^\(eval\):|^(?:\S*\/)?(?:ba|z)?sh: |^jq: error|doesn't want to proceed|^<tool_use_error>/i;
const FRAME = /^(?:at |File "|❯ |# |\S+\.\w+:\d+(?::\d+)?(?: \+0x|:?$|: in ))/;
const FOREIGN =
  /node_modules|site-packages|node:|<\w+>"|\/(?:lib\/python|pkg\/mod|gems|rustc)|\/src\/(?:runtime|testing|net|os|sync|reflect)\/[\w/]+\.go|^at (?:java|jdk|org\.junit|System|Xunit|NUnit)\./;

export type LineKind =
  | 'test'
  | 'listed'
  | 'thrown'
  | 'assertion'
  | 'error'
  | 'complaint'
  | 'log'
  | 'diagnostic'
  | 'verdict'
  | 'pass'
  | 'frame'
  | 'other';

export interface OutputLine {
  kind: LineKind;
  text: string;
}

function findKind(line: string): LineKind {
  if (DIAGNOSTIC.test(line)) return 'diagnostic';
  if (VERDICT.test(line)) return 'verdict';
  if (THROWN.test(line)) return 'thrown';
  if (FRAME.test(line) && /[:(]\d|line \d/.test(line)) return FOREIGN.test(line) ? 'other' : 'frame';
  if (TEST_LOG.test(line)) return COMPLAINT.test(line.slice(line.indexOf(' '))) ? 'complaint' : 'log';
  if (ASSERTION.test(line)) return 'assertion';
  if (STATED_ERROR.test(line)) return BOILERPLATE.test(line) ? 'verdict' : 'error';
  return PASS_VERDICT.test(line) ? 'pass' : 'other';
}

export function classifyOutputLine(line: string): OutputLine {
  for (const shape of FAILED_TEST) {
    const name = shape.exec(line)?.[1];
    if (name && name !== 'BUILD') return { kind: 'test', text: name };
  }
  const listed = LISTED_TEST.exec(line)?.[1];
  return listed ? { kind: 'listed', text: listed } : { kind: findKind(line), text: line };
}

/** The agent's own mistake at the shell, which says nothing about the project. */
export function isShellSlip(line: string): boolean {
  return SLIP.test(line);
}
