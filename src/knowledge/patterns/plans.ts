import { unique } from '../../common/collections.ts';
import { timestamp, today } from '../../common/dates.ts';
import { BoardError } from '../../common/errors.ts';
import { normalizeLabel, oneLine } from '../../common/text.ts';
import { type Fields, newRecord, setFields } from '../../records/frontmatter/write.ts';
import { normalizeId } from '../../records/ids.ts';
import { bullets, paragraph, section } from '../../records/markdown/compose.ts';
import { appendToSection } from '../../records/markdown/edit-body.ts';
import { AN_ENTRY, type Entry, type Pattern } from '../../records/record.ts';
import type { Board } from '../../store/board.ts';
import type { Draft } from '../../store/writing/draft.ts';
import type { Planned } from '../../store/writing/plans.ts';
import {
  identityOfLabel,
  isRegistered,
  patternIdsWith,
  patternsByLabel,
  requireActivePattern,
  resolveIdentities,
} from './identity.ts';

interface NewPattern {
  label: string;
  aliases?: string[];
  definition?: string;
  inclusion_evidence?: string;
  exclusions?: string;
}

interface PatternChange {
  operation: object;
  changed?: string[];
  disposition?: 'already_applied';
}

const historyLine = (note: string): string => bullets([`${timestamp()}: ${oneLine(note)}`]);

function editWithHistory(draft: Draft, record: Entry | Pattern, fields: Fields, note: string): void {
  const title = record.type === 'pattern' ? 'History' : 'Pattern history';
  draft.edit(record, (text) => appendToSection(setFields(text, fields), title, historyLine(note)));
}

function toPlan(draft: Draft, operation: object, basis: unknown): Planned<PatternChange> {
  if (draft.records.size === 0) return { settled: { operation, disposition: 'already_applied' }, isDone: true };
  return { basis, preview: { operation }, applied: { operation, changed: [...draft.records.keys()] } };
}

function requireFreeLabel(board: Board, typed: string, owner?: string): string {
  const label = normalizeLabel(typed);
  if (!label) throw new BoardError(`The label ${JSON.stringify(typed)} has no letter or digit.`);
  const owners = patternsByLabel(board).get(label) ?? [];
  const taken = owners.find(({ id }) => id !== owner);
  if (taken) throw new BoardError(`The label "${label}" already belongs to ${taken.id}.`);
  return label;
}

export async function addPattern(draft: Draft, pattern: NewPattern): Promise<NewPattern & { id: string }> {
  const label = requireFreeLabel(draft.board, pattern.label);
  const aliases = unique((pattern.aliases ?? []).map((alias) => requireFreeLabel(draft.board, alias))).filter(
    (alias) => alias !== label,
  );
  const id = await draft.newId('pattern');
  const text = newRecord({ id, type: 'pattern', status: 'active', label, aliases, created: today() }, [
    section('Definition', paragraph(pattern.definition ?? '')),
    section('Inclusion evidence', paragraph(pattern.inclusion_evidence ?? '')),
    section('Exclusions', paragraph(pattern.exclusions ?? '')),
    section('History', historyLine('Created.')),
  ]);
  draft.create('pattern', id, label, text);
  return { id, ...pattern, label, aliases };
}

export async function planPattern(draft: Draft, request: NewPattern): Promise<Planned<PatternChange>> {
  return toPlan(draft, { ...(await addPattern(draft, request)) }, null);
}

export async function planAlias(
  draft: Draft,
  request: { pattern_id: string; alias: string },
): Promise<Planned<PatternChange>> {
  const pattern = requireActivePattern(draft.board, request.pattern_id);
  const alias = requireFreeLabel(draft.board, request.alias, pattern.id);
  if (!patternsByLabel(draft.board).has(alias)) {
    editWithHistory(draft, pattern, { aliases: [...pattern.aliases, alias] }, `Added alias \`${alias}\`.`);
  }
  return toPlan(draft, { pattern_id: pattern.id, alias }, null);
}

export async function planAssignment(
  draft: Draft,
  request: { entry_id: string; pattern_id: string; reason?: string },
): Promise<Planned<PatternChange>> {
  const { board } = draft;
  const entry = board.require(request.entry_id, AN_ENTRY);
  const { id } = requireActivePattern(board, request.pattern_id);
  if (!entry.pattern_ids.includes(id)) {
    const note = `Assigned \`${id}\`${request.reason ? ` — ${request.reason}` : ''}`;
    editWithHistory(draft, entry, { pattern_ids: patternIdsWith(board, entry, id) }, note);
  }
  return toPlan(draft, { entry_id: entry.id, pattern_id: id, reason: request.reason }, id);
}

export async function planCorrection(
  draft: Draft,
  request: { entry_id: string; replace: string; with?: string; pattern_id?: string; reason: string },
): Promise<Planned<PatternChange>> {
  const { board } = draft;
  const entry = board.require(request.entry_id, AN_ENTRY);
  const targets = unique([request.with, request.pattern_id].flatMap((typed) => (typed ? [normalizeId(typed)] : [])));
  if (!targets[0] || targets.length > 1)
    throw new BoardError('Pass "with": the one pattern id that the entry should have.');
  const { id } = requireActivePattern(board, targets[0]);
  const oldId = normalizeId(request.replace);
  const old =
    resolveIdentities(board, { pattern: [], pattern_ids: [oldId] })[0] ?? identityOfLabel(board, request.replace);
  const isOld = (pattern: string[], pattern_ids: string[]): boolean =>
    resolveIdentities(board, { pattern, pattern_ids })[0] === old;
  const labels = entry.pattern.filter((label) => !isOld([label], []));
  const ids = entry.pattern_ids.filter((other) => other !== oldId && !isOld([], [other]));
  if (labels.length === entry.pattern.length && ids.length === entry.pattern_ids.length) {
    throw new BoardError(`${entry.id} does not have the pattern ${JSON.stringify(request.replace)}.`);
  }
  const kept =
    entry.pattern_ids.length > 0
      ? ids
      : resolveIdentities(board, { pattern: labels, pattern_ids: [] }).filter(isRegistered);
  const fields = {
    ...(labels.length < entry.pattern.length && { pattern: labels }),
    pattern_ids: unique([...kept, id]),
  };
  editWithHistory(draft, entry, fields, `Replaced \`${oldId}\` with \`${id}\` — ${request.reason}`);
  return toPlan(draft, { entry_id: entry.id, replace: oldId, with: id, reason: request.reason }, id);
}
