// Finds where bunsetsu start: a linear classifier over hashed features of the words round each gap.
// It costs a few dozen look-ups a word, less than a trip to the GPU would.

import { LinearModel, type Random } from '@foreword/core';
import { scriptsOf, type Word } from './words.ts';

export const CHUNKER_SHAPE = [512, 256] as const;
const SIZE = CHUNKER_SHAPE[0] * CHUNKER_SHAPE[1];
const EPOCHS = 6;
/** The largest step of one passive-aggressive update. */
const MAX_STEP = 0.02;

const ATTRIBUTES = ['word', 'lemma', 'tag', 'pos', 'script', 'first', 'last', 'cut'] as const;

/** Each feature joins attributes of words at these distances from the one that may start a chunk. */
const TEMPLATES = `
  word0, word-1, word1, word-2, tag0, tag-1, tag1, tag-2, cut0, cut1 word0, cut-1 word0,
  word-1 word0, word0 word1, word-2 word-1, tag-1 tag0, pos-1 pos0, tag0 tag1, tag-2 tag-1,
  word-1 tag0, tag-1 word0, pos-1 lemma0, word-1 lemma0, word0 pos1, tag0 word1, word-2 pos-1 pos0,
  pos-2 pos-1 pos0, pos-1 pos0 pos1, pos-1 pos0 word1, pos-2 word-1 lemma0, pos-2 word-1 pos0, word-2 word-1 lemma0,
  word-1 word0 word1, pos-1 word0 word1, lemma0 word1 lemma2, pos-3 pos-2 pos-1 pos0, pos-1 pos0 pos1 pos2,
  script-1 script0, script-2 script-1 script0 script1, last-1 first0, last-1 pos0, pos-1 first0, pos-1 last0,
  word-1 script0, script-1 word0, cut0 pos-2, cut0 word1 pos2`
  .split(',')
  .map((template) =>
    Array.from(template.matchAll(/([a-z]+)(-?\d)/g), ([, name, distance]) => ({
      attribute: (ATTRIBUTES as readonly string[]).indexOf(name!),
      distance: Number(distance),
    })),
  );

function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash;
}

/** [words, attributes] */
function describe(words: readonly Word[]): Int32Array {
  const hashes = new Int32Array(words.length * ATTRIBUTES.length);
  for (const [index, { key, lemma, pos, subPos, detail, form, cutFrom = '' }] of words.entries()) {
    const word = subPos === '数' ? '0' : key;
    const values = [word, lemma, pos + subPos + detail + form, pos + subPos, scriptsOf(key), word[0]!, word.at(-1)!];
    hashes.set([...values, cutFrom].map(hashOf), index * ATTRIBUTES.length);
  }
  return hashes;
}

const features = new Int32Array(TEMPLATES.length);

/** Leaves the gap's features in `features`. Only the first `count` words have been heard. */
function scoreGap(model: LinearModel, hashes: Int32Array, gap: number, count: number): number {
  for (let template = 0; template < TEMPLATES.length; template++) {
    let hash = template;
    for (const { attribute, distance } of TEMPLATES[template]!) {
      const index = gap + distance;
      const value = index >= 0 && index < count ? hashes[index * ATTRIBUTES.length + attribute]! : 0;
      hash = Math.imul(hash ^ value ^ (hash >>> 15), 0x85ebca6b) + 1;
    }
    features[template] = hash ^ (hash >>> 16);
  }
  return model.score(features);
}

/** Groups a sentence's words into chunks. An aside stays with the word before it. */
export function findChunks(weights: Float32Array, words: readonly Word[]): Word[][] {
  const main = words.filter(({ isAside }) => !isAside);
  const hashes = describe(main);
  const model = new LinearModel(weights);
  const chunks: Word[][] = [];
  let gap = 0;
  for (const word of words) {
    const starts = !word.isAside && scoreGap(model, hashes, gap++, main.length) > 0;
    if (starts || chunks.length === 0) chunks.push([]);
    chunks.at(-1)!.push(word);
  }
  return chunks;
}

export interface ChunkerExample {
  hashes: Int32Array;
  /** For each word, 1 if it starts a chunk, else -1. */
  labels: Int8Array;
}

export function chunkerExample(words: readonly Word[], starts: readonly number[]): ChunkerExample {
  const main = words.filter(({ isAside }) => !isAside);
  const labels = Int8Array.from(main, ({ start }, index) =>
    starts.some((offset) => offset <= start && offset >= (main[index - 1]?.end ?? 0)) ? 1 : -1,
  );
  return { hashes: describe(main), labels };
}

/** Averaged passive-aggressive learning. Each sentence is also shown broken off at a random word. */
export function trainChunker(examples: ChunkerExample[], random: Random, initial?: Float32Array): Float32Array {
  const model = new LinearModel(initial?.slice() ?? new Float32Array(SIZE));
  // Each update times its time. The mean of the weights over all times follows from this.
  const timed = new LinearModel(new Float64Array(SIZE));
  let time = 1;
  function learn({ hashes, labels }: ChunkerExample, first: number, count: number): void {
    for (let gap = Math.max(1, first); gap < count; gap++, time++) {
      const hingeLoss = 1 - labels[gap]! * scoreGap(model, hashes, gap, count);
      if (hingeLoss <= 0) continue;
      const step = labels[gap]! * Math.min(MAX_STEP, hingeLoss / features.length);
      model.update(features, step);
      timed.update(features, step * time);
    }
  }
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    for (const example of random.shuffle(examples)) {
      const heard = 1 + random.integer(example.labels.length);
      learn(example, 1, example.labels.length);
      learn(example, heard - 2, heard);
    }
  }
  return model.weights.map((weight, feature) => weight - timed.weights[feature]! / time);
}
