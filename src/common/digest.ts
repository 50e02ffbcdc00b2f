import { createHash } from 'node:crypto';
import { compareText } from './text.ts';

export function sha256(data: string | Uint8Array, digits = 64): string {
  return createHash('sha256').update(data).digest('hex').slice(0, digits);
}

/** JSON with sorted keys and no spaces, so that equal values give equal bytes. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value, (_key, item: unknown) =>
    item && typeof item === 'object' && !Array.isArray(item)
      ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => compareText(a, b)))
      : item,
  );
}

export function fingerprint(value: unknown, digits = 16): string {
  return sha256(canonicalJson(value), digits);
}

/** Tells one version of a record's text from another. */
export function digestText(text: string): string {
  return sha256(text, 16);
}
