// Plain data with typed arrays in it, as a ZIP file: `data.json`, and a member for each array.

import { ModelError } from '@foreword/core';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';

const INDEX = 'data.json';
/** The same data gives the same bytes. ZIP's dates are in local time. */
const MODIFIED = '2000-01-01T00:00:00';
const MAX_UNPACKED_BYTES = 2 ** 31;

/** Zigzag LEB128 of each value, or of its difference from the one before. */
function encodeIntegers(values: Int32Array, differences: boolean): Uint8Array {
  const bytes = new Uint8Array(5 * values.length);
  let length = 0;
  for (let at = 0; at < values.length; at++) {
    const value = values[at]! - (differences && at > 0 ? values[at - 1]! : 0);
    let rest = ((value << 1) ^ (value >> 31)) >>> 0;
    for (; rest > 127; rest >>>= 7) bytes[length++] = rest | 128;
    bytes[length++] = rest;
  }
  return bytes.slice(0, length);
}

function decodeIntegers(bytes: Uint8Array, differences: boolean): Int32Array {
  const values = new Int32Array(bytes.length);
  let length = 0;
  for (let at = 0, rest = 0, shift = 0; at < bytes.length; at++) {
    rest |= (bytes[at]! & 127) << shift;
    shift += 7;
    if (bytes[at]! > 127) continue;
    values[length] = ((rest >>> 1) ^ -(rest & 1)) + (differences && length > 0 ? values[length - 1]! : 0);
    length++;
    rest = shift = 0;
  }
  return values.slice(0, length);
}

function encodeArray(values: Int32Array | Float32Array): [extension: string, bytes: Uint8Array] {
  if (values instanceof Float32Array) return ['f32', new Uint8Array(values.slice().buffer)];
  const [plain, delta] = [encodeIntegers(values, false), encodeIntegers(values, true)];
  return delta.length < 0.9 * plain.length ? ['delta', delta] : ['int', plain];
}

export function packArchive(data: unknown, { compress }: { compress: boolean }): Uint8Array {
  const members: Record<string, Uint8Array> = {};
  let arrays = 0;
  const json = JSON.stringify(data, (_, value: unknown) => {
    if (!(value instanceof Int32Array || value instanceof Float32Array)) return value;
    const [extension, bytes] = encodeArray(value);
    const $member = `${arrays++}.${extension}`;
    members[$member] = bytes;
    return { $member };
  });
  return zipSync({ [INDEX]: strToU8(json), ...members }, { level: compress ? 6 : 0, mtime: MODIFIED });
}

/** `what` names the bytes in messages. */
export function unpackArchive(bytes: Uint8Array, what: string): unknown {
  try {
    let unpacked = 0;
    const members = unzipSync(bytes, {
      filter({ originalSize }) {
        unpacked += originalSize;
        if (unpacked > MAX_UNPACKED_BYTES) throw new Error('it holds more than 2 GiB');
        return true;
      },
    });
    return JSON.parse(strFromU8(members[INDEX]!), (_, value) => {
      const name: unknown = value?.$member;
      if (typeof name !== 'string') return value;
      const member = members[name]!;
      if (name.endsWith('.f32')) return new Float32Array(new Uint8Array(member).buffer);
      return decodeIntegers(member, name.endsWith('.delta'));
    });
  } catch (cause) {
    throw new ModelError(`${what} is damaged: ${(cause as Error).message}.`, { cause });
  }
}
