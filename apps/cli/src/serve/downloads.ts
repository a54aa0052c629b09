// Translated files that wait to be fetched. They are kept in memory only, each under a name that cannot be guessed.

import { randomUUID } from 'node:crypto';
import { refuse } from './refuse.ts';

export const DOWNLOAD_PATH = '/download_file/';

/** As in LibreTranslate. */
const KEPT_MS = 30 * 60_000;
const MOST_BYTES = 256 * 2 ** 20;

interface Download {
  name: string;
  content: Uint8Array;
  client: string;
}

export class Downloads {
  /** Oldest first. */
  readonly #files = new Map<string, Download>();

  /** Gives its path. To make room, the client that holds most loses its oldest file. */
  add(file: Download): string {
    for (;;) {
      const held = new Map([[file.client, file.content.length]]);
      for (const { client, content } of this.#files.values())
        held.set(client, (held.get(client) ?? 0) + Math.max(content.length, 2 ** 16));
      const [most] = [...held].sort((a, b) => b[1] - a[1])[0]!;
      const oldest = [...this.#files].find(([, { client }]) => client === most);
      if (!oldest || [...held.values()].reduce((sum, bytes) => sum + bytes) <= MOST_BYTES) break;
      this.#files.delete(oldest[0]);
    }
    const key = `${randomUUID()}.${file.name.replace(/[^\w.-]+/g, '_')}`;
    this.#files.set(key, file);
    setTimeout(() => this.#files.delete(key), KEPT_MS).unref();
    return DOWNLOAD_PATH + key;
  }

  /** Always as an attachment, since a client's HTML must not run as this server's page. */
  response(key: string): Response {
    const { name, content } = this.#files.get(key) ?? refuse(404, 'There is no such file. One is kept for 30 minutes.');
    const encoded = Array.from(Buffer.from(name), (byte) => `%${byte.toString(16).padStart(2, '0')}`).join('');
    const headers = {
      'Content-Type': 'application/octet-stream',
      'Content-Disposition': `attachment; filename="${key.replace(/^[^.]*\./, '')}"; filename*=UTF-8''${encoded}`,
      'Cache-Control': 'no-store',
    };
    return new Response(content as Uint8Array<ArrayBuffer>, { headers });
  }
}
