import * as z from 'zod';
import { listRequired, mergeFields, type Operation } from './operation.ts';

/** Schema keywords left out of the tool list: hosts ignore them, and they cost context in every session. */
const UNADVERTISED = [
  '$schema',
  'additionalProperties',
  'minLength',
  'maxLength',
  'minItems',
  'maxItems',
  'pattern',
  'allOf',
];

/** Claude Code hides a tool's schema until the model searches for it. These two must always be visible. */
const ALWAYS_LOADED = ['board_context', 'board_capture_finding'];

export interface ToolDescription {
  name: string;
  description: string;
  inputSchema: { type: 'object'; properties: Record<string, Record<string, unknown>>; required?: string[] };
  annotations: Record<string, boolean>;
  _meta?: Record<string, boolean>;
}

/** The required arguments of each action, as text, because the merged schema has to mark them optional. */
export function describeNeeds({ variants }: Operation): string[] {
  return Object.entries(variants)
    .filter(([, variant]) => listRequired(variant).length > 0)
    .map(([name, variant]) => `${name}: ${listRequired(variant).join(', ')}`);
}

export function describeOperation(operation: Operation): ToolDescription {
  const { name, effect, idempotent, selector } = operation;
  const { $schema, ...inputSchema } = z.toJSONSchema(z.object(mergeFields(operation)), {
    io: 'input',
    override: ({ jsonSchema }) => {
      for (const key of UNADVERTISED) delete jsonSchema[key];
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
    },
  });
  const needs = selector?.name === 'action' ? ` Required per action. ${describeNeeds(operation).join('. ')}.` : '';
  return {
    name,
    description: operation.description + needs,
    inputSchema: inputSchema as ToolDescription['inputSchema'],
    _meta: ALWAYS_LOADED.includes(name) ? { 'anthropic/alwaysLoad': true } : undefined,
    annotations: {
      readOnlyHint: effect === 'reads',
      destructiveHint: effect === 'changes',
      idempotentHint: idempotent,
      openWorldHint: false,
    },
  };
}
