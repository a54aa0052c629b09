/** A 16-bit WAV file. */
export function wavOf(channels: ArrayLike<number>[], rate: number): Buffer {
  const samples = Int16Array.from({ length: channels.length * channels[0].length }, (_, at) =>
    Math.round(32_767 * channels[at % channels.length][Math.floor(at / channels.length)]),
  );
  const head = Buffer.from('RIFF....WAVEfmt ....................data....');
  const frame = 2 * channels.length;
  const fields = { 4: 36 + samples.byteLength, 16: 16, 20: 1 + (channels.length << 16), 24: rate, 28: rate * frame };
  for (const [at, value] of Object.entries({ ...fields, 32: frame + (16 << 16), 40: samples.byteLength })) {
    head.writeUInt32LE(value, Number(at));
  }
  return Buffer.concat([head, Buffer.from(samples.buffer)]);
}
