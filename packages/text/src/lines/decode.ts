// Turns a stream of bytes into lines of text, in constant memory. Only LF and CRLF end a line, so that parallel files
// stay aligned, unless the source has none and its lines end in CR.
// Characters are kept as written: normalising is a tokeniser's job.

import { declaredEncoding, markedEncoding } from './encoding.ts';

/** Input that cannot be read as lines of text. The message names the source and the cure. */
export class UnreadableInputError extends Error {
  override name = 'UnreadableInputError';
}

/** The file is sound, but not for the pair of languages that was asked for. */
export class OtherLanguagesError extends UnreadableInputError {
  /** Those that the file names. */
  readonly languages: readonly string[];

  constructor(message: string, languages: Iterable<string>) {
    super(message);
    this.languages = [...languages];
  }
}

/** A longer line is refused without being held in memory. */
export const MAX_LINE_BYTES = 4 * 1024 * 1024;

export interface DecodeOptions {
  /** What messages call the source. */
  name: string;
  /** A label of the WHATWG Encoding Standard, such as `shift_jis`. UTF-8 when left out. */
  encoding?: string | undefined;
}

/** A line's text, or the reason why it has none. */
export type DecodedLine = string | UnreadableInputError;

const LINE_FEED = 0x0a;
const CARRIAGE_RETURN = 0x0d;

/** The bytes of an ASCII character. */
function encoded(character: number, encoding: string): number[] {
  return { 'utf-16le': [character, 0], 'utf-16be': [0, character] }[encoding] ?? [character];
}

/**
 * Yields, as soon as each chunk arrives, the lines that it completes: many from a file, one from a
 * terminal. An unreadable line is yielded as an error and reading goes on, unless it is the first
 * line: then the encoding is wrong for the whole source, and the error is thrown.
 */
export async function* decodeLineGroups(
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  { name, encoding = 'utf-8' }: DecodeOptions,
): AsyncGenerator<DecodedLine[]> {
  const canonical = canonicalEncoding(encoding);
  const decodeLine = lineDecoder(name, canonical);
  for await (const lines of splitLines(chunks, canonical)) {
    const group = lines.flatMap(decodeLine);
    if (group.length > 0) yield group;
  }
}

/**
 * Yields the text as it arrives, line ends included, for a format whose lines may have any length. With no `encoding`,
 * it is read as its start declares. The first byte that cannot be decoded is an error.
 */
export async function* decodeText(
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  { name, encoding }: DecodeOptions,
): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  let number = 1;
  function decode(bytes?: Uint8Array): string {
    const head = bytes ?? new Uint8Array();
    const label = decoder ? '' : (encoding ?? markedEncoding(head) ?? declaredEncoding(head, name) ?? 'utf-8');
    decoder ??= new TextDecoder(canonicalEncoding(label), { fatal: true });
    let text: string | undefined;
    try {
      text = decoder.decode(bytes, { stream: bytes !== undefined });
    } catch {}
    if (text !== undefined && !isMisread(text)) {
      number += lineFeedsIn(text);
      return text;
    }
    // The chunk may start with the rest of a character, which is no fault.
    const loose = (text ?? new TextDecoder(decoder.encoding).decode(bytes)).replace(/^\ufffd+/, '');
    const sound = loose.slice(0, Math.max(0, loose.search(/[\0\ufffd\ufffe]/)));
    throw notText(name, number + lineFeedsIn(sound), decoder.encoding, text);
  }
  for await (const chunk of chunks) yield decode(chunk);
  yield decode();
}

function lineFeedsIn(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/** The standard name for an encoding's label. Throws if there is no such encoding. */
export function canonicalEncoding(label: string): string {
  try {
    return new TextDecoder(label).encoding;
  } catch {
    throw new UnreadableInputError(
      `Unknown encoding "${label}". Known ones include utf-8, utf-16le, utf-16be, latin1, shift_jis and euc-jp.`,
    );
  }
}

/** A line's bytes, its line feed included, or `null` if they are over the limit. */
type RawLine = Uint8Array | null;

/** The offset after each `ending`. In UTF-16 the byte 0x0a is also half of other characters, such as 上. */
function lineEnds(bytes: Uint8Array, ending: number[], from = 0): number[] {
  const lead = ending.findIndex(Boolean);
  const ends: number[] = [];
  for (let found = bytes.indexOf(ending[lead]!, from); found >= 0; found = bytes.indexOf(ending[lead]!, found + 1)) {
    const at = found - lead;
    if (at % ending.length === 0 && ending.every((byte, i) => bytes[at + i] === byte)) ends.push(at + ending.length);
  }
  return ends;
}

/** Splits before decoding, so that a bad byte spoils only its own line. */
async function* splitLines(
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  encoding: string,
): AsyncGenerator<RawLine[]> {
  let ending = encoded(LINE_FEED, encoding);
  const unit = ending.length;
  let rest: Uint8Array = new Uint8Array(0);
  let [isFirstLine, overLimit] = [true, false];

  function cut(bytes: Uint8Array, isLast: boolean): RawLine[] {
    let ends = lineEnds(bytes, ending, Math.max(0, rest.length - unit));
    if (isFirstLine && ends.length === 0 && (isLast || bytes.length > MAX_LINE_BYTES)) {
      isFirstLine = false;
      const carriageReturn = encoded(CARRIAGE_RETURN, encoding);
      const returns = lineEnds(bytes, carriageReturn);
      // A single one is taken for a stray.
      if (returns.length > 1) [ending, ends] = [carriageReturn, returns];
    }
    isFirstLine &&= ends.length === 0;
    let start = 0;
    const lines = ends.map((end) => {
      const line = overLimit || end - unit - start > MAX_LINE_BYTES ? null : bytes.subarray(start, end);
      [start, overLimit] = [end, false];
      return line;
    });
    overLimit ||= bytes.length - start > MAX_LINE_BYTES;
    rest = bytes.subarray(overLimit ? bytes.length - (bytes.length % unit) : start);
    return lines;
  }

  for await (const chunk of chunks) {
    const bytes = new Uint8Array(rest.length + chunk.length);
    bytes.set(rest);
    bytes.set(chunk, rest.length);
    yield cut(bytes, false);
  }
  const last = isFirstLine ? cut(rest, true) : [];
  yield [...last, overLimit ? null : rest];
}

/** Decodes a source's lines in turn. What follows the last line feed is no line if it is empty. */
function lineDecoder(name: string, encoding: string): (raw: RawLine) => DecodedLine | [] {
  let decoder = new TextDecoder(encoding, { fatal: true });
  let number = 0;
  return (raw) => {
    number += 1;
    if (raw === null) {
      return new UnreadableInputError(
        `${name}, line ${number}: longer than the limit of ${MAX_LINE_BYTES / 2 ** 20} MiB a line.`,
      );
    }
    let text: string | undefined;
    try {
      // `stream` avoids a fast path of Node 20 and 22 that reads windows-1252's € and ’ as control
      // characters (nodejs/node#56542). Ending the stream makes every line shed its byte-order mark.
      text = decoder.decode(raw, { stream: true }) + decoder.decode();
      if (!isMisread(text)) return text === '' ? [] : text.replace(/\r?\n?$/, '');
    } catch {
      decoder = new TextDecoder(encoding, { fatal: true });
    }
    const error = notText(name, number, encoding, text);
    if (number === 1) throw error;
    return error;
  };
}

/** These decode, but are never text: UTF-16 read as bytes, or in the wrong byte order. */
function isMisread(text: string): boolean {
  return text.includes('\0') || text.startsWith('\ufffe');
}

function notText(name: string, line: number, encoding: string, misread = ''): UnreadableInputError {
  const detail = misread.includes('\0') ? ' (it holds a NUL byte)' : '';
  return new UnreadableInputError(
    `${name}, line ${line}: not ${encoding} text${detail}. Name its encoding with --encoding (such as utf-16le, utf-16be, latin1 or shift_jis).`,
  );
}
