// The two ways to rewrite characters before they are cut into pieces: SentencePiece's precompiled
// character map, and NFC for the models that Foreword learns.

import { widthAt } from './model.ts';

/** What replaces the text at `at` and how many code units it replaces, or undefined to keep one character. */
export type Rewrite = (text: string, at: number) => [replacement: string, length: number] | undefined;

const CLUSTER = /(\p{White_Space})|([\p{Cc}\u00ad\u200b\u2060\ufeff])|.[\p{M}\u1160-\u11ff]*/suy;
const FIRST_COMBINING_MARK = 0x300;

/** NFC, with all white space as a space, and without controls or invisible break hints. */
export const composeCharacters: Rewrite = (text, at) => {
  const unit = text.charCodeAt(at);
  if (unit >= 0x20 && unit < 0x7f && !(text.charCodeAt(at + 1) >= FIRST_COMBINING_MARK)) return undefined;
  CLUSTER.lastIndex = at;
  const [cluster, space, invisible] = CLUSTER.exec(text)!;
  return [space ? ' ' : invisible ? '' : cluster.normalize('NFC'), cluster.length];
};

/**
 * The map is a 32-bit length, a darts-clone double array of that many bytes over UTF-8 keys, and
 * then the NUL-terminated replacements that its values point at. The longest key wins.
 */
export function characterMapRewrite(map: Uint8Array): Rewrite {
  if (map.length === 0) return () => undefined;
  const trieBytes = map.length < 4 ? 0 : new DataView(map.buffer, map.byteOffset).getUint32(0, true);
  if (trieBytes === 0 || trieBytes % 4 !== 0 || 4 + trieBytes > map.length) {
    throw new Error('The character map of the subword model is damaged.');
  }
  const units = new Uint32Array(map.slice(4, 4 + trieBytes).buffer);
  const strings = map.subarray(4 + trieBytes);
  const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  const childrenOf = (node: number) => node ^ ((units[node]! >>> 10) << ((units[node]! & 0x200) >>> 6));
  const step = (node: number, byte: number) => {
    const child = childrenOf(node) ^ byte;
    return node >= 0 && (units[child]! & 0x800000ff) === byte ? child : -1;
  };

  return (text, at) => {
    let value = -1;
    let length = 0;
    for (let node = 0, end = at; end < text.length; ) {
      const point = text.codePointAt(end)!;
      const trailing = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
      node = step(node, UTF8_LEADS[trailing]! | (point >> (6 * trailing)));
      for (let i = trailing - 1; i >= 0 && node >= 0; i--) node = step(node, 0x80 | ((point >> (6 * i)) & 0x3f));
      if (node < 0) break;
      end += widthAt(text, end);
      if (units[node]! & 0x100) {
        value = units[childrenOf(node)]! & 0x7fffffff;
        length = end - at;
      }
    }
    return value < 0 ? undefined : [decoder.decode(strings.subarray(value, strings.indexOf(0, value))), length];
  };
}

const UTF8_LEADS = [0, 0xc0, 0xe0, 0xf0];
