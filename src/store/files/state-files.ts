import { readFileSync } from 'node:fs';

/** Tells whether parsed JSON has the form that we wrote. Hooks read state files, and cannot afford to load zod. */
export type Shape = (value: unknown) => boolean;

export const isText: Shape = (value) => typeof value === 'string';
export const isNumber: Shape = (value) => typeof value === 'number';
const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export function optional(shape: Shape): Shape {
  return (value) => value === undefined || value === null || shape(value);
}

export function arrayOf(item: Shape): Shape {
  return (value) => Array.isArray(value) && value.every(item);
}

export function mapOf(item: Shape): Shape {
  return (value) => isObject(value) && Object.values(value).every(item);
}

export function objectWith(fields: Record<string, Shape>): Shape {
  const shapes = Object.entries(fields);
  return (value) => isObject(value) && shapes.every(([name, shape]) => shape(value[name]));
}

/** One of our own state files. One that is missing, damaged or of another shape gives undefined. */
export function readState<State>(path: string, shape: Shape): State | undefined {
  try {
    const state: unknown = JSON.parse(readFileSync(path, 'utf8'));
    return shape(state) ? (state as State) : undefined;
  } catch {
    return undefined;
  }
}
