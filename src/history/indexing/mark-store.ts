import { addTo, unique } from '../../common/collections.ts';
import type { FileMarks } from '../diffs/commit-marks.ts';

const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

/** The changed lines of recent commits, as digests, by each commit's slot. */
export class MarkStore {
  /** They stay bytes of JSON until a file is asked for, which makes them small and quick to load. */
  readonly #bySlot: Map<number, Uint8Array>;
  readonly #slotsByPath: Map<string, number[]>;

  constructor([bySlot, slotsByPath]: MarkStore['saved'] = [new Map(), new Map()]) {
    this.#bySlot = bySlot;
    this.#slotsByPath = slotsByPath;
  }

  get saved(): [Map<number, Uint8Array>, Map<string, number[]>] {
    return [this.#bySlot, this.#slotsByPath];
  }

  add(slot: number, marks: readonly FileMarks[]): void {
    if (marks.length === 0) return;
    this.#bySlot.set(slot, encoder.encode(JSON.stringify(marks)));
    for (const { path } of marks) addTo(this.#slotsByPath, path, slot);
  }

  get(slot: number): FileMarks[] {
    const bytes = this.#bySlot.get(slot);
    return bytes ? JSON.parse(decoder.decode(bytes)) : [];
  }

  /** The commits that changed any of these files. */
  findSlots(paths: Iterable<string>): number[] {
    return unique([...paths].flatMap((path) => this.#slotsByPath.get(path) ?? []));
  }
}
