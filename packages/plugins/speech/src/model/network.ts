// Whisper on the device: features and two convolutions in front of core's Transformer.

import {
  type Amendment,
  concatenate,
  type Decoder,
  decodeWeights,
  defineKernel,
  eachWeight,
  encodeWeights,
  type Gpu,
  InferenceTransformer,
  type LoadContext,
  type Model,
  PackedMatrix,
  Random,
  readSettings,
  requireWeight,
  type Tensor,
} from '@foreword/core';
import { Features } from './features.ts';
import { ARCHITECTURE, convolutionShapes, type ModelSettings, modelSettings, PADDING, RATE, ROW } from './settings.ts';

/** The first rows of silence after a sound depend on it, so they are computed. The stored padding follows them. */
const ROWS_AFTER_SOUND = 25;

/** x [frames, channels] -> [rows, 3 * channels]: what a convolution over three frames reads, with zeros past the ends. */
const unfold = defineKernel({
  name: 'unfold',
  inputs: ['x'],
  uniforms: { rows: 'u32', stride: 'u32' },
  shape: ({ x }, { rows }) => [rows, 3 * x.columns],
  forward: `
  let column = index % params.outputColumns;
  let frame = index / params.outputColumns * params.stride + column % 3u - 1u;
  output[index] = select(0.0, x[min(frame, params.xRows - 1u) * params.xColumns + column / 3u], frame < params.xRows);`,
});

/** A buzz with the pitch and loudness of a word. After it, the encoder treats silence as it does after speech. */
function buzz(): Float32Array {
  const random = new Random(1);
  const length = ROWS_AFTER_SOUND * ROW;
  return Float32Array.from({ length }, (_, at) => {
    const seconds = at / RATE;
    const sawtooth = ((160 * seconds - 40 * seconds ** 2) % 1) - 0.5;
    return Math.sin((Math.PI * at) / length) * (0.6 * sawtooth + 0.02 * (random.float() - 0.5));
  });
}

export class Network {
  readonly settings: ModelSettings;
  /** The most samples that are encoded at once. */
  readonly windowSamples: number;
  readonly features: Features;
  readonly #gpu: Gpu;
  readonly #matrices = new Map<string, PackedMatrix>();
  readonly #biases = new Map<string, Tensor>();
  #transformer: InferenceTransformer | undefined;
  #padded = false;

  private constructor(gpu: Gpu, settings: ModelSettings) {
    this.#gpu = gpu;
    this.settings = settings;
    this.windowSamples = settings.network.sourcePositions! * ROW;
    this.features = new Features(gpu, settings.melBins, this.windowSamples);
  }

  /** With `fullWindow`, the silence up to the end of the window is encoded every time, as in OpenAI's code. */
  static async open(gpu: Gpu, model: Model, { fullWindow = false } = {}): Promise<Network> {
    const network = new Network(gpu, readSettings(model, [ARCHITECTURE], modelSettings));
    try {
      await network.#load(model);
      if (fullWindow) return network;
      network.#transformer!.usePadding(
        decodeWeights(model.files.get(PADDING) ?? (await network.recordPadding()), { views: true }),
      );
      network.#padded = true;
      return network;
    } catch (error) {
      network.dispose();
      throw error;
    }
  }

  /** The sounds that fit one call of `encode`, by their rows. */
  get maxBatchRows(): number {
    return Math.floor(this.#transformer!.maxBatchTokens * (3 / 4));
  }

  rowsFor(samples: number): number {
    const most = this.windowSamples / ROW;
    return this.#padded ? Math.min(most, Math.ceil(samples / ROW) + ROWS_AFTER_SOUND) : most;
  }

  /** Records the encoder's work and returns at once. Dispose of the result. */
  encode(sounds: readonly Float32Array[], attentionLayers: readonly number[] = []): Decoder {
    const lengths = sounds.map(({ length }) => this.rowsFor(length));
    return this.#gpu.scope(() => {
      const embedded = concatenate(sounds.map((samples, at) => this.#embed(samples, lengths[at]!)));
      return this.#transformer!.encodeRows(embedded, lengths, attentionLayers);
    });
  }

  /** The bytes of `PADDING`. */
  async recordPadding(): Promise<Uint8Array> {
    const rows = this.windowSamples / ROW;
    const recorded = await this.#gpu.scope(() => this.#transformer!.recordPadding(this.#embed(buzz(), rows)));
    return encodeWeights(recorded, 'int8');
  }

  dispose(): void {
    for (const own of [this.features, this.#transformer, ...this.#matrices.values(), ...this.#biases.values()]) {
      own?.dispose();
    }
  }

  /** [rows, width] */
  #embed(samples: Float32Array, rows: number): Tensor {
    // The last row reads one frame past its own, unless the window ends there.
    const frames = Math.min(2 * rows + 1, (2 * this.windowSamples) / ROW);
    const convolve = (name: string, x: Tensor, uniforms: { rows: number; stride: number }) =>
      this.#matrices.get(`${name}.weight`)!.linear(unfold({ x }, uniforms), {
        bias: this.#biases.get(`${name}.bias`),
        activation: 'gelu',
        rounded: this.#padded,
      });
    const first = convolve('convolution.0', this.features.of(samples, frames), { rows: 2 * rows, stride: 1 });
    return convolve('convolution.1', first, { rows, stride: 2 });
  }

  /** Takes the convolutions out of the stream of weights as the Transformer reads it. */
  async #load(model: Model): Promise<void> {
    const [gpu, matrices, biases] = [this.#gpu, this.#matrices, this.#biases];
    const { storage } = model.info;
    const missing = convolutionShapes(this.settings);
    async function* weightStream() {
      for await (const [name, weight] of eachWeight(model)) {
        const shape = missing.get(name);
        if (!shape) yield [name, weight] as const;
        else if (shape.length > 1)
          matrices.set(name, new PackedMatrix(gpu, requireWeight(weight, name, shape), storage));
        else biases.set(name, gpu.upload(requireWeight(weight, name, shape).data).keep());
        missing.delete(name);
      }
      for (const [name, shape] of missing) requireWeight(undefined, name, shape);
    }
    const { network, suppressed } = this.settings;
    const { endId, targetVocabulary } = network;
    const banned = [...suppressed, ...Array.from({ length: targetVocabulary - endId - 1 }, (_, at) => endId + 1 + at)];
    this.#transformer = await InferenceTransformer.load(
      gpu,
      network,
      { weights: new Map(), weightStream },
      { storage, banned },
    );
  }
}

export async function calibrate({ gpu, model }: LoadContext): Promise<Amendment> {
  const network = await Network.open(gpu, model, { fullWindow: true });
  try {
    return { files: new Map([[PADDING, await network.recordPadding()]]) };
  } finally {
    network.dispose();
  }
}
