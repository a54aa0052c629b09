// Dawn compiles shaders with Tint, and Firefox with naga, which is stricter. This gives naga every form of every kernel.

import { execFileSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import { beforeAll, expect, test, vi } from 'vitest';
import { driverCandidates, loaderCandidates } from '../../packages/core/src/node/adapter/drivers.ts';
import { searchAdapters } from '../../packages/core/src/node/internal.ts';
import * as kernels from '../../packages/kernels/dist/index.js';
import { root } from '../lib/steps.js';

/** Every kernel is made by a template, those of `defineKernel` too. Each is noted with the names of its parameters. */
const templates = vi.hoisted(() => new Map<(...options) => any, string[]>());
vi.mock('../../packages/kernels/dist/kernel.js', async (importOriginal) => {
  const original = await importOriginal<any>();
  function template(build) {
    const made = original.template(build);
    templates.set(made, String(build).split('=>')[0].match(/\w+/g) ?? []);
    return made;
  }
  return { ...original, template };
});

const BOTH = [false, true];
const SIZES = [1, 2, 8, 16, 17, 100, 5000];
const ACTIVATIONS = [undefined, ...kernels.ACTIVATIONS];

/** Every combination of one value from each list. */
const combinations = (...lists) =>
  lists.reduce((rows, list) => rows.flatMap((row) => list.map((x) => [...row, x])), [[]]);

/** The values of each parameter, by its name, or by `template.name` where the name alone does not tell. */
function valuesFor(variant) {
  const capabilities = kernels.CAPABILITIES[variant];
  const layouts = [1, 4].map((cellSize) => ({ capabilities, cellSize }));
  const formats = Object.keys(kernels.CELLS_PER_BLOCK);
  const poolLayouts = combinations(layouts, [4, 8, 16], [1, 4, 32]).map((sizes) => kernels.poolLayout(...sizes));
  const packedTiles = combinations(SIZES, SIZES).map((shape) => kernels.planPacked(capabilities, ...shape));
  // Some kernels are made only for a GPU.
  const onGpu = (values) => (capabilities.parallelLanes ? values : []);
  const form = combinations([4, 40, 64], BOTH).map(([headSize, biased]) => ({ capabilities, headSize, biased }));
  const forGpu = ['headAttention', 'tiledAttention', 'tiledQueryBackward', 'tiledMemoryBackward'];
  return {
    variant: [variant],
    capabilities: [capabilities],
    operator: ['+', '*'],
    height: [1, 3, 4],
    heads: [1, 8],
    headSize: [4, 64],
    width: [kernels.BLOCK_ROWS, kernels.panelWidth(capabilities)],
    reading: ['alongColumns', 'alongDepth', 'anyStrides'],
    layout: layouts,
    activation: kernels.ACTIVATIONS,
    format: formats,
    capacity: [16, kernels.MAX_BEAM_WIDTH],
    form,
    ...Object.fromEntries(forGpu.map((name) => [`${name}Kernel.form`, onGpu(form)])),
    'projectedAttentionKernel.form': onGpu(form.slice(2, 4)),
    kind: ['self', 'cross', 'keptCross'],
    norm: [undefined, 'layer', 'rms'],
    half: [false],
    options: combinations(BOTH, BOTH, ACTIVATIONS).map(([bias, accumulate, activation]) => ({
      bias,
      accumulate,
      activation,
    })),
    ...Object.fromEntries(
      ['aligned', 'cached', 'centred', 'keysAndValues', 'log', 'placed', 'save', 'searching', 'squared'].map((flag) => [
        flag,
        BOTH,
      ]),
    ),
    'poolKernel.layout': poolLayouts,
    'poolBackwardKernel.layout': poolLayouts,
    'matmulKernel.tile': combinations(SIZES, SIZES, SIZES).map(
      (shape) => kernels.planMatmul(capabilities, ...shape).tile,
    ),
    'gruStepKernel.tile': SIZES.map((batch) => kernels.planGru(capabilities, batch).forward),
    'gruStepBackwardKernel.tile': SIZES.map((batch) => kernels.planGru(capabilities, batch).backward),
    'clusterProductKernel.tile': onGpu(packedTiles.filter(({ kind }) => kind === 'clustered')),
    'clusterProductKernel.activation': [undefined, 'gelu'],
    'tiledPackedKernel.tile': onGpu(packedTiles.filter(({ kind }) => kind === 'staged')),
    'tiledPackedKernel.activation': [undefined, 'gelu'],
    'roundInputKernel.form': combinations([1, 3, 4], [1, 2]).map(([height, sides]) => ({ height, sides })),
    'bandProductKernel.form': combinations(formats, BOTH, [1, 3, 4], BOTH)
      .filter(([format, rounded]) => format === 'int8' || !rounded)
      .map(
        ([format, rounded, rows, pairedVectors]) =>
          kernels.planBands({ pairedVectors }, { format, rounded }, rows, 16).form,
      ),
    'bandProductKernel.activation': [undefined, 'gelu'],
  };
}

/** Each distinct shader, with the call that gives it. */
function shadersOf(variant): Map<string, string> {
  const values = valuesFor(variant);
  const shaders = new Map();
  for (const [make, parameters] of templates) {
    const name = Object.entries(kernels).find(([, exported]) => exported === make)?.[0];
    const lists = parameters.map((parameter) => values[`${name}.${parameter}`] ?? values[parameter]);
    const unknown = parameters.filter((_, at) => !lists[at]);
    expect(unknown, `parameters of ${name} that have no values in this file`).toEqual([]);
    for (const built of new Set(combinations(...lists).map((options) => make(...options)))) {
      const kernel = built.kernel ?? built;
      shaders.set(kernels.shaderSource(kernel), kernel.name);
    }
  }
  return shaders;
}

/** wgpu, which has naga in it, wants an adapter. It gets the one that Dawn found. */
async function refusalsOf(shaders: string[]): Promise<(string | null)[]> {
  const { best } = await searchAdapters();
  const env = {
    ...process.env,
    ...driverCandidates().find(({ source }) => source === best.source)?.environment,
    LD_LIBRARY_PATH: [process.env.LD_LIBRARY_PATH ?? [], loaderCandidates().slice(1, 2).map(dirname)].flat().join(':'),
  };
  const options = { env, input: JSON.stringify(shaders), encoding: 'utf8', stdio: 'pipe' } as const;
  return JSON.parse(
    execFileSync(process.env.FOREWORD_PYTHON ?? 'python3', [join(root, 'oracles/lib/naga.py')], options),
  );
}

const sourcesWith = (pattern: string) =>
  execFileSync('git', ['grep', '--untracked', '-lE', pattern, '--', '*/src/*', ':!bench'], {
    cwd: root,
    encoding: 'utf8',
  })
    .trim()
    .split('\n');

/** Those outside packages/kernels, such as a plugin's. */
const otherDefiners = sourcesWith('defineKernel\\(|template\\(\\(').filter(
  (file) => !file.startsWith('packages/kernels/'),
);

beforeAll(async () => {
  for (const file of otherDefiners) await import(join(root, file));
});

test('no shader is written outside a template', () => {
  const others = sourcesWith('@compute|import .*by(Item|Group|Row)|createShaderModule').filter(
    (file) => !/^packages\/(kernels|compiler)\//.test(file) && !otherDefiners.includes(file),
  );
  expect(others).toEqual(['packages/core/src/runtime/webgpu/pipelines.ts']);
});

test.each(Object.keys(kernels.CAPABILITIES))('naga accepts every %s shader', async (variant) => {
  const shaders = shadersOf(variant);
  const names = [...shaders.values()];
  expect(names).toEqual(
    expect.arrayContaining(['matmul', 'gruStep', 'adamw', 'joinPair (headGradient)', 'expandHypotheses (output)']),
  );
  const refusals = await refusalsOf([...shaders.keys()]);
  expect([...new Set(refusals.flatMap((refusal, at) => (refusal ? `${names[at]}: ${refusal}` : [])))]).toEqual([]);
});

test('naga refuses a storage pointer as a parameter, which Tint accepts', async () => {
  const code = 'fn first(values: ptr<storage, array<f32>>) -> f32 { return (*values)[0]; }';
  expect(await refusalsOf([code])).toEqual([expect.stringMatching(/pointer/)]);
});
