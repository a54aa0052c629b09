// Weights as a run of safetensors files of limited size, so that one file at a time is in memory.
// A weight that is too large for one goes on in the next, under the same name.

import { ModelError } from '../errors.ts';
import type { Model, Weight, WeightStorage, WeightStream, Weights } from './model.ts';
import { countValues } from './safetensors.ts';
import { freeIfUnshared, markUnshared } from './spent.ts';
import {
  asWeight,
  decodeWeights,
  encodePacked,
  heldForm,
  type PackedWeight,
  packWeight,
  storageOf,
} from './weights.ts';

const SHARD_BYTES = 64 * 2 ** 20;

type Holder = Pick<Model, 'weights' | 'weightStream'>;

const bytesOf = ({ values, scales }: PackedWeight) => values.byteLength + (scales?.byteLength ?? 0);

function sliceRows({ shape, values, scales }: PackedWeight, start: number, end: number): PackedWeight {
  const [rows = 1, ...rest] = shape;
  const part = <Values extends PackedWeight['values']>(all: Values) =>
    all.subarray((start * all.length) / rows, (end * all.length) / rows) as Values;
  return { shape: [end - start, ...rest], values: part(values), scales: scales && part(scales) };
}

const misfit = (name: string) => new ModelError(`The parts of the weight "${name}" do not fit together.`);

function sameType<Values extends PackedWeight['values']>(like: Values, length: number): Values {
  return new (like.constructor as new (length: number) => Values)(length);
}

function joinRows(name: string, parts: readonly PackedWeight[]): PackedWeight {
  const first = parts[0]!;
  if (parts.length === 1) return first;
  const kindOf = (part: PackedWeight) => [storageOf(part), part.shape.length, ...part.shape.slice(1)].join();
  if (first.shape.length === 0 || parts.some((part) => kindOf(part) !== kindOf(first))) throw misfit(name);
  const rows = parts.reduce((sum, { shape }) => sum + shape[0]!, 0);
  return {
    shape: [rows, ...first.shape.slice(1)],
    values: concatenate(parts.map(({ values }) => values)),
    scales: first.scales && concatenate(parts.map(({ scales }) => scales!)),
  };
}

function concatenate<Values extends PackedWeight['values']>(parts: Values[]): Values {
  const joined = sameType(
    parts[0]!,
    parts.reduce((sum, { length }) => sum + length, 0),
  );
  let offset = 0;
  for (const part of parts) {
    joined.set(part, offset);
    offset += part.length;
  }
  return joined;
}

async function* allRows({ weights, weightStream }: Holder): ReturnType<WeightStream> {
  yield* weights;
  if (weightStream) yield* weightStream();
}

/** What a reader expects. A weight in several parts then needs little more memory than it takes in this storage. */
export interface Expected {
  shapes: ReadonlyMap<string, readonly number[]>;
  storage: WeightStorage;
}

/** Gathers the parts of one weight. */
class Gathering {
  readonly name: string;
  readonly #expected: Expected | undefined;
  #only: Weight | undefined;
  readonly #parts: PackedWeight[] = [];
  /** Has the expected shape. Parts are copied into it as they come, so that their files can be freed. */
  #whole: PackedWeight | undefined;
  #rows = 0;

  constructor(name: string, first: Weight, expected?: Expected) {
    this.name = name;
    this.#only = first;
    this.#expected = expected;
  }

  add(next: Weight): void {
    for (const part of this.#only ? [this.#only, next] : [next]) {
      const shape = this.#expected?.shapes.get(this.name);
      if (shape) this.#copy(packWeight(this.name, part, this.#expected!.storage), shape);
      else this.#parts.push(heldForm(part));
    }
    this.#only = undefined;
  }

  get isCopy(): boolean {
    return this.#whole !== undefined;
  }

  take(): Weight {
    if (this.#whole) markUnshared(this.#whole.values);
    return (
      this.#only ?? asWeight(this.#whole ? sliceRows(this.#whole, 0, this.#rows) : joinRows(this.name, this.#parts))
    );
  }

  #copy(part: PackedWeight, shape: readonly number[]): void {
    const [rows = 0, ...rest] = shape;
    const end = this.#rows + part.shape[0]!;
    if (!(end <= rows) || `${part.shape.slice(1)}` !== `${rest}`) throw misfit(this.name);
    this.#whole ??= {
      shape,
      values: sameType(part.values, countValues(shape)),
      scales: part.scales && new Float32Array(countValues(shape.slice(0, -1))),
    };
    const { values, scales } = sliceRows(this.#whole, this.#rows, end);
    values.set(part.values);
    scales?.set(part.scales!);
    this.#rows = end;
  }
}

/**
 * Each of a model's weights, whole and still packed, whether it is in memory or in the model's stream.
 * With `expected`, a weight from the stream lasts only until the next is asked for.
 */
export async function* eachWeight(model: Holder, expected?: Expected): AsyncGenerator<[name: string, weight: Weight]> {
  let current: Gathering | undefined;
  const buffers = new Set<ArrayBufferLike>();
  const bufferOf = (weight: Weight) => heldForm(weight).values.buffer;
  function freeAllBut(rows?: Weight): void {
    const needed = rows && bufferOf(rows);
    for (const buffer of buffers) if (buffer !== needed && buffers.delete(buffer)) freeIfUnshared(buffer);
  }
  function* finish(gathered: Gathering): Generator<[string, Weight]> {
    const weight = gathered.take();
    if (gathered.isCopy) buffers.add(bufferOf(weight));
    yield [gathered.name, weight];
  }

  for await (const [name, rows] of allRows(model)) {
    if (current?.name === name) current.add(rows);
    else {
      if (current) yield* finish(current);
      current = new Gathering(name, rows, expected);
    }
    if (!expected?.shapes.has(name) || model.weights.get(name) === rows) continue;
    freeAllBut(rows);
    buffers.add(bufferOf(rows));
  }
  if (current) yield* finish(current);
  freeAllBut();
}

/** The model with all its weights in `weights`. */
export async function inMemory<Own extends Holder>(model: Own): Promise<Own> {
  const weights: Weights = new Map();
  for await (const [name, weight] of eachWeight(model)) weights.set(name, weight);
  const { weightStream: _read, ...rest } = model;
  return { ...rest, weights } as Own;
}

/** At least one file. A weight that fits one file is never split. */
export async function* encodeShards(model: Model, shardBytes = SHARD_BYTES): AsyncGenerator<Uint8Array> {
  const held = new Map<string, PackedWeight[]>();
  let heldBytes = 0;
  /** Takes out all but the weight that is `unfinished`. */
  function takeShard(unfinished?: string): Uint8Array {
    const taken = [...held].filter(([name]) => name !== unfinished);
    for (const [name, parts] of taken) {
      held.delete(name);
      for (const part of parts) heldBytes -= bytesOf(part);
    }
    return encodePacked(taken.map(([name, parts]) => [name, joinRows(name, parts)]));
  }
  function hold(name: string, rows: PackedWeight): void {
    held.set(name, [...(held.get(name) ?? []), rows]);
    heldBytes += bytesOf(rows);
  }

  for await (const [name, weight] of allRows(model)) {
    let rest = packWeight(name, weight, model.info.storage);
    if (heldBytes + bytesOf(rest) > shardBytes && held.size > Number(held.has(name))) yield takeShard(name);
    while (heldBytes + bytesOf(rest) > shardBytes && (held.size > 0 || rest.shape[0]! > 1)) {
      const rows = rest.shape[0]!;
      const fitting = Math.max(Number(held.size === 0), Math.floor((rows * (shardBytes - heldBytes)) / bytesOf(rest)));
      if (fitting > 0) hold(name, sliceRows(rest, 0, fitting));
      yield takeShard();
      rest = sliceRows(rest, fitting, rows);
    }
    hold(name, rest);
  }
  yield takeShard();
}

export async function* decodeShards(shards: AsyncIterable<Uint8Array>): ReturnType<WeightStream> {
  let last: string | undefined;
  for await (const bytes of shards) {
    const weights = [...decodeWeights(bytes, { views: true })];
    // A file orders its tensors by type, so the one that goes on from the file before need not be first.
    weights.sort(([a], [b]) => Number(b === last) - Number(a === last));
    last = weights.at(-1)?.[0];
    yield* weights;
  }
}
