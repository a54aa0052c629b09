// For each entry of the table of tiles: the tiles that are worth trying, and an op of a usual shape that uses it.
import {
  differentiate,
  type Gpu,
  gru,
  linear,
  PackedMatrix,
  Packing,
  Random,
  type Tensor,
  withBackward,
} from '@foreword/core';
import { type ClusterTile, gruStepKernel, type HardwareTile, matmulKernel, type Tiles } from '@foreword/kernels';

export type AnyTile = HardwareTile | ClusterTile;

export interface Contest {
  role: keyof Tiles;
  /** Entries that the planner might choose instead. They are all set to the tile on trial. */
  rivals: (keyof Tiles)[];
  tiles: AnyTile[];
  /** Gives the op, which is called in a scope. Every size is divided by `shrink`. */
  prepare(gpu: Gpu, shrink: number): () => Tensor;
}

/** The least that WebGPU promises a workgroup, and one warp. */
const LIMITS = { mostBytes: 16_384, mostInvocations: 256, leastInvocations: 32 };

function fitsEveryGpu({ code }: { code: string }): boolean {
  const invocations = Number(/workgroup_size\((\d+)\)/.exec(code)![1]);
  const stagedBytes = 16 * Number(/staged: array<vec4f, (\d+)>/.exec(code)![1]);
  return (
    invocations >= LIMITS.leastInvocations && invocations <= LIMITS.mostInvocations && stagedBytes <= LIMITS.mostBytes
  );
}

/** Tiles whose workgroups any GPU can run, where a sum has that many `parts`. */
function stagedTiles(heights: number[], widths: number[], sharings: number[], parts: 1 | 3 = 1): HardwareTile[] {
  const shapes = heights.flatMap((rows) => widths.map((columns) => ({ rows, columns })));
  const slabs = [8, 16, 32, 64].flatMap((depth) =>
    sharings.flatMap((slices) => (slices <= depth ? { depth, slices } : [])),
  );
  const tiles = shapes.flatMap((shape) =>
    slabs.flatMap((slab) =>
      ([1, 2] as const).flatMap((cells) =>
        4 * cells <= shape.rows ? { kind: 'staged' as const, ...shape, ...slab, cells } : [],
      ),
    ),
  );
  return tiles.filter((tile) =>
    fitsEveryGpu(parts === 1 ? matmulKernel(tile, true, {}) : gruStepKernel(tile, true, false)),
  );
}

const clusterTiles = (rows: number) =>
  [1, 2, 4].flatMap((width) => [8, 16, 32].map((lanes): ClusterTile => ({ kind: 'clustered', rows, width, lanes })));

function randomValues(count: number): Float32Array {
  const random = new Random(count);
  return Float32Array.from({ length: count }, () => (random.integer(17) - 8) / 64);
}

const randomTensor = (gpu: Gpu, ...shape: number[]) => gpu.upload(randomValues(shape.reduce((a, b) => a * b)), shape);

function product(rows: number, packed: boolean, outputs = 2048): Contest['prepare'] {
  return (gpu, shrink) => {
    const [depth, columns] = [512 / shrink, outputs / shrink];
    const x = randomTensor(gpu, rows > 64 ? Math.max(65, rows / shrink) : rows, depth);
    if (packed) {
      const matrix = new PackedMatrix(gpu, { shape: [columns, depth], data: randomValues(columns * depth) }, 'int8');
      return () => matrix.linear(x);
    }
    const weight = randomTensor(gpu, columns, depth);
    return () => linear(x, weight);
  };
}

/** Four steps of 32 sequences. */
function recurrence(backward: boolean): Contest['prepare'] {
  return (gpu, shrink) => {
    const [packing, units] = [new Packing(new Array(32).fill(4)), 256 / shrink];
    const x = randomTensor(gpu, packing.rows, 16);
    const [inputBias, hiddenBias] = [randomTensor(gpu, 3 * units), randomTensor(gpu, 3 * units)];
    const weights = {
      inputBias,
      hiddenBias,
      inputWeight: randomTensor(gpu, 3 * units, 16),
      hiddenWeight: randomTensor(gpu, 3 * units, units),
    };
    const forward = () => gru(x, packing, weights);
    const loss = () => withBackward(gpu.empty([]), [forward()], () => [randomTensor(gpu, packing.rows, units)]);
    return backward ? () => differentiate([x], loss).gradients[0]! : forward;
  };
}

const LARGE = stagedTiles([64, 128], [64, 128], [1]);
const MEDIUM = stagedTiles([32, 64], [32, 64], [1]);
const PRODUCTS: Contest['rivals'] = ['largeProduct', 'mediumProduct'];
const PACKED: Contest['rivals'] = ['largePacked', 'mediumPacked', 'smallPacked'];

/** Those that translation depends on come first, in case time runs out. */
export const CONTESTS: Contest[] = [
  { role: 'fewRows', rivals: ['fewWideRows'], tiles: clusterTiles(4), prepare: product(4, true) },
  { role: 'fewWideRows', rivals: ['fewRows'], tiles: clusterTiles(4), prepare: product(4, true, 60_000) },
  { role: 'oneRow', rivals: [], tiles: clusterTiles(1), prepare: product(1, true) },
  { role: 'largePacked', rivals: PACKED, tiles: LARGE, prepare: product(4096, true) },
  { role: 'mediumPacked', rivals: PACKED, tiles: MEDIUM, prepare: product(512, true) },
  { role: 'smallPacked', rivals: PACKED, tiles: stagedTiles([16, 32], [16, 32], [2, 4]), prepare: product(48, true) },
  { role: 'largeProduct', rivals: PRODUCTS, tiles: LARGE, prepare: product(4096, false) },
  { role: 'mediumProduct', rivals: PRODUCTS, tiles: MEDIUM, prepare: product(512, false) },
  { role: 'smallProduct', rivals: [], tiles: stagedTiles([4], [16, 32, 64], [8, 16, 32]), prepare: product(1, false) },
  { role: 'gru', rivals: [], tiles: stagedTiles([4, 16], [8, 16], [4, 8, 16], 3), prepare: recurrence(false) },
  { role: 'gruBackward', rivals: [], tiles: stagedTiles([16], [16, 32], [4, 8]), prepare: recurrence(true) },
];
