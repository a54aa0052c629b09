// Downloads one file of a checkpoint as a stream, and checks it against the hub's hash.

import { ForewordError, ModelError, messageOf } from '@foreword/core';
import { HubApiError } from '@huggingface/hub';
import { sha1 } from '@noble/hashes/legacy.js';
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { z } from 'zod';
import type { Listing } from './listing.ts';
import { type Connection, request } from './request.ts';

/** The file's bytes as they arrive. They are known to be right only once the last has come without an error. */
export async function* downloadFile(
  id: string,
  { commit, files }: Listing,
  name: string,
  connection: Connection,
): AsyncGenerator<Uint8Array> {
  const file = files.find(({ path }) => path === name);
  if (!file) throw new ModelError(`it has no ${name}.`);
  const { size, lfs } = file;
  const hash = lfs ? sha256.create() : sha1.create().update(utf8ToBytes(`blob ${size}\0`));
  let received = 0;
  try {
    for await (const chunk of resuming(`${connection.hubUrl}/${id}/resolve/${commit}/${name}`, connection)) {
      received += chunk.length;
      if (received > size) break;
      hash.update(chunk);
      yield chunk;
    }
    if (received !== size || bytesToHex(hash.digest()) !== (lfs ?? file).oid) {
      throw new ModelError('what arrived is not the file that the hub describes. Try again.');
    }
  } catch (cause) {
    connection.signal.throwIfAborted();
    throw new ModelError(`${name} could not be downloaded: ${describeFailure(cause)}`, { cause });
  }
}

/** A transfer that breaks goes on from where it was, as long as each try gets further. */
async function* resuming(url: string, connection: Connection): AsyncGenerator<Uint8Array> {
  for (let received = 0; ; ) {
    const before = received;
    const response = await request(connection, url, before > 0 ? { headers: { range: `bytes=${before}-` } } : {});
    if (!response.ok || !response.body) throw new ModelError(describeStatus(response.status));
    // A server that ignores the range starts again.
    let at = response.status === 206 ? before : 0;
    // Safari cannot iterate over a stream.
    const reader = response.body.getReader();
    try {
      for (let next = await reader.read(); !next.done; next = await reader.read()) {
        const fresh = next.value.subarray(received - at);
        at += next.value.length;
        received += fresh.length;
        yield fresh;
      }
      return;
    } catch (error) {
      if (received === before || connection.signal.aborted) throw error;
    } finally {
      await reader.cancel().catch(() => {});
    }
  }
}

export function describeFailure(error: unknown): string {
  if (error instanceof ForewordError) return error.message;
  if (error instanceof z.ZodError) return "the hub's answer is not a model's description.";
  if (error instanceof HubApiError) return describeStatus(error.statusCode);
  let cause = error;
  while (cause instanceof Error && cause.cause) cause = cause.cause;
  return `the transfer failed (${messageOf(cause)}).`;
}

function describeStatus(status: number): string {
  const later = status === 429 ? 'Try later, or with HF_TOKEN, which has a higher limit.' : 'Try later.';
  const advice = status <= 404 ? 'Check the name and revision; a private model needs HF_TOKEN.' : later;
  return `the hub answered with HTTP status ${status}. ${advice}`;
}
