// Holds a backward pass to central differences of its forward pass.

import { Random } from '../layers/random.ts';
import { differentiate } from '../runtime/gradients.ts';
import { withBackward } from '../runtime/tape.ts';
import type { Tensor } from '../runtime/tensor.ts';

export interface GradientCheckOptions {
  /** How far the input is moved each way. Much below 0.001, single precision drowns the difference. */
  step?: number;
  /** The error allowed, as a share of the input's steepest probe. */
  tolerance?: number;
  /** Probes for each input. With more elements than probes, a probe moves several, so that all are covered. */
  probes?: number;
}

/** A few roundings of a single-precision result. */
const ROUNDING = 2 ** -21;

/**
 * Throws if the gradient of `forward` by any of `inputs` is wrong at their present values.
 * `forward` must be smooth there and give the same result each time. The inputs are moved in place and then restored.
 */
export async function checkGradients(
  inputs: readonly Tensor[],
  forward: () => Tensor,
  { step = 0.01, tolerance = 0.01, probes = 16 }: GradientCheckOptions = {},
): Promise<void> {
  const gpu = inputs[0]?.gpu;
  if (!gpu) throw new RangeError('checkGradients needs at least one input');
  if (!(step > 0 && probes >= 1)) throw new RangeError('checkGradients needs a step above 0 and at least one probe');
  const evaluate = () => gpu.scope(() => forward().read());
  const random = new Random(1);
  // Outputs are weighted at random: their plain sum hides faults, and for a softmax it is constant.
  const weights = (await evaluate()).map(() => 2 * random.float() - 1);
  const gradients = await gpu.scope(() => {
    const { gradients } = differentiate(inputs, () => {
      const output = forward();
      return withBackward(gpu.empty([]), [output], () => [gpu.upload(weights, output.shape)]);
    });
    return Promise.all(gradients.map((gradient) => gradient.read()));
  });

  for (const [place, input] of inputs.entries()) {
    const gradient = gradients[place]!;
    if (gradient.length !== input.size) {
      throw new Error(`The gradient of input ${place} has ${gradient.length} elements, not ${input.size}`);
    }
    const values = await input.read();
    const count = Math.min(probes, values.length);
    const reach = step / Math.sqrt(Math.ceil(values.length / count));
    const slopes = [];
    try {
      for (let probe = 0; probe < count; probe++) {
        const [above, below] = [values.slice(), values.slice()];
        let claimed = 0;
        for (let at = probe; at < values.length; at += count) {
          const move = random.float() < 0.5 ? -reach : reach;
          above[at]! += move;
          below[at]! -= move;
          claimed += (gradient[at]! * (above[at]! - below[at]!)) / (2 * reach);
        }
        input.write(above);
        const high = await evaluate();
        input.write(below);
        const { change, noise } = weightedChange(await evaluate(), high, weights);
        slopes.push({ probe, claimed, measured: change / (2 * reach), noise: noise / (2 * reach) });
      }
    } finally {
      input.write(values);
    }
    const steepest = Math.max(...slopes.map(({ measured }) => Math.abs(measured)));
    const wrong = slopes.find(
      ({ claimed, measured, noise }) => !(Math.abs(claimed - measured) <= tolerance * steepest + noise),
    );
    if (wrong) {
      const where = count === values.length ? `element ${wrong.probe}` : `elements ${wrong.probe} + ${count}n`;
      throw new Error(
        `The gradient of input ${place} is wrong at ${where}: the backward pass gives ` +
          `${wrong.claimed.toPrecision(4)}, and differences give ${wrong.measured.toPrecision(4)}`,
      );
    }
  }
}

/** The weighted sum's change from `low` to `high`, and how much of it rounding could explain. */
function weightedChange(
  low: Float32Array,
  high: Float32Array,
  weights: Float32Array,
): { change: number; noise: number } {
  let change = 0;
  let squares = 0;
  for (const [at, weight] of weights.entries()) {
    change += weight * (high[at]! - low[at]!);
    if (high[at] !== low[at]) squares += (weight * high[at]!) ** 2;
  }
  return { change, noise: ROUNDING * Math.sqrt(squares) };
}
