// A stand-in for the Hugging Face hub, which serves the importers' tiny checkpoints.

import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';

const COMMIT = 'c'.repeat(40);

export const checkpoint = (name: string) => join(import.meta.dirname, '../../plugins/inmt/test/fixtures/import', name);

/** `replaced` gives other files in place of some of the checkpoint's. */
export function hubAnswers(id: string, folder: string, replaced = {}, license = 'cc-by-4.0') {
  const files = readdirSync(folder).map((path) => ({
    path,
    bytes: readFileSync(replaced[path] ?? join(folder, path)),
  }));
  const tree = files.map(({ path, bytes }) => ({
    type: 'file',
    path,
    size: bytes.length,
    oid: createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex'),
    ...(path.endsWith('.safetensors') && { lfs: { oid: createHash('sha256').update(bytes).digest('hex') } }),
  }));
  return new Map<string, string | Buffer>([
    [`/api/models/${id}/revision/main`, JSON.stringify({ sha: COMMIT, cardData: { license } })],
    [`/api/models/${id}/tree/${COMMIT}`, JSON.stringify(tree)],
    ...files.map(({ path, bytes }) => [`/${id}/resolve/${COMMIT}/${path}`, bytes] as const),
  ]);
}

/** A `URL` is answered with a redirection to it. */
export async function serveHub(answers: Map<string, string | Buffer | URL>, requests: string[] = []) {
  const server = createServer((request, response) => {
    requests.push(`${request.method} hub${request.url}`);
    const answer = answers.get(request.url.replace(/\?.*/, ''));
    response.setHeader('Access-Control-Allow-Origin', '*');
    if (answer instanceof URL) response.writeHead(302, { Location: answer.href }).end();
    else response.writeHead(answer ? 200 : 404).end(answer);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return { server, requests, origin: `http://127.0.0.1:${(server.address() as any).port}` };
}
