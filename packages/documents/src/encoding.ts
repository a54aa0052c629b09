// A document's bytes as text, and the way back.

import { canonicalEncoding, declaredEncoding, decodeText, markedEncoding } from '@foreword/text';

/**
 * What the file says of itself wins over `given`, which may be meant for other files of a folder. UTF-8 and UTF-16 are
 * written back as they came. An older encoding could not hold every translation, so it becomes UTF-8.
 */
export async function decodeDocument(
  bytes: Uint8Array,
  name: string,
  given?: string,
  declareUtf8 = (text: string) => text,
) {
  async function decodeAs(label: string) {
    let text = '';
    for await (const piece of decodeText([bytes], { name, encoding: label })) text += piece;
    return { text, encoding: canonicalEncoding(label) };
  }
  const marked = markedEncoding(bytes);
  const own = marked ?? declaredEncoding(bytes, name);
  const { text, encoding } = await decodeAs(own ?? given ?? 'utf-8').catch((error) =>
    own && given ? decodeAs(given) : Promise.reject(error),
  );
  const mark = marked && bytes[0]! >= 0xef ? '\ufeff' : '';

  function encode(written: string): Uint8Array {
    if (written === text) return bytes;
    if (!encoding.startsWith('utf-16'))
      return new TextEncoder().encode(encoding === 'utf-8' ? mark + written : declareUtf8(written));
    const units = mark + written;
    const view = new DataView(new ArrayBuffer(2 * units.length));
    for (let i = 0; i < units.length; i++) view.setUint16(2 * i, units.charCodeAt(i), encoding === 'utf-16le');
    return new Uint8Array(view.buffer);
  }
  return { text, encode };
}
