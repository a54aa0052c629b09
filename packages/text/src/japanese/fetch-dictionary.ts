// Fetches the Japanese dictionary's files in a browser. Node reads them with node/dictionary.ts.

const GZIP_MAGIC = 0x1f8b;

let fetchByDefault = (file: string) => fetch(`/japanese-dictionary/${file}`);

/** For a site under a sub-path, or with a cache of its own. It serves every plugin in this page or worker. */
export function fetchJapaneseDictionaryWith(fetchFile: (file: string) => Promise<Response>): void {
  fetchByDefault = fetchFile;
}

/** One file, unpacked. */
export async function readDictionaryFile(file: string, location?: string): Promise<ArrayBufferLike> {
  const response = await (location ? fetch(`${location.replace(/\/$/, '')}/${file}`) : fetchByDefault(file));
  // Single-page servers answer an unknown path with their index page and status 200.
  if (!response.ok || response.headers.get('Content-Type')?.startsWith('text/html')) {
    throw new Error(
      `The Japanese dictionary is not at ${response.url} (status ${response.status}). ` +
        `Serve the dict folder of @patdx/kuromoji there.`,
    );
  }
  // Some servers label .gz files with Content-Encoding, and then fetch has unpacked them already.
  // That header is hidden across origins, so the bytes decide: no unpacked file starts like gzip.
  const bytes = await response.arrayBuffer();
  if (new DataView(bytes).getUint16(0) !== GZIP_MAGIC) return bytes;
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'));
  return new Response(unpacked).arrayBuffer();
}
