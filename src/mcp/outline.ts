/** The few fields needed to send an error for a message that is too long or invalid. */
export interface Outline {
  id?: unknown;
  method?: unknown;
  tool?: unknown;
  isResponse?: boolean;
}

const [QUOTE, BACKSLASH, COLON, COMMA, SPACE, OPEN_OBJECT, CLOSE_OBJECT, OPEN_ARRAY, CLOSE_ARRAY] =
  Buffer.from('"\\:, {}[]');
const MOST_TOKEN_BYTES = 1024;

/**
 * Finds a message's outline in constant memory. The whole message must be scanned, because clients put `id`
 * after `params`, whose arguments may have an `id` of their own.
 */
export class OutlineScanner {
  readonly outline: Outline = {};
  readonly #token = Buffer.alloc(MOST_TOKEN_BYTES);
  #tokenLength = 0;
  #depth = 0;
  #isInString = false;
  #isEscaped = false;
  /** The current key at the top level of the message, and the current key inside `params`. */
  #key: unknown;
  #innerKey: unknown;

  scan(bytes: Uint8Array): void {
    for (let at = 0; at < bytes.length; at++) {
      const byte = bytes[at] as number;
      if (this.#isInString) {
        this.#isInString = this.#isEscaped || byte !== QUOTE;
        this.#isEscaped = !this.#isEscaped && byte === BACKSLASH;
        this.#keep(byte);
      } else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) {
        this.#depth++;
        this.#tokenLength = 0;
      } else if (byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) {
        this.#endValue();
        this.#depth--;
      } else if (byte === COMMA) {
        this.#endValue();
      } else if (byte === COLON) {
        this.#endKey();
      } else if (byte > (SPACE as number)) {
        this.#isInString = byte === QUOTE;
        this.#keep(byte);
      }
    }
  }

  #keep(byte: number): void {
    if (this.#tokenLength < MOST_TOKEN_BYTES) this.#token[this.#tokenLength++] = byte;
  }

  /** Null for a token that is too long, or is no string or number. */
  #parseToken(): unknown {
    try {
      return JSON.parse(this.#token.toString('utf8', 0, this.#tokenLength));
    } catch {
      return null;
    }
  }

  #endKey(): void {
    if (this.#depth === 1) this.#key = this.#parseToken();
    if (this.#depth === 2 && this.#key === 'params') this.#innerKey = this.#parseToken();
    if (this.#key === 'result' || this.#key === 'error') this.outline.isResponse = true;
    this.#tokenLength = 0;
  }

  #endValue(): void {
    if (this.#depth === 1) {
      if (this.#key === 'id' || this.#key === 'method') this.outline[this.#key] = this.#parseToken();
      this.#key = undefined;
    } else if (this.#depth === 2) {
      if (this.#innerKey === 'name') this.outline.tool = this.#parseToken();
      this.#innerKey = undefined;
    }
    this.#tokenLength = 0;
  }
}
