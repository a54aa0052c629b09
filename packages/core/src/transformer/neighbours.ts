// The datastores of a batch's sentences on the device: decoder states over remembered translations, and what came next.

import { neighbourBonusKernel, neighbourQueryKernel } from '@foreword/kernels';
import { eachRange, runSpread } from '../ops/spread.ts';
import type { Gpu } from '../runtime/gpu.ts';
import type { Tensor } from '../runtime/tensor.ts';

/** A state from `decoder.states`, and the token that followed it. */
export interface Neighbour {
  state: Float32Array;
  token: number;
}

/** Tuned with t5-small on software messages and medical text. An equal state adds `strength` to its token's logit. */
const BONUS = { temperature: 0.05, floor: 0.3, strength: 13 };

type Datastore = readonly Neighbour[];

/** Its keys, and before them their mean and deviation. */
const rowsOf = ({ length }: Datastore) => length + 2;

/** The datastores of as many neighbouring sentences as fit one binding. */
class Table {
  readonly #table: Tensor;
  readonly #groups: Tensor<'u32'>;
  /** For each of its sentences, as the kernels' `spans` has it. */
  readonly #spans = new Map<number, number[]>();
  /** A search's steps give the same list for as long as their rows stay the same. */
  #last: { sentences: readonly number[]; spans: Tensor<'u32'> } | undefined;

  constructor(gpu: Gpu, width: number, datastores: ReadonlyMap<number, Datastore>) {
    const rows = [...datastores.values()].reduce((sum, datastore) => sum + rowsOf(datastore), 0);
    const table = new Float32Array(rows * width);
    const groups: number[] = [];
    let row = 0;
    for (const [sentence, datastore] of datastores) {
      const sorted = datastore.toSorted((a, b) => a.token - b.token);
      const firstGroup = groups.length / 4;
      standardise(sorted, table.subarray(row * width), width);
      for (const [at, { token }] of sorted.entries()) {
        if (token !== sorted[at - 1]?.token) groups.push(token, row + 2 + at, 0, 0);
        groups[groups.length - 2]!++;
      }
      this.#spans.set(sentence, [row, firstGroup, groups.length / 4 - firstGroup, 0]);
      row += rowsOf(sorted);
    }
    this.#table = gpu.upload(table, [rows, width]).keep();
    this.#groups = gpu.upload(Uint32Array.from([...groups, 0, 0, 0, 0])).keep();
  }

  /** The rows of other sentences have no groups here, and are left as they are. */
  steer(logits: Tensor, states: Tensor, sentences: readonly number[]): void {
    const { gpu } = logits;
    const stride = sentences.reduce((most, sentence) => Math.max(most, this.#spans.get(sentence)?.[2] ?? 0), 0);
    if (stride === 0) return;
    if (this.#last?.sentences !== sentences) {
      const words = Uint32Array.from(sentences.flatMap((sentence) => this.#spans.get(sentence) ?? [0, 0, 0, 0]));
      this.#last?.spans.dispose();
      this.#last = { sentences, spans: gpu.upload(words, [sentences.length, 4]).keep() };
    }
    const { spans } = this.#last;
    const [table, groups, queries, cells] = [this.#table, this.#groups, gpu.empty(states.shape), states.columns / 4];
    runSpread(
      gpu,
      neighbourQueryKernel(gpu.capabilities),
      { states, table, spans, queries },
      { count: states.rows, cells },
    );
    eachRange({ logits, queries, spans }, (rows, { count }) => {
      const uniforms = { ...BONUS, count: count * stride, cells, stride, vocabulary: logits.columns };
      runSpread(gpu, neighbourBonusKernel(gpu.capabilities), { ...rows, table, keyGroups: groups }, uniforms);
    });
  }

  dispose(): void {
    this.#table.dispose();
    this.#groups.dispose();
    this.#last?.spans.dispose();
  }
}

export class Neighbours {
  readonly #tables: Table[];

  /** One list for each sentence, which may be empty. */
  constructor(gpu: Gpu, width: number, datastores: readonly Datastore[]) {
    const mostRows = Math.floor(gpu.maxBindingBytes / (4 * width));
    const parts: Map<number, Datastore>[] = [];
    let room = 0;
    for (const [sentence, datastore] of datastores.entries()) {
      if (rowsOf(datastore) > mostRows) {
        throw new RangeError(`A sentence has ${datastore.length} neighbours, which do not fit this adapter`);
      }
      if (rowsOf(datastore) > room) {
        parts.push(new Map());
        room = mostRows;
      }
      parts.at(-1)!.set(sentence, datastore);
      room -= rowsOf(datastore);
    }
    this.#tables = parts.map((part) => new Table(gpu, width, part));
  }

  /** Changes the logits in place. `sentences` has each row's. */
  steer(logits: Tensor, states: Tensor, sentences: readonly number[]): void {
    for (const table of this.#tables) table.steer(logits, states, sentences);
  }

  dispose(): void {
    for (const table of this.#tables) table.dispose();
  }
}

/** Writes the mean, one over the deviation, and then the keys. A few dimensions would outweigh all others without it. */
function standardise(neighbours: readonly Neighbour[], rows: Float32Array, width: number): void {
  const [sums, squares] = [new Float64Array(width), new Float64Array(width)];
  for (const { state } of neighbours) {
    for (let i = 0; i < width; i++) {
      sums[i]! += state[i]!;
      squares[i]! += state[i]! ** 2;
    }
  }
  const count = neighbours.length || 1;
  const variances = squares.map((square, i) => Math.max(0, square / count - (sums[i]! / count) ** 2));
  // A dimension that hardly varies among a few keys must not magnify the noise in it.
  const least = 1e-3 * variances.toSorted()[width >> 1]! + 1e-12;
  for (let i = 0; i < width; i++) [rows[i], rows[width + i]] = [sums[i]! / count, (variances[i]! + least) ** -0.5];
  for (const [at, { state }] of neighbours.entries()) {
    const key = rows.subarray((at + 2) * width, (at + 3) * width);
    let length = 1e-12;
    for (let i = 0; i < width; i++) {
      key[i] = (state[i]! - rows[i]!) * rows[width + i]!;
      length += key[i]! ** 2;
    }
    for (let i = 0, factor = length ** -0.5; i < width; i++) key[i]! *= factor;
  }
}
