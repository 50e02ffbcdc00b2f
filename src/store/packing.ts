import { DefaultDeserializer, DefaultSerializer } from 'node:v8';

/*
 * V8's serialization, with the typed arrays apart from the rest and aligned. A large index is then saved without
 * being copied, and is used where it was read.
 */

export type Packed = [bytes: Uint8Array, ...arrays: Uint8Array[]];

const KINDS = [Uint8Array, Uint32Array];

const countPadding = (length: number): number => -length & (Uint32Array.BYTES_PER_ELEMENT - 1);

export function pack(value: unknown): Packed {
  const arrays: Uint8Array[] = [];
  const serializer = Object.assign(new DefaultSerializer(), {
    _writeHostObject: (array: InstanceType<(typeof KINDS)[number]>): void => {
      const { buffer, byteOffset, byteLength, length } = array;
      serializer.writeUint32(KINDS.findIndex((kind) => array instanceof kind));
      serializer.writeUint32(length);
      arrays.push(new Uint8Array(buffer, byteOffset, byteLength), new Uint8Array(countPadding(byteLength)));
    },
  });
  serializer.writeHeader();
  serializer.writeValue(value);
  return [serializer.releaseBuffer(), ...arrays];
}

/** The typed arrays of the result are views of `arrays`. */
export function unpack<Value>(bytes: Uint8Array, arrays: Uint8Array): Value {
  let start = arrays.byteOffset;
  const deserializer = Object.assign(new DefaultDeserializer(bytes), {
    _readHostObject: (): ArrayBufferView => {
      const kind = KINDS[deserializer.readUint32()] as (typeof KINDS)[number];
      const array = new kind(arrays.buffer as ArrayBuffer, start, deserializer.readUint32());
      start += array.byteLength + countPadding(array.byteLength);
      return array;
    },
  });
  deserializer.readHeader();
  return deserializer.readValue();
}
