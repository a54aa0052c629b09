// A zip file of which a few entries are unpacked and replaced. The others are copied as they are packed.

import { UnreadableInputError } from '@foreword/text';
import {
  type FileEntry,
  Uint8ArrayReader,
  Uint8ArrayWriter,
  ZipReader,
  ZipWriter,
} from '@zip.js/zip.js/lib/zip-core-custom.js';

const MAX_ENTRIES = 10_000;
/** All that a file says it holds, as a multiple of the limit on what is unpacked here. */
const PACKED_SHARE = 8;
const OPTIONS = { useWebWorkers: false };

export interface Archive {
  /** `undefined` if there is no such entry. */
  unpack(path: string): Promise<Uint8Array | undefined>;
  write(replaced: ReadonlyMap<string, Uint8Array>): Promise<Uint8Array>;
}

/** No more than `maxBytes` are ever unpacked: an entry that outgrows its stated size is refused as it does. */
export async function openArchive(bytes: Uint8Array, name: string, maxBytes: number): Promise<Archive> {
  const refuse = (reason: string): never => {
    throw new UnreadableInputError(`${name} ${reason}.`);
  };
  const damaged = (error: Error) => refuse(`is not a sound zip file (${error.message})`);
  const tooLarge = (limit: number) => refuse(`unpacks to more than the limit of ${Math.round(limit / 2 ** 20)} MiB`);
  if (bytes[0] === 0xd0 && bytes[1] === 0xcf)
    refuse('has a password, or is in the old .doc format. Save it as a plain .docx');

  const entries = new Map<string, FileEntry>();
  const listed = new ZipReader(new Uint8ArrayReader(bytes), OPTIONS).getEntriesGenerator();
  let [count, stated, packed, unpacked] = [0, 0, 0, 0];
  for (let next = await listed.next().catch(damaged); !next.done; next = await listed.next().catch(damaged)) {
    const entry = next.value;
    [stated, packed] = [stated + entry.uncompressedSize, packed + entry.compressedSize];
    if (++count > MAX_ENTRIES) refuse(`has more than the limit of ${MAX_ENTRIES} parts`);
    if (stated > PACKED_SHARE * maxBytes) tooLarge(PACKED_SHARE * maxBytes);
    if (packed > bytes.length || entry.encrypted) damaged(new Error('its parts overlap or are encrypted'));
    if (!entry.directory) entries.set(entry.filename, entry);
  }
  return {
    async unpack(path) {
      const entry = entries.get(path);
      unpacked += entry?.uncompressedSize ?? 0;
      if (unpacked > maxBytes) tooLarge(maxBytes);
      return entry?.getData(new Uint8ArrayWriter(), { checkSignature: true }).catch(damaged);
    },
    async write(replaced) {
      const zip = new ZipWriter(new Uint8ArrayWriter(), {
        ...OPTIONS,
        extendedTimestamp: false,
        dataDescriptor: false,
      });
      for (const [path, entry] of entries) {
        const { lastModDate, uncompressedSize, compressionMethod, crc32 } = entry;
        const own = replaced.get(path);
        const data = own ?? (await entry.getData(new Uint8ArrayWriter(), { passThrough: true }).catch(damaged));
        await zip.add(path, new Uint8ArrayReader(data), {
          lastModDate,
          ...(!own && { passThrough: true, uncompressedSize, compressionMethod, crc32 }),
        });
      }
      return zip.close();
    },
  };
}
