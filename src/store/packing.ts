import { DefaultDeserializer, DefaultSerializer } from 'node:v8';

/*
 * V8's serialization, with the typed arrays after the rest and aligned. A large index is then saved without being
 * copied, and is used where it was read.
 */

const WORD = Uint32Array.BYTES_PER_ELEMENT;

const padding = (length: number): Uint8Array => new Uint8Array(-length & (WORD - 1));

/** The parts of a file. Of typed arrays, the value may hold those of bytes and of 32-bit words. */
export function pack(value: unknown): Uint8Array[] {
  const arrays: Uint8Array[] = [];
  const serializer = Object.assign(new DefaultSerializer(), {
    _writeHostObject: ({ buffer, byteOffset, byteLength, BYTES_PER_ELEMENT }: Uint8Array | Uint32Array): void => {
      serializer.writeUint32(byteLength);
      serializer.writeUint32(BYTES_PER_ELEMENT);
      arrays.push(new Uint8Array(buffer, byteOffset, byteLength), padding(byteLength));
    },
  });
  serializer.writeHeader();
  serializer.writeValue(value);
  const rest = serializer.releaseBuffer();
  return [new Uint8Array(Uint32Array.of(rest.length).buffer), rest, padding(rest.length), ...arrays];
}

/** The typed arrays of the result are views of `bytes`, which must start at a whole word. */
export function unpack<Value>(bytes: Uint8Array): Value {
  const [restLength = 0] = new Uint32Array(bytes.buffer, bytes.byteOffset, 1);
  let end = bytes.byteOffset + WORD + restLength;
  const deserializer = Object.assign(new DefaultDeserializer(bytes.subarray(WORD, WORD + restLength)), {
    _readHostObject: (): Uint8Array | Uint32Array => {
      const [byteLength, width] = [deserializer.readUint32(), deserializer.readUint32()];
      const start = end + padding(end).length;
      end = start + byteLength;
      return new (width === WORD ? Uint32Array : Uint8Array)(bytes.buffer as ArrayBuffer, start, byteLength / width);
    },
  });
  deserializer.readHeader();
  return deserializer.readValue();
}
