import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import * as z from 'zod';
import { getMessage } from '../src/common/errors.ts';

export function readJson<Value>(file: string, schema: z.ZodType<Value>): Value {
  try {
    return schema.parse(JSON.parse(new TextDecoder().decode(readFileSync(file))));
  } catch (error) {
    throw new Error(
      `${file} cannot be used: ${error instanceof z.ZodError ? z.prettifyError(error) : getMessage(error)}`,
    );
  }
}

/** With the flag `wx`, a file that exists is never replaced. */
export function writeJson(file: string, value: unknown, flag: 'w' | 'wx' = 'w'): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, `${JSON.stringify(value, null, 2)}\n`, { flag });
}
