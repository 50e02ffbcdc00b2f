import { randomUUID } from 'node:crypto';

/** Text ends the turn. `namespace` and `code` (a script for the `exec` tool) exist on Codex only. */
export type Reply = string | { tool: string; input: object; namespace?: string } | { code: string };

export interface ModelRequest {
  body: Record<string, unknown>;
  /** Every string in the body, unescaped. Hosts put hook context in several places, so search this. */
  text: string;
  /** Tells a subagent from the main session. */
  system: string;
  /** The text of this conversation's tool results, oldest first. */
  toolResults: string[];
}

export const GEMINI_MODEL = 'gemini-2.5-pro';

interface WireFormat {
  read(body): Pick<ModelRequest, 'system' | 'toolResults'>;
  /** One with a `type` is sent under that name. */
  events(reply: Reply, model: string): { type?: string; [field: string]: unknown }[];
}

const anthropicMessages: WireFormat = {
  read: (body) => ({
    system: textOf(body.system),
    toolResults: body.messages
      .flatMap((message) => message.content)
      .filter((block) => block.type === 'tool_result')
      .map((block) => textOf(block.content)),
  }),
  events(reply, model) {
    const { block, delta, stopReason } = anthropicContent(reply);
    const usage = { input_tokens: 10, output_tokens: 1 };
    const message = { id: newId('msg'), type: 'message', role: 'assistant', model, content: [], usage };
    return [
      { type: 'message_start', message },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: stopReason }, usage },
      { type: 'message_stop' },
    ];
  },
};

const openAiResponses: WireFormat = {
  read: (body) => ({
    system: [body.instructions, ...body.input.filter((item) => item.role === 'developer').map((item) => item.content)]
      .map(textOf)
      .join('\n'),
    toolResults: body.input.filter((item) => item.type?.endsWith('_call_output')).map((item) => textOf(item.output)),
  }),
  events: (reply) => [
    { type: 'response.output_item.done', item: openAiItem(reply) },
    { type: 'response.completed', response: { id: newId('resp') } },
  ],
};

const openAiChat: WireFormat = {
  read({ messages }) {
    const from = (role: string) => messages.filter((one) => one.role === role).map((one) => textOf(one.content));
    return { system: from('system').join('\n'), toolResults: from('tool') };
  },
  events(reply, model) {
    const call = typeof reply === 'string' ? undefined : asPlainCall(reply);
    const called = call && { name: call.tool, arguments: JSON.stringify(call.input) };
    const delta = called
      ? { role: 'assistant', tool_calls: [{ index: 0, id: newId('call'), type: 'function', function: called }] }
      : { role: 'assistant', content: reply };
    const choices = [{ index: 0, delta, finish_reason: call ? 'tool_calls' : 'stop' }];
    return [{ id: newId('chat'), object: 'chat.completion.chunk', created: 0, model, choices }];
  },
};

const geminiContents: WireFormat = {
  read: (body) => ({
    system: textOf(body.systemInstruction?.parts),
    toolResults: body.contents
      .flatMap((content) => content.parts)
      .flatMap((part) => (part.functionResponse ? Object.values(part.functionResponse.response).join('\n') : [])),
  }),
  events(reply) {
    const call = typeof reply === 'string' ? undefined : asPlainCall(reply);
    const part = call ? { functionCall: { name: call.tool, args: call.input } } : { text: reply };
    return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }];
  },
};

export const WIRE_FORMAT_BY_PATH: Record<string, WireFormat | undefined> = {
  '/v1/messages': anthropicMessages,
  '/v1/responses': openAiResponses,
  '/v1/chat/completions': openAiChat,
  [`/v1beta/models/${GEMINI_MODEL}:streamGenerateContent`]: geminiContents,
};

function asPlainCall(reply: Exclude<Reply, string>) {
  if ('code' in reply) throw new Error('Only Codex has a code mode; reply with { tool, input }.');
  return reply;
}

function anthropicContent(reply: Reply) {
  if (typeof reply === 'string') {
    return { block: { type: 'text', text: '' }, delta: { type: 'text_delta', text: reply }, stopReason: 'end_turn' };
  }
  const { tool, input } = asPlainCall(reply);
  return {
    block: { type: 'tool_use', id: newId('toolu'), name: tool, input: {} },
    delta: { type: 'input_json_delta', partial_json: JSON.stringify(input) },
    stopReason: 'tool_use',
  };
}

function openAiItem(reply: Reply) {
  if (typeof reply === 'string') {
    return { type: 'message', role: 'assistant', id: newId('msg'), content: [{ type: 'output_text', text: reply }] };
  }
  if ('code' in reply) return { type: 'custom_tool_call', call_id: newId('call'), name: 'exec', input: reply.code };
  const { tool: name, namespace, input } = reply;
  return { type: 'function_call', call_id: newId('call'), namespace, name, arguments: JSON.stringify(input) };
}

function textOf(content: string | { text?: string }[] = ''): string {
  return typeof content === 'string' ? content : content.flatMap((block) => block.text ?? []).join('\n');
}

function newId(prefix: string): string {
  return `${prefix}_${randomUUID().replaceAll('-', '')}`;
}
