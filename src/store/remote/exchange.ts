import { setTimeout as sleep } from 'node:timers/promises';
import { memoize } from '../../common/collections.ts';
import { explainSystemError, getErrorCode, getMessage } from '../../common/errors.ts';
import { quoted } from '../../common/text.ts';
import type { BoardRef } from '../boards.ts';
import { type Checkout, statePath } from '../checkout.ts';
import { deleteFile, replaceFile, unlessUnreadable } from '../files/files.ts';
import { isNumber, readState } from '../files/state-files.ts';
import { GitError } from '../git/run.ts';
import { Remote } from './remote.ts';
import { knownSlots, parseSlots, planPush, refPrefix, rememberSlots, type SlotChanges, type Slots } from './slots.ts';
import { GitTimeout } from './unattended-git.ts';

/** One request's use of the remote. After one failure the request goes on locally. */
export interface Errand {
  checkout: Checkout;
  warnings: Set<string>;
  /** Nobody waits for it, so it can give a slow remote more time. */
  isBackground?: boolean;
}

const PATIENCE_MS = 2500;
const BACKGROUND_PATIENCE_MS = 20_000;
/** A remote that did not answer is left alone for this long, or every call would wait for it. */
const REST_MS = 30_000;
/** Losing a race is no reason to work locally, until it has gone on for this long. */
const LONGEST_RACE_MS = 45_000;
const MOST_UNEXPLAINED_REJECTIONS = 3;
/** Keeps a push's command line within the limit of Windows. */
const MOST_SLOTS_IN_A_PUSH = 40;

const progressOf = memoize((_errand: Errand): { remote?: Promise<Remote>; hasFailed?: boolean } => ({}));

const silencePath = (checkout: Checkout): string => statePath(checkout, 'remote', '_silent-at');

function openRemote({ checkout, isBackground }: Errand): Promise<Remote> {
  const chosen = Number(process.env.ENGINEERING_BOARD_REMOTE_TIMEOUT) * 1000;
  const patience = chosen > 0 ? Math.min(chosen, LONGEST_RACE_MS) : PATIENCE_MS;
  if (isBackground) return Remote.open(checkout, Math.max(patience, BACKGROUND_PATIENCE_MS));
  if (Math.abs(Date.now() - (readState<number>(silencePath(checkout), isNumber) ?? 0)) < REST_MS)
    throw new GitError('it gave no answer a moment ago');
  return Remote.open(checkout, patience);
}

async function swap(remote: Remote, ref: BoardRef, plan: Planner, mustList: boolean): Promise<Slots> {
  const prefix = refPrefix(ref);
  const list = async (): Promise<Slots> => {
    const listed = parseSlots(await remote.list(prefix), knownSlots(ref));
    rememberSlots(ref, listed);
    return listed;
  };
  const deadline = performance.now() + LONGEST_RACE_MS;
  let slots = mustList ? await list() : knownSlots(ref);
  for (let [losses, unexplained] = [0, 0]; performance.now() < deadline; ) {
    const wanted = plan(slots);
    if (wanted.size === 0) return slots;
    const changes = new Map([...wanted].slice(0, MOST_SLOTS_IN_A_PUSH));
    const began = performance.now();
    const { updates, after } = planPush(prefix, slots, changes, await remote.makeCommit());
    const rejection = await remote.push(updates);
    if (!rejection) {
      slots = after;
      // Another process may have learnt more about the other slots meanwhile.
      const others = Object.entries(knownSlots(ref)).filter(([key]) => !changes.has(key));
      rememberSlots(ref, Object.fromEntries([...others, ...Object.entries(after).filter(([key]) => changes.has(key))]));
      if (changes.size === wanted.size) return slots;
      continue;
    }
    // The first loss often means only that what we knew was old. After more, rivals must not all return at once.
    await sleep((performance.now() - began) * Math.min(losses++, 4) * Math.random());
    const before = slots;
    slots = await list();
    if ([...changes.keys()].some((key) => slots[key]?.version !== before[key]?.version)) unexplained = 0;
    else if (!rejection.looksLikeRace || ++unexplained > MOST_UNEXPLAINED_REJECTIONS)
      throw new GitError(rejection.reason);
  }
  throw new GitError('other clones kept pushing first');
}

/** Says what to change, given the slots. It is asked again whenever another clone was quicker. */
type Planner = (slots: Slots) => SlotChanges;

/**
 * Makes the planned changes on the remote and gives the slots after them, or warns and gives undefined. Unless
 * `mustList`, it first tries on what the clone knows, which saves a round trip. Never call it under the clone's lock.
 */
export async function exchange(
  errand: Errand,
  ref: BoardRef,
  plan: Planner,
  mustList = false,
): Promise<Slots | undefined> {
  const progress = progressOf(errand);
  if (progress.hasFailed) return undefined;
  try {
    progress.remote ??= openRemote(errand);
    const slots = await swap(await progress.remote, ref, plan, mustList);
    deleteFile(silencePath(errand.checkout));
    return slots;
  } catch (error) {
    // A system error is a sandbox that lets us start no program, or write nothing in git's folder.
    if (!(error instanceof GitError) && !getErrorCode(error)) throw error;
    progress.hasFailed = true;
    if (error instanceof GitTimeout)
      unlessUnreadable(() => replaceFile(silencePath(errand.checkout), String(Date.now())));
    const cause = error instanceof GitError ? getMessage(error) : explainSystemError(error);
    errand.warnings.add(
      `The git remote cannot be used: ${quoted(cause, 200)}. Work goes on locally, so another clone may take the same entry or id. What you take meanwhile is sent when it is back.`,
    );
    return undefined;
  }
}
