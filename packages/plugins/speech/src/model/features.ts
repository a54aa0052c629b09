// Whisper's log-mel features. The Fourier transform is one product with a matrix of windowed waves, which costs a
// hundredth of the encoder's work and is as fast as core's products on any device.

import { defineKernel, type Gpu, PackedMatrix, type Tensor, topK } from '@foreword/core';
import { FRAME, HOP, RATE } from './settings.ts';

const BINS = FRAME / 2 + 1;

/** samples -> [frames, FRAME]. They are followed by zeros up to `length`, and mirrored at both ends of that. */
const cutFrames = defineKernel({
  name: 'cutFrames',
  inputs: ['samples'],
  uniforms: { frames: 'u32', length: 'i32' },
  shape: (_, { frames }) => [frames, FRAME],
  forward: `
  let centred = abs(i32(index / ${FRAME}u * ${HOP}u + index % ${FRAME}u) - ${FRAME / 2});
  let at = u32(min(centred, 2 * (params.length - 1) - centred));
  output[index] = select(0.0, samples[min(at, params.samplesRows - 1u)], at < params.samplesRows);`,
});

/** spectrum [frames, BINS of (real, imaginary)] -> [1, frames * mels]. `corners` are the triangles', counted in bins. */
const logMel = defineKernel({
  name: 'logMel',
  inputs: ['spectrum', 'corners'],
  shape: ({ spectrum, corners }) => [1, spectrum.rows * (corners.rows - 2)],
  forward: `
  let mels = params.cornersRows - 2u;
  let low = corners[index % mels];
  let centre = corners[index % mels + 1u];
  let high = corners[index % mels + 2u];
  var sum = 0.0;
  for (var bin = u32(ceil(low)); f32(bin) < high; bin++) {
    let at = index / mels * params.spectrumColumns + 2u * bin;
    let weight = min((f32(bin) - low) / (centre - low), (high - f32(bin)) / (high - centre));
    sum += weight * (spectrum[at] * spectrum[at] + spectrum[at + 1u] * spectrum[at + 1u]);
  }
  // Each triangle has an area of 1, in hertz.
  output[index] = log(max(sum * ${(2 * FRAME) / RATE} / (high - low), 1e-10)) * ${Math.LOG10E};`,
});

/** Keeps 80 dB below the loudest value, and brings that range to about -1 to 1. */
const compress = defineKernel({
  name: 'compress',
  inputs: ['levels', 'loudest'],
  uniforms: { mels: 'u32' },
  shape: ({ levels }, { mels }) => [levels.columns / mels, mels],
  forward: 'output[index] = (max(levels[index], loudest[0] - 8.0) + 4.0) / 4.0;',
});

/** Evenly spaced on Slaney's scale, which is linear up to 1 kHz, its mel 15, and logarithmic above. */
function melCorners(mels: number): Float32Array {
  const logStep = Math.log(6.4) / 27;
  const top = 15 + Math.log(RATE / 2 / 1000) / logStep;
  return Float32Array.from({ length: mels + 2 }, (_, corner) => {
    const mel = (top * corner) / (mels + 1);
    const hertz = mel < 15 ? (1000 * mel) / 15 : 1000 * Math.exp(logStep * (mel - 15));
    return (hertz * FRAME) / RATE;
  });
}

/** [2 * BINS, FRAME]: each bin's cosine and sine, under a Hann window. */
function windowedWaves(): Float32Array {
  const cosines = Float64Array.from({ length: FRAME }, (_, at) => Math.cos((2 * Math.PI * at) / FRAME));
  const waves = new Float32Array(2 * BINS * FRAME);
  for (let row = 0; row < 2 * BINS; row++) {
    const [bin, phase] = [row >> 1, ((row % 2) * FRAME) / 4];
    for (let at = 0; at < FRAME; at++) {
      waves[row * FRAME + at] = (cosines[(bin * at + phase) % FRAME]! * (1 - cosines[at]!)) / 2;
    }
  }
  return waves;
}

export class Features {
  readonly #waves: PackedMatrix;
  readonly #corners: Tensor;
  readonly #windowSamples: number;

  constructor(gpu: Gpu, mels: number, windowSamples: number) {
    this.#waves = new PackedMatrix(gpu, { shape: [2 * BINS, FRAME], data: windowedWaves() }, 'f32');
    this.#corners = gpu.upload(melCorners(mels)).keep();
    this.#windowSamples = windowSamples;
  }

  /** [frames, mels]: the first frames of a window that begins with these samples. Call it inside a scope. */
  of(samples: Float32Array, frames: number): Tensor {
    const corners = this.#corners;
    const cut = cutFrames({ samples: corners.gpu.upload(samples) }, { frames, length: this.#windowSamples });
    const levels = logMel({ spectrum: this.#waves.linear(cut), corners });
    return compress({ levels, loudest: topK(levels, 1).values }, { mels: corners.rows - 2 });
  }

  dispose(): void {
    this.#waves.dispose();
    this.#corners.dispose();
  }
}
