import { fingerprint } from '../common/digest.ts';
import { normalizePath } from '../common/paths.ts';
import { COLOUR_CODE, oneLine, splitLines } from '../common/text.ts';

/** Something noticed and not yet reviewed. */
export interface Finding {
  id: string;
  type: string;
  title: string;
  /** The main path first. */
  files: string[];
  evidence: string;
  patterns: string[];
  priority?: string;
  /** A timestamp or a date. Empty when an old inbox gave none. */
  capturedAt: string;
  session?: string;
}

/** Only one from a past session brings its own time. */
export type NewFinding = Omit<Finding, 'id' | 'capturedAt'> & { capturedAt?: string };

export interface InboxContent {
  findings: Finding[];
  /** Why part of the file could not be read. Such a file is never archived. */
  problem?: string;
}

export const INBOX_HEAD = '# Inbox\n\nFindings that wait for review. Promotion turns them into entries.\n';

const HEADING = /^##\s+(\d{4}-\S+)\s+[—–-]+\s+(?!\s)([^:]*):(.*)$/s;
const STARTS_A_BLOCK = /^##\s/;

const withoutColours = (line: string): string => line.replace(COLOUR_CODE, '');

/** Evidence is quoted line by line, so nothing in it can be read as another finding. */
export function findingBlock(finding: Finding): string {
  const [affects, ...files] = finding.files;
  const fields = [
    ['kind', finding.type],
    ['affects', affects],
    ...files.map((file) => ['file', file]),
    ...finding.patterns.map((pattern) => ['pattern', pattern]),
    ['priority', finding.priority],
    ['session', finding.session],
    ['id', finding.id],
  ];
  const parts = [
    `## ${finding.capturedAt} — ${finding.type}: ${oneLine(finding.title)}`,
    fields.flatMap(([key, value]) => (value ? `- ${key}: ${oneLine(value)}` : [])).join('\n'),
    finding.evidence &&
      splitLines(finding.evidence)
        .map((line) => (line ? `> ${line}` : '>'))
        .join('\n'),
  ];
  return `\n${parts.filter(Boolean).join('\n\n')}\n`;
}

/** Reads Markdown blocks, and the JSON that the Python product's hook wrote. `file` is relative to the board. */
export function parseInbox(text: string, file: string): InboxContent {
  const blocks: string[][] = [[]];
  for (const line of splitLines(text.replace(/^\uFEFF/, '').replace(/^(?!>).+/gm, withoutColours))) {
    if (STARTS_A_BLOCK.test(line)) blocks.push([]);
    blocks.at(-1)?.push(line);
  }
  const content: InboxContent = { findings: [] };
  for (const lines of blocks) {
    const finding = readBlock(lines, file);
    if (finding) content.findings.push(finding);
    else if (!readJsonObjects(lines.join('\n'), file, content) && STARTS_A_BLOCK.test(lines[0] ?? '')) {
      content.problem = `the heading ${JSON.stringify(lines[0])} is not "## <time> — <kind>: <title>"`;
    }
  }
  return content;
}

function readBlock([heading = '', ...lines]: string[], file: string): Finding | undefined {
  const [, capturedAt, kind = '', rawTitle = ''] = HEADING.exec(heading) ?? [];
  if (!capturedAt) return undefined;
  const fields: [string, string][] = [];
  const quoted: string[] = [];
  for (const line of lines) {
    const [, key, value = ''] = /^[-*]\s(kind|affects|file|pattern|priority|session|id):\s(.*)$/.exec(line) ?? [];
    if (key) fields.push([key, value.trim()]);
    // A line that someone typed without the quote mark is evidence too.
    else if (line.trim()) quoted.push(line.replace(/^> ?/, ''));
  }
  const all = (name: string): string[] => fields.filter(([key]) => key === name).map(([, value]) => value);
  const type = (all('kind')[0] ?? kind).toLowerCase();
  const title = rawTitle.trim();
  const evidence = quoted.join('\n').trimEnd();
  const identity = { type, title, affects: all('affects')[0] ?? null, evidence_quote: evidence.trim() };
  return {
    id: all('id')[0] ?? `mcp:${file}:${fingerprint({ ...identity, discovered: capturedAt.slice(0, 10) })}`,
    type,
    title: oneLine(title),
    files: [...all('affects'), ...all('file')].map(normalizePath),
    evidence,
    patterns: all('pattern'),
    priority: all('priority')[0]?.toUpperCase(),
    capturedAt,
    session: all('session')[0],
  };
}

/** Adds the findings of each JSON object that starts a line, bare, fenced or pretty-printed. False if there is none. */
function readJsonObjects(text: string, file: string, content: InboxContent): boolean {
  const starts = [...text.matchAll(/^(?:<!--.*?--> *)?(?=\{)/gm)].map((match) => match.index + match[0].length);
  starts.forEach((start, index) => {
    const chunk = text.slice(start, starts[index + 1]);
    try {
      const { findings = [] } = JSON.parse(chunk.slice(0, chunk.lastIndexOf('}') + 1));
      if (!Array.isArray(findings)) throw new TypeError('findings is not a list');
      for (const finding of findings) content.findings.push(fromJson(finding, file));
    } catch {
      content.problem = 'it holds JSON that cannot be read';
    }
  });
  return starts.length > 0;
}

function fromJson(finding: Record<string, unknown>, file: string): Finding {
  const text = (value: unknown): string => (typeof value === 'string' ? value : '');
  const texts = (value: unknown): string[] => [value].flat().map(text).filter(Boolean);
  return {
    id: text(finding.scratch_id) || `scratch:${file}:${fingerprint(finding)}`,
    type: text(finding.type).toLowerCase(),
    title: oneLine(text(finding.title)),
    files: texts(finding.affects).map(normalizePath),
    evidence: text(finding.evidence_quote),
    patterns: texts(finding.pattern ?? finding.patterns),
    capturedAt: text(finding.discovered),
  };
}
