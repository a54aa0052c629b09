// Model folders and other files read over HTTP.

import { ForewordError, messageOf } from '../errors.ts';
import { fileTooLong, type ModelFolder } from './folder.ts';
import { MANIFEST_FILE } from './manifest.ts';

/** `url` is that of the folder or of its `model.json`. Its query goes with every request. */
export function urlFolder(url: URL, onBytes?: (count: number) => void): ModelFolder {
  const folderPath = url.pathname.endsWith(`/${MANIFEST_FILE}`)
    ? url.pathname.slice(0, -MANIFEST_FILE.length)
    : url.pathname.replace(/\/?$/, '/');
  return {
    name: withoutSecrets(url),
    read(file, maxBytes, signal) {
      const fileUrl = new URL(url);
      fileUrl.pathname = folderPath + file;
      return download(fileUrl, maxBytes, signal, onBytes);
    },
  };
}

/** Stops as soon as the body passes `maxBytes`. `onBytes` hears the length of each piece that arrives. */
export async function download(
  url: URL,
  maxBytes: number,
  signal?: AbortSignal,
  onBytes?: (count: number) => void,
): Promise<Uint8Array> {
  const name = withoutSecrets(url);
  // `fetch` refuses these too, but with a message that repeats the password.
  if (url.username || url.password) throw new ForewordError(`The URL of ${name} may not hold a user name or password.`);
  const response = await fetch(url, { signal }).catch((error: Error) => {
    signal?.throwIfAborted();
    throw new ForewordError(`${name} could not be fetched: ${messageOf(error.cause ?? error)}`, { cause: error });
  });
  if (!response.ok) {
    await response.body?.cancel();
    throw new ForewordError(`${name} answered with HTTP status ${response.status}.`);
  }
  let received = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      received += chunk.length;
      if (received > maxBytes) throw fileTooLong(name, maxBytes);
      onBytes?.(chunk.length);
      controller.enqueue(chunk);
    },
  });
  try {
    return new Uint8Array(await new Response(response.body?.pipeThrough(limit)).arrayBuffer());
  } catch (error) {
    // Browsers replace a stream's own error with a general one.
    throw received > maxBytes ? fileTooLong(name, maxBytes) : error;
  }
}

/** A query often holds a token, which must stay out of messages. */
function withoutSecrets(url: URL): string {
  return url.origin + url.pathname;
}
