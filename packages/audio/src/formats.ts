// The formats that can be read: each one's decoder, and how to tell that a file of it was cut, which no decoder says.

export interface Decoded {
  channelData: readonly Float32Array[];
  sampleRate: number;
}

export interface Decoder {
  /** It gives several pieces where one recording ends and another begins. */
  decode(bytes: Uint8Array): Decoded | Promise<Decoded[]>;
  flush?(): Decoded | Promise<Decoded[]>;
  free(): void;
}

/** What has gone through a decoder, after any ID3 tag. `samples` are those of one channel. */
export interface Passed {
  head: Uint8Array;
  tail: Uint8Array;
  bytes: number;
  samples: number;
}

export interface Format {
  name: string;
  isCompressed?: boolean;
  open(): Promise<Decoder>;
  isCut(passed: Passed): boolean;
}

/** Enough for the longest page of Ogg, and for the chunks before a WAV file's samples. */
export const KEPT_BYTES = 2 ** 17;
/** A program that writes to a pipe cannot know the length, and gives 0 or a number near 2 or 4 GiB. */
const isPlaceholder = (size: number) => size === 0 || Math.abs(size - 2 ** 31) <= 2 ** 16 || size >= 2 ** 32 - 2 ** 16;
/** A decoder leaves out the encoder's delay and padding. */
const SPARE_MP3_FRAMES = 5;
/** Samples that happen to spell a chunk's name are as loud in the next four bytes, which makes a larger size. */
const LARGEST_WAV_TAG = 2 ** 26;
const FIRST_VORBIS_PAGE = { pattern: /^OggS.{25}vorbis/s, length: 35 };
const LONGEST_FLAC_HEADER = 16;
/** Some taggers add this to the end of any file, and the decoder would drop the last frame with it. */
const ID3V1_BYTES = 128;
/** The bit rates of MPEG-1, and of the later versions. */
const MP3_KILOBITS = {
  first: [32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320],
  later: [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160],
};

const viewOf = (bytes: Uint8Array) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
/** One character for each byte, so that places in the text are places in the bytes. */
export const asText = (bytes: Uint8Array) => Array.from(bytes, (byte) => String.fromCharCode(byte)).join('');

export function join(a: Uint8Array, b: Uint8Array): Uint8Array {
  const joined = new Uint8Array(a.length + b.length);
  joined.set(a);
  joined.set(b, a.length);
  return joined;
}

function isWavCut({ head, bytes }: Passed): boolean {
  const view = viewOf(head);
  let longSize = 0;
  for (let at = 12; at + 8 <= head.length; ) {
    const [id, size] = [asText(head.subarray(at, at + 4)), view.getUint32(at + 4, true)];
    if (id === 'ds64' && at + 24 <= head.length) longSize = Number(view.getBigUint64(at + 16, true));
    if (id === 'data') return bytes < at + 8 + (isPlaceholder(size) ? longSize : size);
    at += 8 + size + (size % 2);
  }
  return bytes <= head.length;
}

function isFlacCut(passed: Passed): boolean {
  const { head, samples } = passed;
  if (asText(head.subarray(0, 4)) === 'OggS') return isOggCut(passed);
  return head.length < 42 || samples < (head[21]! & 15) * 2 ** 32 + viewOf(head).getUint32(22);
}

/** Only a file that begins with a Xing header says how long it is. */
function isMp3Cut({ head, samples }: Passed): boolean {
  const at = asText(head.subarray(0, 44)).search(/Xing|Info/);
  if (at < 0 || head.length < at + 12 || !(head[at + 7]! & 1)) return false;
  const frameSamples = head[1]! & 8 ? 1152 : 576;
  return samples < (viewOf(head).getUint32(at + 8) - SPARE_MP3_FRAMES) * frameSamples;
}

/** Whether the bytes begin with a frame of layer III, after which another of the same kind starts. */
export function hasSecondMp3Frame(head: Uint8Array): boolean {
  const [, kind = 0, rates = 0] = head;
  const version = (kind >> 3) & 3;
  const kilobits = (version === 3 ? MP3_KILOBITS.first : MP3_KILOBITS.later)[(rates >> 4) - 1];
  const hertz = [44_100, 48_000, 32_000][(rates >> 2) & 3];
  if ((kind & 0xe6) !== 0xe2 || !kilobits || !hertz) return false;
  // MPEG-2 halves both the rate and a frame's samples, and MPEG-2.5 halves the rate again.
  const next = Math.floor(((version === 0 ? 288_000 : 144_000) * kilobits) / hertz) + ((rates >> 1) & 1);
  return head[next] === 0xff && head[next + 1] === kind;
}

/** The last page must be whole. Its end-of-stream flag is not asked for: a recorder that is stopped may not set it. */
function isOggCut({ tail }: Passed): boolean {
  const at = asText(tail).lastIndexOf('OggS\0');
  const body = at + 27 + (tail[at + 26] ?? 0);
  const end = tail.subarray(at + 27, body).reduce((sum, size) => sum + size, body);
  const endsStream = (tail[at + 5]! & 4) !== 0;
  return at < 0 || end > tail.length || (end < tail.length && !endsStream);
}

/**
 * @audio/decode-flac 1.3.5 loses a frame whose header is split between two calls, so the bytes from the last
 * possible header wait for the next one. This can go once the test of chunks of any size passes without it.
 */
async function openFlac(): Promise<Decoder> {
  const decoder = await (await import('@audio/decode-flac')).decoder();
  let held: Uint8Array = new Uint8Array();
  return {
    decode(more) {
      const bytes = join(held, more);
      let end = Math.max(0, bytes.length - ID3V1_BYTES);
      for (let at = end - 1; at >= Math.max(0, end - LONGEST_FLAC_HEADER); at--) {
        if (bytes[at] === 0xff && (bytes[at + 1]! & 0xfe) === 0xf8) end = at;
      }
      held = bytes.subarray(end);
      return decoder.decode(bytes.subarray(0, end));
    },
    flush() {
      if (asText(held.subarray(-ID3V1_BYTES)).startsWith('TAG')) held = held.subarray(0, -ID3V1_BYTES);
      const [first, last] = [decoder.decode(held), decoder.flush()];
      if (first.channelData.length === 0) return last;
      const channelData = first.channelData.map((own, at) =>
        Float32Array.from([...own, ...(last.channelData[at] ?? [])]),
      );
      return { ...first, channelData };
    },
    free: () => decoder.free(),
  };
}

/** Recorded radio is a chain of streams, and the decoder would read them all with the first one's codebooks. */
async function openVorbis(): Promise<Decoder> {
  const { decoder: open } = await import('@audio/decode-vorbis');
  let decoder = await open();
  let held: Uint8Array = new Uint8Array();
  let isBegun = false;
  return {
    async decode(more) {
      const pieces: Decoded[] = [];
      const bytes = join(held, more);
      const end = Math.max(0, bytes.length - FIRST_VORBIS_PAGE.length + 1);
      let from = 0;
      for (let at = 0; at < end; at++) {
        if (
          bytes[at] !== 0x4f ||
          !FIRST_VORBIS_PAGE.pattern.test(asText(bytes.subarray(at, at + FIRST_VORBIS_PAGE.length)))
        )
          continue;
        if (isBegun) {
          pieces.push(decoder.decode(bytes.subarray(from, at)), decoder.flush());
          decoder.free();
          [decoder, from] = [await open(), at];
        }
        isBegun = true;
      }
      held = bytes.subarray(end);
      return [...pieces, decoder.decode(bytes.subarray(from, end))];
    },
    flush: async () => [decoder.decode(held), decoder.flush()],
    free: () => decoder.free(),
  };
}

/**
 * The decoder stops at the size in the header, but audio may go on past it: in a pipe, in the file of a recorder that
 * crashed, or in files that were joined. So it is told no size, and is given only what no other chunk claims.
 */
async function openWav(): Promise<Decoder> {
  const { decoder: open } = await import('@audio/decode-wav');
  let decoder = open();
  let held: Uint8Array = new Uint8Array();
  let chunk = { left: 0, isRead: true, padding: 0 };
  let hasData = false;
  /** Takes the header of the chunk that the bytes begin with. */
  function begin(bytes: Uint8Array): typeof chunk {
    const [id, size] = [asText(bytes.subarray(0, 4)), viewOf(bytes).getUint32(4, true)];
    const endless = { left: Number.POSITIVE_INFINITY, isRead: true, padding: 0 };
    if (id === 'RIFF') {
      [decoder, hasData] = [open(), false];
      return { left: 12, isRead: true, padding: 0 };
    }
    if (id === 'data' && !hasData) {
      hasData = true;
      bytes.fill(0, 4, 8);
      return isPlaceholder(size) ? endless : { left: 8 + size, isRead: true, padding: size % 2 };
    }
    if (hasData && /^(ID3|TAG|APET)/.test(id) && id !== 'ID3 ') return { ...endless, isRead: false };
    if (hasData && !(/^\w[\w ]{3}$/.test(id) && size < LARGEST_WAV_TAG)) return endless;
    return { left: 8 + size + (size % 2), isRead: !hasData, padding: 0 };
  }
  return {
    async decode(more) {
      const pieces: Decoded[] = [];
      held = join(held, more);
      while (held.length > (chunk.left > 0 ? 0 : 8)) {
        if (chunk.left === 0) {
          // Some writers leave out the padding of an odd number of bytes of samples.
          if (chunk.padding && held[0] === 0) held = held.subarray(1);
          chunk = begin(held);
        }
        const part = held.subarray(0, chunk.left);
        if (chunk.isRead) pieces.push(decoder.decode(part));
        chunk.left -= part.length;
        held = held.subarray(part.length);
      }
      return pieces;
    },
    free: () => decoder.free(),
  };
}

/** By the names that `audio-type` gives. A decoder is fetched when it is first needed. */
export const FORMATS: Record<string, Format> = {
  wav: { name: 'WAV', open: openWav, isCut: isWavCut },
  mp3: {
    name: 'MP3',
    isCompressed: true,
    open: async () => (await import('@audio/decode-mp3')).decoder(),
    isCut: isMp3Cut,
  },
  flac: { name: 'FLAC', isCompressed: true, open: openFlac, isCut: isFlacCut },
  oga: {
    name: 'Ogg Vorbis',
    isCompressed: true,
    open: openVorbis,
    isCut: isOggCut,
  },
  opus: {
    name: 'Ogg Opus',
    isCompressed: true,
    open: async () => (await import('@audio/decode-opus')).decoder(),
    isCut: isOggCut,
  },
};

/** 16-bit little-endian samples of one channel, with no header. */
export function rawFormat(sampleRate: number): Format {
  let odd: number[] = [];
  function decode(bytes: Uint8Array): Decoded {
    const view = viewOf(odd.length > 0 ? Uint8Array.from([...odd, ...bytes]) : bytes);
    odd = view.byteLength % 2 ? [view.getUint8(view.byteLength - 1)] : [];
    const samples = new Float32Array(view.byteLength >> 1).map((_, at) => view.getInt16(2 * at, true) / 32_768);
    return { channelData: [samples], sampleRate };
  }
  return { name: 'raw audio', open: async () => ({ decode, free() {} }), isCut: () => false };
}
