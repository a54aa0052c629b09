// The k best columns of each row, in one reading of the scores. A row is cut into partitions that are ranked apart and
// then merged, since a search may have a single row of 60,000 columns. For a search, some columns are masked, and the
// scores become log-probabilities. Scores are compared as bits, so infinities and NaN are safe.

import type { Capabilities } from './capabilities.ts';
import { template, unroll } from './kernel.ts';
import { laneReduction } from './lanes.ts';
import { byGroup, byItem, byRow, EACH_CELL } from './spread.ts';

/** Marks an empty place in a ranking. */
export const NO_TOKEN = 0xffffffff;
/** A search never ranks a score this low. */
const IMPOSSIBLE = -1e29;

/** Before a partition's picks of (key, column): its largest score, its softmax's denominator, and the picks merged. */
const HEADER_WORDS = 3;
/** Vectors of four scores that are read in one turn. */
const RUN = 4;

/** How to cut up each of `rows` rows. Partitions give a device more to do at once, and cost more picks. */
export function planRanking(capabilities: Capabilities, rows: number, columns: number, k: number, maxWords: number) {
  // A row that starts in the middle of a vector may touch one more.
  const cells = Math.ceil(columns / 4) + 1;
  const forCpu = Math.min(Math.ceil(Math.min(8 / rows, columns / 4096)), Math.floor(maxWords / (HEADER_WORDS + 2 * k)));
  const groupCells = RUN * capabilities.groupSize;
  const partitions = capabilities.parallelLanes ? Math.ceil(cells / groupCells) : Math.max(1, forCpu);
  const capacity = Math.min(k, 4 * (capabilities.parallelLanes ? groupCells : Math.ceil(cells / partitions)));
  return { partitions, capacity, rowWords: partitions * (HEADER_WORDS + 2 * capacity) };
}

const SIZES = { firstRow: 'u32', columns: 'u32', capacity: 'u32' } as const;
const PARTITIONS = `
const NO_TOKEN = ${NO_TOKEN}u;
const IMPOSSIBLE = ${IMPOSSIBLE}f;
fn headerAt(item: u32) -> u32 { return item * (${HEADER_WORDS}u + 2u * params.capacity); }
fn pickAt(item: u32, place: u32) -> u32 { return headerAt(item) + ${HEADER_WORDS}u + 2u * place; }`;

const KEYS = `
const INFINITY = 0x7f800000;
// Keys sort as their floats do, with the two zeros equal. Those of NaN are above all others.
fn keysOf(bits: vec4u) -> vec4u {
  let negative = bitcast<vec4i>(bits) >> vec4u(31u);
  return bitcast<vec4u>(((bitcast<vec4i>(bits) & vec4i(0x7fffffff)) ^ negative) - negative + INFINITY);
}
// What lies outside the partition or the row reads as a score that has no share.
fn atEdge(cell: u32, end: u32, rowStart: u32) -> vec4u {
  let nothing = bitcast<vec4u>(vec4f(-1e38));
  if (cell >= end) { return nothing; }
  return select(nothing, scores[cell], 4u * cell + vec4u(0u, 1u, 2u, 3u) - rowStart < vec4u(params.columns));
}`;
const bestPickFunctions = (capabilities: Capabilities) => `
// A pick is (key, column).
fn beats(a: vec2u, b: vec2u) -> bool { return (a.x > b.x) | ((a.x == b.x) & (a.y < b.y)); }
${laneReduction(capabilities, 'laneBest', 'vec2u', 'select(b, a, beats(a, b))')}`;

const each = (code: (at: number) => string, separator?: string) => unroll(RUN, code, separator);
const ofRun = (pick: 'max' | 'min', of: (at: number) => string) =>
  `${pick}(${pick}(${of(0)}, ${of(1)}), ${pick}(${of(2)}, ${of(3)}))`;
const largestOf = (of: (at: number) => string) => ofRun('max', of);
const leastKey = (searching: boolean) => (searching ? 'keysOf(bitcast<vec4u>(vec4f(IMPOSSIBLE))).x + 1u' : '0u');
const isAllowed = '((masks[maskStarts[row] + column / 32u] >> (column % 32u)) & 1u) != 0u';

/** An item is one partition. `masks` has a bit for each column, from the row's `maskStarts` on. */
export const rankPartitionsKernel = template((capabilities: Capabilities, searching: boolean) => {
  const interfaces = {
    name: 'rankPartitions',
    buffers: {
      scores: 'read vec4u',
      partitions: 'write u32',
      ...(searching && ({ masks: 'read u32', maskStarts: 'read u32' } as const)),
    },
    uniforms: { ...SIZES, cells: 'u32' },
  } as const;
  const layout = { capabilities, cellSize: 4 } as const;
  return capabilities.parallelLanes
    ? byGroup<string, string>(layout, { ...interfaces, ...rankTogether(capabilities, searching) })
    : byItem<string, string>(layout, { ...interfaces, heavy: true, ...rankAlone(searching) });
});

/** A workgroup holds its partition in registers, and takes out the best that is left, once for each pick. */
function rankTogether(capabilities: Capabilities, searching: boolean) {
  const softmax = `
  let highest = laneMax(max(IMPOSSIBLE, largest(${largestOf((at) => `bitcast<vec4f>(bits${at})`)})));
  let denominator = laneSum(total(${each((at) => `exp(max(bitcast<vec4f>(bits${at}) - highest, vec4f(-100.0)))`, ' + ')}));
  if (lane == 0u) {
    partitions[headerAt(item)] = bitcast<u32>(highest);
    partitions[headerAt(item) + 1u] = bitcast<u32>(denominator);
  }`;
  return {
    declarations: `${PARTITIONS}${KEYS}${bestPickFunctions(capabilities)}
fn isOpen(row: u32, column: u32) -> bool { return column < params.columns${searching ? ` && ${isAllowed}` : ''}; }
// One more than the keys, so that 0 can stand for a column that is out of the running.
fn openKeys(row: u32, columns: vec4u, bits: vec4u) -> vec4u {
  let keys = min(keysOf(bits), vec4u(2u * INFINITY + 1u));
  let open = vec4<bool>(${unroll(4, (part) => `isOpen(row, columns[${part}])`, ', ')});
  return select(vec4u(), keys + 1u, open & (keys >= vec4u(${leastKey(searching)})));
}`,
    body: `
  let row = params.firstRow + item / params.cells;
  let rowStart = row * params.columns;
  let start = rowStart / 4u + item % params.cells * ${RUN}u * LANES + lane;
  let end = (rowStart + params.columns + 3u) / 4u;
  ${each(
    (at) => `
  let bits${at} = atEdge(start + ${at}u * LANES, end, rowStart);
  let columns${at} = 4u * (start + ${at}u * LANES) + vec4u(0u, 1u, 2u, 3u) - rowStart;
  var keys${at} = openKeys(row, columns${at}, bits${at});`,
  )}${searching ? softmax : ''}
  for (var place = 0u; place < params.capacity; place++) {
    let keys = ${largestOf((at) => `keys${at}`)};
    let key = ${largestOf((part) => `keys[${part}]`)};
    let holders = ${ofRun('min', (at) => `select(vec4u(NO_TOKEN), columns${at}, keys${at} == vec4u(key))`)};
    let best = laneBest(vec2u(key, select(${ofRun('min', (part) => `holders[${part}]`)}, NO_TOKEN, key == 0u)));
    ${each((at) => `keys${at} = select(keys${at}, vec4u(), columns${at} == vec4u(best.y));`)}
    if (lane == 0u) {
      partitions[pickAt(item, place)] = best.x;
      partitions[pickAt(item, place) + 1u] = best.y;
    }
  }
  if (lane == 0u) { partitions[headerAt(item) + 2u] = 0u; }`,
  };
}

/** One invocation reads its partition in order, and inserts the few scores that beat its last pick. */
function rankAlone(searching: boolean) {
  const rescale = `
      let raised = max(runningMax, largest(${largestOf((at) => `bitcast<vec4f>(bits${at})`)}));
      denominator *= share(vec4f(runningMax), raised);
      runningMax = raised;`;
  const absorb = `
    denominator += ${each((at) => `share(bitcast<vec4f>(bits${at}), runningMax)`, ' + ')};`;
  return {
    declarations: `${PARTITIONS}${KEYS}
fn share(score: vec4f, runningMax: f32) -> vec4f { return exp(score - runningMax); }
// Puts a pick in its place among the \`kept\` that there are. The last may drop out.
fn insert(item: u32, kept: u32, key: u32, column: u32) {
  var at = pickAt(item, min(kept, params.capacity - 1u));
  for (; at > pickAt(item, 0u) && partitions[at - 2u] < key; at -= 2u) {
    partitions[at] = partitions[at - 2u];
    partitions[at + 1u] = partitions[at - 1u];
  }
  partitions[at] = key;
  partitions[at + 1u] = column;
}`,
    body: `
  let row = params.firstRow + index / params.cells;
  let rowStart = row * params.columns;
  let firstCell = rowStart / 4u;
  let endCell = (rowStart + params.columns + 3u) / 4u;
  let span = (endCell - firstCell + params.cells - 1u) / params.cells;
  let start = firstCell + index % params.cells * span;
  let end = min(start + span, endCell);
  var kept = 0u;
  var needed = ${leastKey(searching)};
  var runningMax = IMPOSSIBLE;
  var denominator = vec4f();
  for (var cell = start; cell < end; cell += ${RUN}u) {
    ${each((at) => `var bits${at}: vec4u;`, ' ')}
    if (cell > firstCell && cell + ${RUN - 1}u + 1u < end) {
      ${each((at) => `bits${at} = scores[cell + ${at}u];`)}
    } else {
      ${each((at) => `bits${at} = atEdge(cell + ${at}u, end, rowStart);`)}
    }
    // Few runs hold anything worth keeping. A new largest score always is.
    if (any(${largestOf((at) => `keysOf(bits${at})`)} >= vec4u(needed))) {${searching ? rescale : ''}
      for (var within = cell; within < min(cell + ${RUN}u, end); within++) {
        let keys = min(keysOf(scores[within]), vec4u(2u * INFINITY + 1u));
        for (var part = 0u; part < 4u && any(keys >= vec4u(needed)); part++) {
          let column = 4u * within + part - rowStart;
          if (keys[part] >= needed && column < params.columns${searching ? ` && ${isAllowed}` : ''}) {
            insert(index, kept, keys[part], column);
            kept = min(kept + 1u, params.capacity);
            if (kept == params.capacity) { needed = partitions[pickAt(index, kept - 1u)] + 1u; }
          }
        }
      }
    }${searching ? absorb : ''}
  }
  if (kept < params.capacity) { partitions[pickAt(index, kept) + 1u] = NO_TOKEN; }
  partitions[headerAt(index)] = bitcast<u32>(runningMax);
  partitions[headerAt(index) + 1u] = bitcast<u32>(total(denominator));
  partitions[headerAt(index) + 2u] = 0u;`,
  };
}

/** The k largest go to `values` and `indices` [rows, k]. */
const FOR_TOP_K = {
  buffers: { values: 'write u32', indices: 'write u32' },
  uniforms: {},
  put: `
fn put(row: u32, place: u32, column: u32) {
  values[row * params.k + place] = scores[row * params.columns + column];
  indices[row * params.k + place] = column;
}`,
  before: '',
  after: '',
} as const;

/**
 * `ranked` [rows, k + 1] gets (token, log-probability): the k best, and last the row's `wanted` column. With
 * `labelled`, a column's token is labels[column].
 */
const FOR_SEARCH = {
  buffers: { wanted: 'read u32', labels: 'read u32', ranked: 'write u32' },
  uniforms: { normalise: 'u32', labelled: 'u32' },
  put: `
var<private> rowMax: f32;
var<private> logDenominator: f32;
fn header(item: u32, word: u32) -> f32 { return bitcast<f32>(partitions[headerAt(item) + word]); }
fn put(row: u32, place: u32, column: u32) {
  let at = 2u * (row * (params.k + 1u) + place);
  var token = column;
  var score = IMPOSSIBLE;
  if (column != NO_TOKEN) {
    score = bitcast<f32>(scores[row * params.columns + column]);
    if (params.labelled != 0u) { token = labels[column]; }
  }
  ranked[at] = token;
  ranked[at + 1u] = bitcast<u32>(score - rowMax - logDenominator);
}`,
  before: `
  var highest = IMPOSSIBLE;
  ${EACH_CELL} { highest = max(highest, header(first + cell, 0u)); }
  rowMax = select(0.0, laneMax(highest), params.normalise != 0u);
  var sum = 0.0;
  ${EACH_CELL} { sum += header(first + cell, 1u) * exp(clamp(header(first + cell, 0u) - rowMax, -100.0, 0.0)); }
  logDenominator = select(0.0, log(laneSum(sum)), params.normalise != 0u);`,
  after: 'if (lane == 0u) { put(params.firstRow + row, params.k, wanted[params.firstRow + row]); }',
} as const;

/** Merges a row's partitions, which are its cells: best first, with ties to the lower column. */
export const rankMergeKernel = template((capabilities: Capabilities, searching: boolean) => {
  const { buffers, uniforms, put, before, after } = searching ? FOR_SEARCH : FOR_TOP_K;
  return byRow<string, string>(
    { capabilities, cellSize: 1 },
    {
      name: 'rankMerge',
      buffers: { scores: 'read u32', partitions: 'write u32', ...buffers },
      uniforms: { ...SIZES, k: 'u32', ...uniforms },
      declarations: `${PARTITIONS}${put}${bestPickFunctions(capabilities)}`,
      body: `${before}
  for (var place = 0u; place < params.k; place++) {
    var mine = vec2u(0u, NO_TOKEN);
    var source = 0u;
    ${EACH_CELL} {
      let merged = partitions[headerAt(first + cell) + 2u];
      if (merged == params.capacity) { continue; }
      let pick = vec2u(partitions[pickAt(first + cell, merged)], partitions[pickAt(first + cell, merged) + 1u]);
      if (pick.y != NO_TOKEN && beats(pick, mine)) {
        mine = pick;
        source = first + cell;
      }
    }
    let best = laneBest(mine);
    if (best.y != NO_TOKEN && best.y == mine.y) { partitions[headerAt(source) + 2u] += 1u; }
    if (lane == 0u) { put(params.firstRow + row, place, best.y); }
  }
  ${after}`,
    },
  );
});

/** Puts each pick's gradient in its column of a zeroed tensor. An item is one pick. */
export const topKBackwardKernel = template((capabilities: Capabilities) =>
  byItem(
    { capabilities, cellSize: 1 },
    {
      name: 'topKBackward',
      buffers: { gradient: 'read f32', indices: 'read u32', inputGradient: 'write f32' },
      uniforms: { k: 'u32', columns: 'u32' },
      body: 'inputGradient[index / params.k * params.columns + indices[index]] = gradient[index];',
    },
  ),
);
