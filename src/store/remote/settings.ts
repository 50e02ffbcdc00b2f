import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { BoardError, getMessage, orUnusable } from '../../common/errors.ts';
import { quoted } from '../../common/text.ts';
import { type BoardRef, boardFilePath, isInWorkTree, readBoardFile, repoPath } from '../boards.ts';
import { isPrivate } from '../private-place.ts';
import type { FileChange } from '../writing/transaction.ts';

/* A stranger may have written this file, so it holds one switch, and nothing that could reach a command line. */
export const SETTINGS_FILE = 'settings.json';
const MOST_BYTES = 65_536;

function readSettings(ref: BoardRef): Record<string, unknown> {
  const text = readBoardFile(ref, SETTINGS_FILE, MOST_BYTES)?.trim() || '{}';
  const unusable = (cause: string): BoardError =>
    new BoardError(`${repoPath(ref, SETTINGS_FILE)} cannot be used: ${cause}.`);
  let settings: Record<string, unknown>;
  try {
    settings = JSON.parse(text);
  } catch (error) {
    throw unusable(`it is not JSON (${quoted(getMessage(error), 120)})`);
  }
  if (!text.startsWith('{')) throw unusable('it must be an object, such as {"share_claims": true}');
  if (typeof (settings.share_claims ?? false) !== 'boolean') throw unusable('share_claims must be true or false');
  return settings;
}

/** Whether claims and ids go through the git remote. Settings that cannot be used leave it off. */
export function sharesClaims(ref: BoardRef, warnings?: Set<string>): boolean {
  if (!existsSync(join(ref.dir, SETTINGS_FILE)) || (!isInWorkTree(ref) && isPrivate(ref.checkout))) return false;
  const settings = orUnusable(
    () => readSettings(ref),
    (cause) => warnings?.add(`${cause} Claims and ids are not shared with other clones until it is mended.`),
  );
  return settings?.share_claims === true;
}

/** The file change that turns sharing on or off, and keeps any other setting. */
export function sharingChange(ref: BoardRef, isOn: boolean): FileChange {
  const text = JSON.stringify({ ...readSettings(ref), share_claims: isOn || undefined }, null, 2);
  return { path: boardFilePath(ref, SETTINGS_FILE), text: text === '{}' ? null : `${text}\n` };
}
