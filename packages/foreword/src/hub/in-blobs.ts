// A checkpoint on the hub as a browser reads it: each file is downloaded into a blob when it is first opened.

import type { Pretrained, SeekableFile } from '@foreword/core';
import { downloadFile } from './download.ts';
import type { Listing } from './listing.ts';
import type { Connection } from './request.ts';

/** Pieces of a download are gathered into blobs of this size, which the browser may move to disk. */
const PART_BYTES = 2 ** 24;

/** `onBytes` hears the length of each piece that arrives. */
export function checkpointInBlobs(
  id: string,
  listing: Listing,
  connection: Connection,
  onBytes?: (count: number) => void,
): Pretrained {
  async function open(name: string): Promise<SeekableFile> {
    const [parts, chunks]: [Blob[], Uint8Array<ArrayBuffer>[]] = [[], []];
    let gathered = 0;
    for await (const chunk of downloadFile(id, listing, name, connection)) {
      chunks.push(chunk as Uint8Array<ArrayBuffer>);
      onBytes?.(chunk.length);
      gathered += chunk.length;
      if (gathered >= PART_BYTES * (parts.length + 1)) parts.push(new Blob(chunks.splice(0)));
    }
    const blob = new Blob([...parts, ...chunks]);
    return { size: blob.size, read: async (start, end) => new Uint8Array(await blob.slice(start, end).arrayBuffer()) };
  }
  const read = (name: string) => open(name).then((file) => file.read(0, file.size));
  return { name: id, files: listing.files.map(({ path }) => path), open, read };
}
