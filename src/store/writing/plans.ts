import { dirname, join } from 'node:path';
import { DAY_MS } from '../../common/dates.ts';
import { fingerprint } from '../../common/digest.ts';
import { BoardError } from '../../common/errors.ts';
import type { BoardRef } from '../boards.ts';
import { type Checkout, statePath, writableStatePath } from '../checkout.ts';
import { namesIn, removeOlderThan, replaceFile } from '../files/files.ts';
import { isText, objectWith, readState } from '../files/state-files.ts';
import type { Draft } from './draft.ts';

/** What a planner made of a request. Its file changes are in the draft that it was given. */
export interface Plan<Result> {
  /** What must not change between preview and apply, besides the edited records. It leaves out the time and new ids. */
  basis: unknown;
  /** Joins the saved request, so that the apply keeps to what the preview showed. */
  pinned?: object;
  preview: Result;
  applied: Result;
}

/** There is nothing to apply: it is done already, or may not be done. */
export interface Settled<Result> {
  settled: Result;
  isDone: boolean;
}

export type Planned<Result> = Plan<Result> | Settled<Result>;

/** Runs at the preview and again, under the lock, at the apply. */
export type Planner<Request, Result> = (draft: Draft, request: Request) => Promise<Planned<Result>>;

/** A previewed request. Applying it plans afresh and compares, so no stored text is ever written blindly. */
interface SavedPlan<Request> {
  kind: string;
  root: string;
  project: string;
  request: Request;
  basis: string;
}

const SAVED_PLAN = objectWith({ kind: isText, root: isText, project: isText, request: objectWith({}), basis: isText });

const KEPT_MS = 30 * DAY_MS;
let hasPruned = false;

function digestBasis(draft: Draft, plan: Plan<unknown>): string {
  return fingerprint([plan.basis, [...draft.edited]]);
}

/** Gives the plan's id, which is the same for the same request on the same records. */
export function savePlan<Request>(kind: string, request: Request, draft: Draft, plan: Plan<unknown>): string {
  const { checkout, project } = draft.board.ref;
  const saved: SavedPlan<Request> = { kind, root: checkout.root, project, request, basis: digestBasis(draft, plan) };
  const id = fingerprint(saved, 32);
  const path = writableStatePath(checkout, 'plans', id);
  if (!hasPruned) removeOlderThan(dirname(path), KEPT_MS);
  hasPruned = true;
  replaceFile(path, JSON.stringify(saved));
  return id;
}

export function loadPlan<Request>(checkout: Checkout, kind: string, id: string): SavedPlan<Request> {
  if (!/^[0-9a-f]{32}$/.test(id))
    throw new BoardError('plan_stale: apply takes the plan_id of a preview. Preview without apply to get one.');
  const saved = readState<SavedPlan<Request>>(statePath(checkout, 'plans', id), SAVED_PLAN);
  if (!saved)
    throw new BoardError('plan_stale: no such plan is known in this repository. It may have expired. Preview again.');
  if (saved.kind !== kind) throw new BoardError(`That plan was made by ${saved.kind}. Apply it there.`);
  if (saved.root !== checkout.root) throw new BoardError(`That plan is for ${saved.root}. Pass that as root.`);
  return saved;
}

/** The files of the plans that were previewed for a board. */
export function listPlans({ checkout, project }: BoardRef): string[] {
  const folder = statePath(checkout, 'plans');
  const paths = namesIn(folder).map((name) => join(folder, name));
  return paths.filter((path) => readState<SavedPlan<unknown>>(path, SAVED_PLAN)?.project === project);
}

/** Fills the draft from a saved plan, unless something that the plan read or changes has changed. */
export async function replan<Request, Result>(
  draft: Draft,
  saved: SavedPlan<Request>,
  planner: Planner<Request, Result>,
): Promise<Planned<Result>> {
  const plan = await planner(draft, saved.request).catch((error: unknown) => {
    throw error instanceof BoardError ? new BoardError(`plan_stale: ${error.message}`) : error;
  });
  if ('settled' in plan ? plan.isDone : digestBasis(draft, plan) === saved.basis) return plan;
  throw new BoardError('plan_stale: it was applied already, or what it read has changed. Preview again.');
}
