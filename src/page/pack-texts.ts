import { deflateSync } from 'node:zlib';
import type { Shelf, Texts } from './model.ts';

export function packTexts(texts: Texts): Shelf['texts'] {
  return deflateSync(JSON.stringify([...texts]), { level: 3 }).toString('base64');
}
