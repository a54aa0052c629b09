// Plain data with typed arrays in it, as a ZIP file: `data.json`, and a member for each array.

import { ModelError } from '@foreword/core';
import { deflateSync, strFromU8, strToU8, Unzip, UnzipPassThrough, type Zippable, zipSync } from 'fflate';

const INDEX = 'data.json';
/** The same data gives the same bytes. ZIP's dates are in local time. */
const MODIFIED = '2000-01-01T00:00:00';
/** Real tables shrink to about a third. The 64 MiB are for hashed weights that stayed at 0. */
const unpackedLimit = (packed: number) => Math.min(2 ** 31, 2 ** 26 + 100 * packed);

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
  for (let at = 0, last = 0; at < bytes.length; ) {
    let byte = bytes[at++]!;
    let zigzag = byte & 127;
    for (let shift = 7; byte > 127; shift += 7) {
      byte = bytes[at++]!;
      zigzag |= (byte & 127) << shift;
    }
    const value = (((zigzag >>> 1) ^ -(zigzag & 1)) + last) | 0;
    values[length++] = value;
    if (differences) last = value;
  }
  return values.subarray(0, length);
}

type Numbers = Int8Array | Int32Array | Float32Array;

function encodeArray(values: Numbers): [extension: string, bytes: Uint8Array] {
  if (!(values instanceof Int32Array)) {
    return [values instanceof Int8Array ? 'i8' : 'f32', new Uint8Array(values.slice().buffer)];
  }
  const [plain, delta] = [encodeIntegers(values, false), encodeIntegers(values, true)];
  return delta.length < 0.9 * plain.length ? ['delta', delta] : ['int', plain];
}

/** What barely shrinks is also the slowest to inflate, so it is stored as it is. */
function shrinksWell(bytes: Uint8Array): boolean {
  const sample = bytes.subarray(bytes.length >> 1).subarray(0, 2 ** 15);
  return deflateSync(sample).length < 0.7 * sample.length;
}

export function packArchive(data: unknown, { compress }: { compress: boolean }): Uint8Array {
  const members: Zippable = {};
  let arrays = 0;
  const json = JSON.stringify(data, (_, value: unknown) => {
    if (!(value instanceof Int8Array || value instanceof Int32Array || value instanceof Float32Array)) return value;
    const [extension, bytes] = encodeArray(value);
    const $member = `${arrays++}.${extension}`;
    members[$member] = [bytes, { level: compress && shrinksWell(bytes) ? 6 : 0 }];
    return { $member };
  });
  return zipSync({ [INDEX]: strToU8(json), ...members }, { level: compress ? 6 : 0, mtime: MODIFIED });
}

/** With the platform's zlib, which takes half of fflate's time. */
async function inflate(packed: Uint8Array<ArrayBuffer>, size: number): Promise<Uint8Array> {
  const { readable, writable } = new DecompressionStream('deflate-raw');
  const [reader, writer, bytes] = [readable.getReader(), writable.getWriter(), new Uint8Array(size)];
  // The reader gets the same error.
  Promise.all([writer.write(packed), writer.close()]).catch(() => {});
  for (let at = 0, read = await reader.read(); !read.done; read = await reader.read()) {
    bytes.set(read.value, at);
    at += read.value.length;
  }
  return bytes;
}

class LeaveDeflated extends UnzipPassThrough {
  static override compression = 8;
}

async function unzip(archive: Uint8Array): Promise<Map<string, Uint8Array>> {
  const members: (() => Promise<[string, Uint8Array]>)[] = [];
  let unpacked = 0;
  const reader = new Unzip((member) => {
    const { name, compression, originalSize = 0 } = member;
    unpacked += originalSize;
    if (unpacked > unpackedLimit(archive.length)) throw new Error('it unpacks to too many bytes');
    member.ondata = (error, bytes) => {
      if (error) throw error;
      members.push(async () => [name, compression ? await inflate(bytes, originalSize) : bytes]);
    };
    member.start();
  });
  reader.register(LeaveDeflated);
  reader.push(archive, true);
  return new Map(await Promise.all(members.map((read) => read())));
}

/** `what` names the bytes in messages. */
export async function unpackArchive(bytes: Uint8Array, what: string): Promise<unknown> {
  try {
    const members = await unzip(bytes);
    return JSON.parse(strFromU8(members.get(INDEX)!), (_, value) => {
      const name: unknown = value?.$member;
      if (typeof name !== 'string') return value;
      const member = members.get(name)!;
      if (name.endsWith('.i8')) return new Int8Array(member.buffer, member.byteOffset, member.length);
      if (name.endsWith('.f32')) return new Float32Array(new Uint8Array(member).buffer);
      return decodeIntegers(member, name.endsWith('.delta'));
    });
  } catch (cause) {
    throw new ModelError(`${what} is damaged: ${(cause as Error).message}.`, { cause });
  }
}
