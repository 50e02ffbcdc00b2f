import { indexBy, unique } from '../../common/collections.ts';
import { BoardError } from '../../common/errors.ts';
import { joinSome, normalizeLabel } from '../../common/text.ts';
import { getLabel, type Identity, identityOfLabel, resolveIdentities } from '../../knowledge/patterns/identity.ts';
import { isBreakage } from '../../records/kinds.ts';
import type { Hypothesis } from '../../records/record.ts';
import type { Board } from '../../store/board.ts';
import type { BranchHistory } from '../sharing/fix-standing.ts';
import type { Agenda } from './agenda.ts';
import { groupAlikeCauses, LEAST_MEMBERS } from './alike-causes.ts';
import { findStatedCause, listStatedCauses, type StatedCause } from './stated-causes.ts';

/** Bugs that may share a cause. It is plain data, so that an apply can take the preview's groups as they were. */
export interface CauseGroup {
  id: string;
  label: string;
  why: string;
  /** The keys of its members, and of those that a decision took out. */
  members: string[];
  leftOut: string[];
}

const GROUP_PREFIX = 'cause-';
const WORDS_IN_LABEL = 4;

/** Once a bug is dropped from a group, no group is suggested with it again. */
export const nameDroppedMember = (key: string): string => `member ${key}`;

export function listHypothesesOf(board: Board, identity: Identity | undefined): Hypothesis[] {
  return board.hypotheses.filter((hypothesis) => identity && resolveIdentities(board, hypothesis).includes(identity));
}

export function listIdentities(board: Board, { entry }: StatedCause): Identity[] {
  return entry ? resolveIdentities(board, entry) : [];
}

function toGroup(members: readonly StatedCause[], label: string, why: string): CauseGroup {
  const keys = members.map(({ key }) => key);
  return { id: GROUP_PREFIX + keys[0]?.replace(/^fix-/, '').slice(0, 14), label, why, members: keys, leftOut: [] };
}

/** The pattern that most of the members have already, if two or more do. */
function findUsualLabel(board: Board, members: readonly StatedCause[]): string | undefined {
  const holders = [...indexBy(members, (member) => listIdentities(board, member))];
  const [usual] = holders.filter(([, { length }]) => length > 1).sort((a, b) => b[1].length - a[1].length);
  return usual && getLabel(board, usual[0]);
}

function suggestGroups(agenda: Agenda, history: BranchHistory): CauseGroup[] {
  const board = agenda.draft.boardWithChanges;
  const causes = listStatedCauses(agenda.draft, history).filter(
    ({ key }) => !agenda.wasDropped(nameDroppedMember(key)),
  );
  const groups = groupAlikeCauses(causes, history.index).flatMap(({ members, words }) => {
    const label =
      findUsualLabel(board, members) ?? normalizeLabel(words.slice(0, WORDS_IN_LABEL).join(' ')).slice(0, 120);
    const identity = identityOfLabel(board, label) ?? '';
    const isExplained = board.hypotheses.some(({ derived_from }) =>
      members.every(({ entry }) => entry && derived_from.includes(entry.id)),
    );
    const hasNewcomer = members.some((member) => !listIdentities(board, member).includes(identity));
    if (isExplained || (!hasNewcomer && listHypothesesOf(board, identity).length > 0)) return [];
    return toGroup(members, label, `All ${members.length} stated causes say: ${joinSome(words, 8)}.`);
  });
  for (const [identity, members] of indexBy(causes, (stated) => listIdentities(board, stated))) {
    const isGrouped = members.some(({ key }) => groups.some((group) => group.members.includes(key)));
    if (members.length < LEAST_MEMBERS || isGrouped || listHypothesesOf(board, identity).length > 0) continue;
    const why = `${members.length} entries with this pattern state a cause, and it has no hypothesis.`;
    groups.push(toGroup(members, getLabel(board, identity), why));
  }
  return groups;
}

/** The suggested groups, with the members that decisions give. Such a decision may also make a group of its own. */
export function findCauseGroups(agenda: Agenda, history: BranchHistory): CauseGroup[] {
  const groups = new Map(suggestGroups(agenda, history).map((group) => [group.id, group]));
  for (const { scratch_id: id, members: names, label } of agenda.decisions.given) {
    if (!names || !id.startsWith(GROUP_PREFIX)) continue;
    const members = unique(
      names.map((name) => {
        const found = findStatedCause(agenda.draft, history, name);
        if (found?.entry && !isBreakage(found.entry))
          throw new BoardError(`${found.entry.id} is a ${found.entry.type}. Only bugs and observations share a cause.`);
        if (found) return found.key;
        throw new BoardError(
          `The member ${JSON.stringify(name)} is no entry, commit of this branch, or fix that this plan shares.`,
        );
      }),
    );
    if (members.length < 2) throw new BoardError(`${id} needs two or more members.`);
    const suggested = groups.get(id);
    const named = suggested?.label ?? label;
    if (!named) throw new BoardError(`${id} is a new group, so its decision needs a label.`);
    for (const other of groups.values())
      if (!agenda.decisions.has(other.id) && other.members.some((key) => members.includes(key)))
        groups.delete(other.id);
    const leftOut = suggested?.members.filter((key) => !members.includes(key)) ?? [];
    groups.set(id, { id, label: named, why: 'A decision names its members.', members, leftOut });
  }
  return [...groups.values()];
}
