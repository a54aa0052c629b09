// Finds the entries of a zip file, so that parts of them can be read. Zip libraries give only whole entries.

import { inflateSync } from 'fflate';
import { messageOf } from '../errors.ts';
import { damagedPickle as damaged } from './pickle.ts';
import type { SeekableFile } from './pretrained.ts';

const SIGNATURE = { end: 0x06054b50, end64: 0x06064b50, locator64: 0x07064b50, entry: 0x02014b50 };
const SIZE = { end: 22, end64: 56, locator64: 20, entry: 46, localHeader: 30 };
const [MAX_COMMENT_BYTES, MAX_DIRECTORY_BYTES] = [0xffff, 16 * 2 ** 20];
/** In a 32-bit field: the value is in the entry's Zip64 field. */
const ELSEWHERE = 0xffffffff;
const [STORED, DEFLATED] = [0, 8];
/** PyTorch does not compress, and weights that were zipped again shrink by far less. */
const MAX_COMPRESSION = 16;

async function readWithin(file: SeekableFile, start: number, length: number): Promise<Uint8Array> {
  if (start + length > file.size) throw damaged('it is cut short');
  return file.read(start, start + length);
}

/** Little-endian numbers, at offsets that may be wrong. */
function numbersIn(bytes: Uint8Array): (offset: number, size: 2 | 4 | 8) => number {
  return (offset, size) => {
    if (offset < 0 || offset + size > bytes.length) throw damaged('its list of entries is cut short');
    return bytes.subarray(offset, offset + size).reduceRight((value, byte) => value * 256 + byte, 0);
  };
}

async function readDirectory(file: SeekableFile): Promise<Uint8Array> {
  const tailBytes = Math.min(file.size, SIZE.locator64 + SIZE.end + MAX_COMMENT_BYTES);
  const tail = numbersIn(await file.read(file.size - tailBytes, file.size));
  let end = tailBytes - SIZE.end;
  while (tail(end, 4) !== SIGNATURE.end) end--;
  let [length, start] = [tail(end + 12, 4), tail(end + 16, 4)];
  if (end >= SIZE.locator64 && tail(end - SIZE.locator64, 4) === SIGNATURE.locator64) {
    const end64 = numbersIn(await readWithin(file, tail(end - SIZE.locator64 + 8, 8), SIZE.end64));
    if (end64(0, 4) === SIGNATURE.end64) [length, start] = [end64(40, 8), end64(48, 8)];
  }
  if (length > MAX_DIRECTORY_BYTES) throw damaged('it has too many entries');
  return readWithin(file, start, length);
}

/** Each entry by its path. */
export async function openZip(file: SeekableFile): Promise<Map<string, SeekableFile>> {
  const directory = await readDirectory(file);
  const number = numbersIn(directory);
  const entries = new Map<string, SeekableFile>();
  let unpackedBytes = 0;
  for (let at = 0; at < directory.length; ) {
    if (number(at, 4) !== SIGNATURE.entry) throw damaged('its list of entries is not valid');
    const extra = at + SIZE.entry + number(at + 28, 2);
    const extraEnd = extra + number(at + 30, 2);
    let wide = extra;
    while (wide < extraEnd && number(wide, 2) !== 1) wide += 4 + number(wide + 2, 2);
    let wideCount = 0;
    const [size = 0, packedSize = 0, header = 0] = [24, 20, 42].map((offset) =>
      number(at + offset, 4) === ELSEWHERE ? number(wide + 4 + 8 * wideCount++, 8) : number(at + offset, 4),
    );
    unpackedBytes += Math.max(size, packedSize);
    if (unpackedBytes > MAX_COMPRESSION * file.size)
      throw damaged(`it unpacks to over ${MAX_COMPRESSION} times its size`);
    const path = new TextDecoder().decode(directory.subarray(at + SIZE.entry, extra));
    entries.set(path, openEntry(file, { method: number(at + 10, 2), size, packedSize, header }));
    at = extraEnd + number(at + 32, 2);
  }
  return entries;
}

function openEntry(
  file: SeekableFile,
  { method, size, packedSize, header }: Record<'method' | 'size' | 'packedSize' | 'header', number>,
): SeekableFile {
  async function read(start: number, end: number): Promise<Uint8Array> {
    const local = numbersIn(await readWithin(file, header, SIZE.localHeader));
    const body = header + SIZE.localHeader + local(26, 2) + local(28, 2);
    if (method === STORED) return readWithin(file, body + start, end - start);
    if (method !== DEFLATED) throw damaged(`it uses the compression method ${method}`);
    const packed = await readWithin(file, body, packedSize);
    try {
      const unpacked = inflateSync(packed, { out: new Uint8Array(size) });
      if (unpacked.length !== size) throw new Error('an entry is cut short');
      return unpacked.subarray(start, end);
    } catch (error) {
      throw damaged(messageOf(error));
    }
  }
  return { size, read };
}
