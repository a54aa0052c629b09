// Fetches the Japanese dictionary's files in a browser. Node reads them with node/dictionary.ts.

const GZIP_MAGIC = 0x1f8b;

/** One file, unpacked. */
export async function readDictionaryFile(file: string, location = '/japanese-dictionary'): Promise<ArrayBufferLike> {
  const url = `${location.replace(/\/$/, '')}/${file}`;
  const response = await fetch(url);
  // Single-page servers answer an unknown path with their index page and status 200.
  if (!response.ok || response.headers.get('Content-Type')?.startsWith('text/html')) {
    throw new Error(
      `The Japanese dictionary is not at ${url} (status ${response.status}). ` +
        `Serve the dict folder of @patdx/kuromoji at ${location}.`,
    );
  }
  // Some servers label .gz files with Content-Encoding, and then fetch has unpacked them already.
  // That header is hidden across origins, so the bytes decide: no unpacked file starts like gzip.
  const bytes = await response.arrayBuffer();
  if (new DataView(bytes).getUint16(0) !== GZIP_MAGIC) return bytes;
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'));
  return new Response(unpacked).arrayBuffer();
}
