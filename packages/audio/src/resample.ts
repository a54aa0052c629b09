// Brings audio to the rate that a model needs.

import { type PolyphaseStream, stream } from '@audio/resample-polyphase';
import { type Audio, InputError } from '@foreword/core';

const RATES = { least: 1000, most: 768_000 };
/** Longer pieces are taken in parts, so that a whole recording is never copied at once. */
const PART_SECONDS = 1;

export function requireRate(rate: number): void {
  if (!(rate >= RATES.least && rate <= RATES.most)) {
    throw new InputError(`A sample rate is from ${RATES.least} to ${RATES.most} Hz, not ${rate}.`);
  }
}

/** The samples do not depend on how the audio was cut into pieces. Its rate may change on the way. */
export async function* atRate(audio: AsyncIterable<Audio> | Iterable<Audio>, to: number): AsyncGenerator<Float32Array> {
  let resampler: PolyphaseStream | undefined;
  let from: number | undefined;
  for await (const { samples, sampleRate } of audio) {
    if (!(samples instanceof Float32Array)) throw new InputError('Audio is { samples: Float32Array, sampleRate }.');
    requireRate(sampleRate);
    if (sampleRate !== from) {
      if (resampler) yield resampler.flush();
      from = sampleRate;
      resampler = stream({ from, to });
    }
    const step = Math.ceil(PART_SECONDS * sampleRate);
    for (let start = 0; start < samples.length; start += step) {
      const part = samples.slice(start, start + step);
      for (let at = 0; at < part.length; at++) if (!Number.isFinite(part[at])) part[at] = 0;
      yield from === to ? part : resampler!.write(part);
    }
  }
  if (resampler) yield resampler.flush();
}
