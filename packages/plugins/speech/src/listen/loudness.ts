// Tells sound that may be speech from silence and steady noise, by how far it rises above the quietest moment near it.

import { HOP, RATE } from '../model/settings.ts';

/** Speech that noise hides in one of these bands still shows in another. In hertz. */
const BAND_CENTRES = [300, 700, 1500, 3200];
const BAND_Q = 1.4;
/** A frame is `HOP` samples. Its energy is the mean of this many, which is about a short syllable. */
const SMOOTHED_FRAMES = 10;
/** Even fast speech falls quiet within this many frames. */
const REMEMBERED_FRAMES = 200;
/** Ratios of energy. Steady noise varies by less than the first, and echoes and breaths lie below the second. */
const ABOVE_FLOOR = 10 ** (7 / 10);
const BELOW_PEAK = 10 ** (-35 / 10);
/** About one step of 16-bit audio. */
const SILENT = 10 ** (-90 / 10);
const QUIET_FRAMES = 30;

/** A band-pass biquad, with the energies of its last frames. */
class Band {
  readonly #gain: number;
  readonly #feedback: readonly [number, number];
  #state = [0, 0];
  readonly #frames = new Float64Array(SMOOTHED_FRAMES);
  readonly #smoothed = new Float64Array(REMEMBERED_FRAMES);
  #count = 0;

  constructor(centre: number) {
    const angle = (2 * Math.PI * centre) / RATE;
    const alpha = Math.sin(angle) / (2 * BAND_Q);
    this.#gain = alpha / (1 + alpha);
    this.#feedback = [(-2 * Math.cos(angle)) / (1 + alpha), (1 - alpha) / (1 + alpha)];
  }

  /** The frame's smoothed energy, and the least and the most of those remembered. Before the audio, all was silent. */
  measure(frame: Float32Array): { energy: number; floor: number; peak: number } {
    const [gain, [first, second]] = [this.#gain, this.#feedback];
    let [near = 0, far = 0] = this.#state;
    let sum = 0;
    for (const sample of frame) {
      const filtered = gain * sample + near;
      near = far - first * filtered;
      far = -gain * sample - second * filtered;
      sum += filtered * filtered;
    }
    // A state that decays for ever would become subnormal, which is slow.
    this.#state = sum < 1e-30 ? [0, 0] : [near, far];
    this.#frames[this.#count % SMOOTHED_FRAMES] = sum / HOP;
    const energy = this.#frames.reduce((all, own) => all + own) / SMOOTHED_FRAMES;
    this.#smoothed[this.#count++ % REMEMBERED_FRAMES] = energy;
    let [floor, peak] = [energy, energy];
    for (const own of this.#smoothed) {
      if (own < floor) floor = own;
      if (own > peak) peak = own;
    }
    return { energy, floor, peak };
  }
}

export class Gate {
  readonly #bands = BAND_CENTRES.map((centre) => new Band(centre));

  /** Takes each frame in turn. A faint one stands out from the background, but is far below a sound just before it. */
  judge(frame: Float32Array): 'sound' | 'faint' | 'background' {
    const measures = this.#bands.map((band) => band.measure(frame));
    const least = Math.max(SILENT, BELOW_PEAK * Math.max(...measures.map(({ peak }) => peak)));
    const exceeds = (level: number) =>
      measures.some(({ energy, floor }) => energy > Math.max(level, ABOVE_FLOOR * floor));
    if (exceeds(least)) return 'sound';
    return exceeds(SILENT) ? 'faint' : 'background';
  }
}

const framesOf = (samples: Float32Array) =>
  Array.from({ length: Math.floor(samples.length / HOP) }, (_, at) => samples.subarray(at * HOP, (at + 1) * HOP));

/** For each frame of a whole sound, whether it stands out as speech would. In steady noise or a hum, none does. */
export function soundingFrames(samples: Float32Array): boolean[] {
  const frames = framesOf(samples);
  const bands = BAND_CENTRES.map((centre) => {
    const band = new Band(centre);
    const energies = Float64Array.from(frames, (frame) => band.measure(frame).energy);
    const sorted = energies.slice(Math.min(SMOOTHED_FRAMES, frames.length - 1)).sort();
    return { energies, floor: sorted[Math.floor(sorted.length / 20)]!, peak: sorted.at(-1)! };
  });
  const least = Math.max(SILENT, BELOW_PEAK * Math.max(...bands.map(({ peak }) => peak)));
  // The smoothing delays the energies by half of its length.
  const late = (at: number) => Math.min(at + SMOOTHED_FRAMES / 2, frames.length - 1);
  return frames.map((_, at) =>
    bands.some(({ energies, floor }) => energies[late(at)]! > Math.max(least, ABOVE_FLOOR * floor)),
  );
}

/** The sample in the middle of the quietest stretch between `from` and `to`. A long pause wins over a deep one. */
export function quietestPlace(samples: Float32Array, from: number, to: number): number {
  const levels = framesOf(samples.subarray(from, to)).map((frame) =>
    Math.sqrt(frame.reduce((sum, own) => sum + own * own, 0)),
  );
  const span = Math.min(QUIET_FRAMES, levels.length);
  let [best, least] = [0, Number.POSITIVE_INFINITY];
  for (let first = 0; first + span <= levels.length; first++) {
    const level = levels.slice(first, first + span).reduce((sum, own) => sum + own, 0);
    if (level <= least) [best, least] = [first, level];
  }
  // Within a stretch that has sound at one end, the middle may not be the gap.
  const inner = levels
    .slice(best, best + span)
    .map((level, at) => level + (1e-3 + least / span) * Math.abs(at / span - 0.5));
  return from + (best + Math.max(0, inner.indexOf(Math.min(...inner)))) * HOP + HOP / 2;
}
