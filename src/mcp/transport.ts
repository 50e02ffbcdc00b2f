import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { ErrorCode, type JSONRPCMessage, JSONRPCMessageSchema } from '@modelcontextprotocol/sdk/types.js';
import { HOOK_TOOL } from './hook-tool.ts';
import { type Outline, OutlineScanner } from './outline.ts';

const MOST_MEBIBYTES = 10;
const MOST_BYTES = MOST_MEBIBYTES * 1024 * 1024;

function write(message: object): Promise<void> {
  return new Promise((resolve) => process.stdout.write(`${JSON.stringify(message)}\n`, () => resolve()));
}

function refuse({ id, method, tool, isResponse }: Outline, code: ErrorCode, message: string): void {
  console.error(message);
  // JSON-RPC forbids an answer to a response or a notification.
  const isNotification = typeof method === 'string' && id === undefined;
  if (isNotification || (isResponse && typeof method !== 'string')) return;
  const hasId = typeof id === 'string' || typeof id === 'number';
  // A host shows a hook's error to the user, who can do nothing about it.
  const isHook = hasId && method === 'tools/call' && tool === HOOK_TOOL.name;
  const answer = isHook
    ? { result: { content: [{ type: 'text', text: '' }], isError: false } }
    : { error: { code, message } };
  void write({ jsonrpc: '2.0', id: hasId ? id : null, ...answer });
}

/** One message a line, on stdio. The SDK's own transport closes at a long line, and ignores one that it cannot read. */
export class LineTransport implements Transport {
  onmessage?: Transport['onmessage'];
  onclose?: Transport['onclose'];
  #pieces: Buffer[] = [];
  #length = 0;
  /** Takes the place of the pieces once a line is over the limit. */
  #scanner: OutlineScanner | undefined;

  async start(): Promise<void> {
    process.stdin.on('data', (chunk: Buffer) => this.#receive(chunk));
    process.stdin.on('end', () => this.#endLine());
  }

  send(message: JSONRPCMessage): Promise<void> {
    return write(message);
  }

  async close(): Promise<void> {
    process.stdin.destroy();
    this.onclose?.();
  }

  #receive(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf('\n'); end >= 0; end = chunk.indexOf('\n', start)) {
      this.#append(chunk.subarray(start, end));
      this.#endLine();
      start = end + 1;
    }
    this.#append(chunk.subarray(start));
  }

  #append(piece: Buffer): void {
    this.#pieces.push(piece);
    this.#length += piece.length;
    if (this.#length <= MOST_BYTES) return;
    this.#scanner ??= new OutlineScanner();
    for (const held of this.#pieces.splice(0)) this.#scanner.scan(held);
  }

  #endLine(): void {
    const [line, length, scanner] = [Buffer.concat(this.#pieces.splice(0)), this.#length, this.#scanner];
    this.#length = 0;
    this.#scanner = undefined;
    if (scanner) {
      const message = `The message has ${length} bytes, and the limit is ${MOST_BYTES} (${MOST_MEBIBYTES} MiB). Send less.`;
      refuse(scanner.outline, ErrorCode.InvalidRequest, message);
    } else {
      this.#deliver(line);
    }
  }

  #deliver(line: Buffer): void {
    const text = line.toString().trim();
    if (!text) return;
    let value: unknown;
    try {
      value = JSON.parse(text);
    } catch {
      refuse({}, ErrorCode.ParseError, 'The line is not JSON. Send one JSON-RPC message on each line.');
      return;
    }
    const { data } = JSONRPCMessageSchema.safeParse(value);
    if (data) {
      // Deferred, so that an exception in the SDK does not drop the other lines of this chunk.
      queueMicrotask(() => this.onmessage?.(data));
    } else {
      const scanner = new OutlineScanner();
      scanner.scan(line);
      refuse(scanner.outline, ErrorCode.InvalidRequest, 'The line is JSON, but not a JSON-RPC 2.0 message.');
    }
  }
}
