import { createHash } from 'node:crypto';
import { deserialize, serialize } from 'node:v8';

const DIGEST_BYTES = 20;

/** Serialises a value behind a checksum that also covers the name of its format. */
export function seal(format: string, value: unknown): Uint8Array {
  const payload = serialize(value);
  return Buffer.concat([digest(format, payload), payload]);
}

/** The sealed value. Its typed arrays can be views of `bytes`. */
export function unseal(format: string, bytes: Uint8Array): unknown {
  const payload = bytes.subarray(DIGEST_BYTES);
  if (!digest(format, payload).equals(bytes.subarray(0, DIGEST_BYTES))) {
    throw new Error(`The stored index is damaged or not in the format "${format}"; rebuild it.`);
  }
  return deserialize(payload);
}

function digest(format: string, payload: Uint8Array): Buffer {
  return createHash('sha1').update(format).update(payload).digest();
}
