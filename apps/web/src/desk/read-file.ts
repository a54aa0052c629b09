// A user's file as text.

/** The page answers this error by asking for the file's encoding. */
export class EncodingError extends Error {
  override name = 'EncodingError';
}

/** With no `encoding`, a file is UTF-8, or UTF-16 if it starts with that one's byte-order mark. */
export async function readText(file: File, maxMegabytes: number, encoding?: string): Promise<string> {
  if (file.size > maxMegabytes * 1e6) throw new Error(`${file.name} is larger than the limit of ${maxMegabytes} MB.`);
  const unreadable = new EncodingError(
    `${file.name} is not ${encoding ?? 'UTF-8'} text. Choose its encoding, or save it as plain text or XLIFF first.`,
  );
  if (!encoding) {
    const text = new FileReaderSync().readAsText(file);
    if (/[\0\ufffd]/.test(text)) throw unreadable;
    return text;
  }
  const bytes = await file.arrayBuffer();
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    if (!text.includes('\0')) return text;
  } catch {}
  throw unreadable;
}
