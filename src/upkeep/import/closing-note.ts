import { normalizeLabel } from '../../common/text.ts';
import type { TaskState } from './task.ts';
import { readResolution } from './vocabulary.ts';

// The patterns read words that `normalizeLabel` has joined with hyphens.
const CLAUSE_END = /[:;,(\n]|[.!](?:\s|$)|\s[-–]+\s|—/;
const LEAD_IN =
  /^(?:(?:auto|closed?|closing|marked|marking|resolved|this|it|s|is|was|as|an?|the|just|exact|likely|probably|confirmed|looks|like|appears|seems|turned|out|to|be)-)+/;
const VERDICT =
  /^(?:(duplicate[sd]?|dup(?:e|es|s)?|super[sc]eded)|stale|obsolete|outdated|moot|spurious|false-(?:positive|alarm)s?)(?:-|$)/;
const TRACKER_ITEM = /(?:^|-)(?:issue|bead|ticket|task|wisp|molecule|mr)s?$/;
/** Nouns for the task itself, as in "Stale planning notes". Other phrases may be a fix: "Stale entries expire". */
const LEFTOVER =
  /-(?:(?:item|leftover|orphan|artifact|report|request|idea|plan|note|event)s?|entry|entries|work|cruft)$/;
const EXPLANATION = /(?:^|-)(?:because|since|that|which)(?:-.*|$)/;
const PREPOSITION = /(?:^|-)(?:of|by|from|after|for|in|on|with|per|due)(?:-|$)/;
/** An id is the only thing that tells "Replaced by bd-7" from "Replaced by a streaming parser". */
const POINTS_TO_OTHER =
  /^(?:duplicates?|dupe?|replaced by|merged into|folded into|consolidated into|same as)\s+(?:#\d+|\w+-(?:[\w.-]*\d[\w.]*|[\w.-]+\s*$))/i;
const CHANGE =
  /(?:^|-)(?:now|fix(?:e[sd])?|implemented|added|removed|resolved|corrected|handled|prevented|gone|no-more|no-longer(?!-(?:exist|relevant|needed|appl|valid|repro)))(?:-|$)/;
/** An auxiliary verb or a past tense, except those that describe the task itself, such as "closed" or "filed". */
const VERB =
  /(?:^|-)(?:is|are|was|were|gets?|has|have|can|will|do|does|never|rebuilt|rewritten|reset|caught|(?!(?:closed|orphaned|abandoned|ended|filed|created|opened|reported|imported|untouched|unused|needed|rejected)(?:-|$))[a-z]{2,}[a-df-z]ed)(?:-|$)/;

/**
 * "Stale notes from May" dismisses the task, and "Stale cache is now invalidated" reports a fix. The first only names
 * the task; the second says what was done to the thing that it names.
 */
function readClause(clause: string, note: string, isFirst: boolean): TaskState['resolution'] {
  if (POINTS_TO_OTHER.test(clause.trim())) return 'duplicate';
  const words = normalizeLabel(clause).replace(LEAD_IN, '');
  const plain = readResolution(words);
  const [verdict, duplicate] = VERDICT.exec(words) ?? [];
  if (plain || !verdict) return plain;
  const rest = words.slice(verdict.length).replace(EXPLANATION, '');
  const [name = ''] = rest.split(PREPOSITION);
  const isTask = words === verdict || (TRACKER_ITEM.test(name) && !VERB.test(name) && !CHANGE.test(rest));
  const isName = !name.includes('-') || LEFTOVER.test(name);
  const isBareName = isFirst && isName && !VERB.test(rest) && !CHANGE.test(note);
  if (!isTask && !isBareName) return undefined;
  return duplicate ? 'duplicate' : 'not_planned';
}

/** Why a task was closed without a fix, if its closing note says so before it reports any work. */
export function readClosingNote(note = ''): TaskState['resolution'] {
  const whole = normalizeLabel(note);
  for (const [index, clause] of note.trim().split(CLAUSE_END).entries()) {
    const resolution = readClause(clause, whole, index === 0);
    const words = normalizeLabel(clause);
    if (resolution || CHANGE.test(words) || VERB.test(words)) return resolution;
  }
  return undefined;
}
