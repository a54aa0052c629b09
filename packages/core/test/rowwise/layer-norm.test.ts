// Layer normalisation against a float64 twin.
import { expect, test } from 'vitest';
import { checkGradients, type Gpu, layerNorm } from '../../src/index.ts';
import {
  dot,
  eachVariant,
  expectTwin,
  forRandomShapes,
  type Matrix,
  ODD_SHAPES,
  randomMatrix,
  SHAPES_IN_PIECES,
  sum,
  upload,
} from './harness.ts';

function check(gpu: Gpu, input: Matrix, { epsilon = 1e-5, tolerance = 2e-4 } = {}): Promise<void> {
  const columns = input[0].length;
  const [gain, bias] = randomMatrix(2, columns, 5);
  const rows = input.map((row) => {
    const mean = sum(row) / columns;
    const centred = row.map((value) => value - mean);
    const deviation = Math.sqrt(dot(centred, centred) / columns + epsilon);
    return { deviation, standard: centred.map((value) => value / deviation) };
  });
  const twin = {
    output: rows.map(({ standard }) => standard.map((value, c) => value * gain[c] + bias[c])),
    backward: (gradient: Matrix) => [
      rows.map(({ deviation, standard }, r) => {
        const gained = gradient[r].map((value, c) => value * gain[c]);
        const [total, along] = [sum(gained), dot(gained, standard)];
        return gained.map((value, c) => (value - (total + standard[c] * along) / columns) / deviation);
      }),
      gain.map((_, c) => sum(rows.map(({ standard }, r) => gradient[r][c] * standard[c]))),
      bias.map((_, c) => sum(gradient.map((row) => row[c]))),
    ],
  };
  return expectTwin(gpu, [input, gain, bias], (x, g, b) => layerNorm(x, g, b, { epsilon }), twin, tolerance);
}

eachVariant((devices) => {
  test('random shapes', () =>
    forRandomShapes((rows, columns, seed) => check(devices.gpu, randomMatrix(rows, columns, seed))));

  test.each(ODD_SHAPES)('%i x %i', (rows, columns) => check(devices.gpu, randomMatrix(rows, columns, 1)));

  test.each(SHAPES_IN_PIECES)('%i x %i in pieces', (rows, columns, device) =>
    check(devices[device], randomMatrix(rows, columns, 2)),
  );

  test.each([511, 512])('%i values that are huge, tiny, equal or far from zero', async (columns) => {
    await check(devices.gpu, randomMatrix(3, columns, 3, 1e15));
    await check(devices.gpu, randomMatrix(3, columns, 4, 1e-20));
    await check(devices.gpu, randomMatrix(3, columns, 5, 0, 12_345.678));
    // The mean is itself a float, good to 0.0005 here.
    await check(devices.gpu, randomMatrix(3, columns, 6, 1, 1e4), { tolerance: 3e-3 });
  });

  test('another epsilon', () => check(devices.gpu, randomMatrix(3, 8, 7, 1e-3), { epsilon: 1e-12 }));

  test('numeric gradients', async () => {
    const [x, gain, bias] = [randomMatrix(3, 5, 8), ...randomMatrix(2, 5, 9)].map((values) =>
      upload(devices.gpu, values),
    );
    await checkGradients([x, gain, bias], () => layerNorm(x, gain, bias));
    for (const tensor of [x, gain, bias]) tensor.dispose();
  });

  test('a gain of the wrong length is refused', () => {
    const { gpu } = devices;
    expect(() => gpu.scope(() => layerNorm(gpu.zeros([2, 3]), gpu.zeros([2]), gpu.zeros([3])))).toThrow(
      'gain has shape [2]',
    );
  });
});
