// The hardware kernels' tiles that are worth trying, on the shapes that the models use most.
import { type Gpu, Random, type Tensor } from '@foreword/core';
import {
  CAPABILITIES,
  countPackedGroups,
  gruStepKernel,
  type Kernel,
  matmulKernel,
  type PackedTile,
  packedProductKernel,
  panelWidth,
  planGru,
  planMatmul,
  planPacked,
  productGrid,
  type Tile,
} from '@foreword/kernels';

export interface Entry {
  tile: Tile | PackedTile;
  kernel: Kernel;
  /** Records one dispatch, which writes the contest's `output`. */
  run(): void;
}

export interface Contest {
  name: string;
  output: Tensor;
  /** The tile that Foreword uses today. */
  planned: Entry;
  others: Entry[];
}

const { hardware } = CAPABILITIES;
const PANEL = panelWidth(hardware);

/** The least that WebGPU promises a workgroup, and one warp. */
const LIMITS = { mostBytes: 16_384, mostInvocations: 256, leastInvocations: 32 };

function fitsEveryGpu({ kernel: { code } }: Entry): boolean {
  const invocations = Number(/workgroup_size\((\d+)\)/.exec(code)![1]);
  const stagedBytes = 16 * Number(/staged: array<vec4f, (\d+)>/.exec(code)![1]);
  return (
    invocations >= LIMITS.leastInvocations && invocations <= LIMITS.mostInvocations && stagedBytes <= LIMITS.mostBytes
  );
}

function productTiles(heights: number[], widths: number[], sharings: number[]): Tile[] {
  const shapes = heights.flatMap((rows) => widths.map((columns) => ({ rows, columns })));
  const slabs = [8, 16, 32, 64].flatMap((depth) =>
    sharings.flatMap((slices) => (slices <= depth ? { depth, slices } : [])),
  );
  return shapes.flatMap((shape) =>
    slabs.flatMap((slab) =>
      ([1, 2] as const).flatMap((cells) =>
        4 * cells <= shape.rows ? { kind: 'staged' as const, ...shape, ...slab, cells } : [],
      ),
    ),
  );
}

function randomTensor(gpu: Gpu, rows: number, columns: number): Tensor {
  const random = new Random(rows + columns);
  return gpu.upload(
    Float32Array.from({ length: rows * columns }, () => (random.integer(17) - 8) / 64),
    [rows, columns],
  );
}

/** A linear layer. Each sum is made in one piece, although `planMatmul` also splits deep ones. */
export function matmulContest(gpu: Gpu, rows: number, depth: number, columns: number): Contest {
  const [left, right, output] = [
    randomTensor(gpu, rows, depth),
    randomTensor(gpu, columns, depth),
    gpu.empty([rows, columns]),
  ];
  const starts = { leftStart: 0, rightStart: 0, outputStart: 0, biasStart: 0 };
  const strides = {
    leftRowStride: depth,
    leftBlockStride: depth,
    leftDepthStride: 1,
    rightDepthStride: 1,
    rightColumnStride: depth,
  };
  const uniforms = { rows, columns, depth, splitDepth: depth, rightPanelStride: PANEL * depth, outputStride: columns };
  function enter(tile: Tile): Entry {
    const [kernel, grid] = [matmulKernel(tile, true, {}), productGrid(tile, rows, columns, 1)];
    const run = () =>
      gpu.run(kernel, { left, right, output, bias: left }, { ...starts, ...strides, ...uniforms }, grid);
    return { tile, kernel, run };
  }
  const tiles =
    rows <= 16 ? productTiles([4], [16, 32, 64], [4, 8, 16, 32]) : productTiles([32, 64, 128], [64, 128], [1]);
  const planned = enter(planMatmul(hardware, rows, columns, depth).tile);
  return { name: `matmul ${rows}x${depth}x${columns}`, output, planned, others: tiles.map(enter).filter(fitsEveryGpu) };
}

/** One forward step in one direction. */
export function gruContest(gpu: Gpu, batch: number, units: number): Contest {
  const output = gpu.empty([batch, units]);
  const buffers = {
    left: randomTensor(gpu, batch, units),
    right: randomTensor(gpu, 3 * units, units),
    bias: randomTensor(gpu, 3, units),
    gates: randomTensor(gpu, batch, 3 * units),
    saved: gpu.empty([1]),
    nextState: gpu.empty([batch, units]),
    output,
  };
  const step = { directions: 1, firstDirection: 0, rank: 0, row0: 0, row1: 0, count0: batch, count1: 0 };
  const uniforms = {
    ...step,
    columns: units,
    leftRowStride: units,
    leftBlockStride: units,
    leftDepthStride: 1,
    rightDepthStride: PANEL,
  };
  function enter(tile: Tile): Entry {
    const kernel = gruStepKernel(tile, true, false);
    return { tile, kernel, run: () => gpu.run(kernel, buffers, uniforms, productGrid(tile, batch, units, 1)) };
  }
  const others = productTiles([4, 16], [8, 16], [4, 8, 16]).map(enter).filter(fitsEveryGpu);
  return { name: `GRU step ${batch}x${units}`, output, planned: enter(planGru(hardware, batch).forward), others };
}

/** A decoder's layer with int8 weights. Any floats' bytes serve as those. */
export function packedContest(gpu: Gpu, rows: number, depth: number, columns: number): Contest {
  const [input, scales, output] = [
    randomTensor(gpu, rows, depth),
    randomTensor(gpu, 1, columns),
    gpu.empty([rows, columns]),
  ];
  const buffers = {
    input,
    weight: randomTensor(gpu, columns, depth / 4),
    scales,
    bias: input,
    residual: input,
    picks: input,
    output,
  };
  const unused = { weightStart: 0, outputStart: 0, biased: 0, added: 0, picked: 0 };
  const uniforms = { ...unused, rows, columns, blocks: depth / 16, outputStride: columns };
  function enter(tile: PackedTile): Entry {
    const kernel = packedProductKernel(tile, 'int8', undefined);
    return { tile, kernel, run: () => gpu.run(kernel, buffers, uniforms, countPackedGroups(tile, rows, columns)) };
  }
  const planned = planPacked(rows);
  const laneGroups = planned.columns / planned.width;
  const others = [1, 4, 8, 16].flatMap((height) =>
    [1, 2, 4].map((width) => enter({ rows: height, width, columns: width * laneGroups })),
  );
  return { name: `int8 product ${rows}x${depth}x${columns}`, output, planned: enter(planned), others };
}

export const CONTESTS: ((gpu: Gpu) => Contest)[] = [
  (gpu) => matmulContest(gpu, 4096, 512, 2048),
  (gpu) => matmulContest(gpu, 512, 512, 512),
  (gpu) => matmulContest(gpu, 1, 512, 1536),
  (gpu) => gruContest(gpu, 1, 256),
  (gpu) => gruContest(gpu, 64, 256),
  ...[1, 4, 64].map((rows) => (gpu: Gpu) => packedContest(gpu, rows, 512, 2048)),
];
