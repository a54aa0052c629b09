// The encoding that a file's first bytes state. Nothing is guessed from its text.

const XML = /^\s*<\?xml\s[^>]*?encoding\s*=\s*["']([\w.:-]+)/;
const DECLARATIONS: [name: RegExp, declaration: RegExp][] = [
  [/\.pot?(\.gz)?$/i, /^"Content-Type:[^\n]*?charset=(?!CHARSET)([\w.:-]+)/im],
  [/\.x?html?$/i, /<meta\s[^>]*?charset\s*=\s*["']?([\w.:-]+)/i],
];
const HEAD_BYTES = 32_768;

/** By a byte-order mark, or by the `<` with which XML starts. */
export function markedEncoding([first, second, third]: Uint8Array): string | undefined {
  if (first === 0xef && second === 0xbb && third === 0xbf) return 'utf-8';
  if ((first === 0xff && second === 0xfe) || (first === 0x3c && second === 0)) return 'utf-16le';
  return (first === 0xfe && second === 0xff) || (first === 0 && second === 0x3c) ? 'utf-16be' : undefined;
}

/** By XML's declaration, a PO file's header or HTML's `<meta>`. */
export function declaredEncoding(bytes: Uint8Array, name: string): string | undefined {
  const head = new TextDecoder('latin1').decode(bytes.subarray(0, HEAD_BYTES));
  const label = (XML.exec(head) ?? DECLARATIONS.find(([kind]) => kind.test(name))?.[1].exec(head))?.[1];
  // A file that was saved again as UTF-8 may still say UTF-16, in which these words could not have been read.
  return /^(?:utf-?16|unicode$)/i.test(label ?? '') ? 'utf-8' : label;
}
