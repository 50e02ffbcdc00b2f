import { json } from 'node:stream/consumers';
import type { TestContext } from 'node:test';
import { serveOnLoopback } from './loopback.ts';
import { type ModelRequest, type Reply, WIRE_FORMAT_BY_PATH } from './wire-formats.ts';

export type Script = (request: ModelRequest) => Reply | Promise<Reply>;

export interface ScriptedModel {
  url: string;
  requests: ModelRequest[];
}

/** A model for any host. A script that throws ends the host's turn with that error. */
export async function startScriptedModel(t: TestContext, script: Script): Promise<ScriptedModel> {
  const requests: ModelRequest[] = [];
  const url = await serveOnLoopback(t, async (incoming, response) => {
    const format = WIRE_FORMAT_BY_PATH[new URL(incoming.url ?? '/', url).pathname];
    if (!format) return void response.writeHead(404).end();
    try {
      const body = (await json(incoming)) as ModelRequest['body'];
      const request = { body, text: stringsIn(body).join('\n'), ...format.read(body) };
      requests.push(request);
      const events = format.events(await script(request), String(body.model));
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      response.end(events.map(toServerEvent).join(''));
    } catch (error) {
      // Hosts retry a 500 but give up on a 400.
      response.writeHead(400, { 'content-type': 'application/json' });
      response.end(JSON.stringify({ error: { type: 'invalid_request_error', message: `Script failed: ${error}` } }));
    }
  });
  return { url, requests };
}

/** A model whose script `play` sets anew for each session. */
export async function startPlayedModel(t: TestContext) {
  let script: Script = () => 'No script.';
  const model = await startScriptedModel(t, (request) => script(request));
  const play = (...steps: (Reply | Script)[]) => {
    script = inOrder(...steps);
    model.requests.length = 0;
  };
  return { ...model, play };
}

/** A script that plays each step once. A step is a reply, or a function of the request. */
export function inOrder(...steps: (Reply | Script)[]): Script {
  return (request) => {
    const step = steps.shift();
    if (step === undefined) throw new Error('The host made more model requests than the script has steps.');
    return typeof step === 'function' ? step(request) : step;
  };
}

function toServerEvent(event: { type?: string }): string {
  return `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`;
}

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return value && typeof value === 'object' ? Object.values(value).flatMap(stringsIn) : [];
}
