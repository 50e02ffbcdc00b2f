import { tokenize } from './tokenize.ts';

export interface Document {
  key: string;
  title: string;
  body: string;
  files: readonly string[];
  /** Milliseconds since the epoch. Many documents can tie. */
  time: number;
  /** 1 by default. Under 1 ranks lower, such as a commit that is not plainly a fix. */
  weight?: number;
}

export interface Indexed {
  key: string;
  title: string[];
  rest: string[];
  files: readonly string[];
  time: number;
  weight: number;
}

export class Corpus {
  readonly documents = new Map<string, Indexed>();

  add({ key, title, body, files, time, weight = 1 }: Document): void {
    const rest = tokenize(`${body} ${files.join(' ')}`);
    this.documents.set(key, { key, title: tokenize(title), rest, files, time, weight });
  }
  remove(key: string): void {
    this.documents.delete(key);
  }
  has(key: string): boolean {
    return this.documents.has(key);
  }
  keys(): Iterable<string> {
    return this.documents.keys();
  }
  get size(): number {
    return this.documents.size;
  }
  encode(): Uint8Array {
    return Buffer.from(JSON.stringify([...this.documents.values()]));
  }
  static decode(bytes: Uint8Array): Corpus {
    const corpus = new Corpus();
    for (const document of JSON.parse(Buffer.from(bytes).toString()) as Indexed[]) {
      corpus.documents.set(document.key, document);
    }
    return corpus;
  }
}
