// Finds where bunsetsu start: rules of grammar, and a linear classifier over hashed features of the words round each
// gap. It costs a few dozen look-ups a word, less than a trip to the GPU would.

import { LinearModel, type Random } from '@foreword/core';
import { UNSURE, verdictOf } from './grammar.ts';
import { scriptsOf, type Word } from './words.ts';

export interface Chunker {
  weights: Float32Array;
  /** Whether the weights correct the rules of grammar.ts. Those of the first release stand alone. */
  hasRules: boolean;
}

export const CHUNKER_SHAPE = [512, 256] as const;
const SIZE = CHUNKER_SHAPE[0] * CHUNKER_SHAPE[1];
const EPOCHS = 6;
/** The largest step of one passive-aggressive update. */
const MAX_STEP = 0.02;
/** A rule's verdict counts this much. Training asks for a margin of 1. */
const RULE_WEIGHT = 2;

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
/** Where each template ends in `OFFSETS`, which are those of its attributes from the word's own first. */
const ENDS = Int32Array.from(TEMPLATES, (_, template) => TEMPLATES.slice(0, template + 1).flat().length);
const OFFSETS = Int32Array.from(TEMPLATES.flat(), (own) => own.distance * ATTRIBUTES.length + own.attribute);

/** FNV-1a. With `hash`, it goes on from an earlier text. */
function hashOf(text: string, hash = 0x811c9dc5): number {
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash;
}

/** [words, attributes] */
function describe(words: readonly Word[]): Int32Array {
  const hashes = new Int32Array(words.length * ATTRIBUTES.length);
  let at = 0;
  for (const { key, lemma, pos, subPos, detail, form, cutFrom = '' } of words) {
    const word = subPos === '数' ? '0' : key;
    const coarse = hashOf(subPos, hashOf(pos));
    hashes[at++] = hashOf(word);
    hashes[at++] = hashOf(lemma);
    hashes[at++] = hashOf(form, hashOf(detail, coarse));
    hashes[at++] = coarse;
    hashes[at++] = hashOf(scriptsOf(key));
    hashes[at++] = hashOf(word[0]!);
    hashes[at++] = hashOf(word[word.length - 1]!);
    hashes[at++] = hashOf(cutFrom);
  }
  return hashes;
}

const features = new Int32Array(TEMPLATES.length);

/** What has been heard. `hashes` may go on past it. */
interface Heard {
  words: readonly Word[];
  hashes: Int32Array;
  hasRules: boolean;
  /** For each word: there is no stop yet, and no kanji between the commas round it, so it may be a piece of one word spelt in kana. */
  mayBeReading: boolean[];
}

const STOP = /[。!?]/;

function heardOf(words: readonly Word[], hashes: Int32Array, hasRules: boolean): Heard {
  const mayBeReading = words.map(() => hasRules && !STOP.test(words.at(-1)!.key));
  for (let start = 0, end = 1; end <= words.length; end++) {
    if (end < words.length && words[end]!.key !== '、') continue;
    if (words.slice(start, end).some(({ key }) => scriptsOf(key).includes('H')))
      mayBeReading.fill(false, start, end + 1);
    start = end + 1;
  }
  return { words, hashes, hasRules, mayBeReading };
}

/**
 * Leaves the gap's features in `features`. Each verdict has weights of its own, and readings too, so that what is
 * learnt about those or about compounds does not spoil a rule.
 */
function scoreGap(model: LinearModel, { words, hashes, hasRules, mayBeReading }: Heard, gap: number): number {
  const verdict = hasRules ? verdictOf(words, gap) : UNSURE;
  const kind = Math.sign(verdict) + (mayBeReading[gap] ? 3 : 0);
  const [own, heard] = [gap * ATTRIBUTES.length, words.length * ATTRIBUTES.length];
  for (let template = 0, part = 0; template < ENDS.length; template++) {
    let hash = template + kind * ENDS.length;
    for (; part < ENDS[template]!; part++) {
      const at = own + OFFSETS[part]!;
      hash = Math.imul(hash ^ (at >= 0 && at < heard ? hashes[at]! : 0) ^ (hash >>> 15), 0x85ebca6b) + 1;
    }
    features[template] = hash ^ (hash >>> 16);
  }
  return RULE_WEIGHT * verdict + model.score(features);
}

const withoutAsides = (words: readonly Word[]) => words.filter(({ isAside }) => !isAside);

/** Groups a sentence's words into chunks. An aside stays with the word before it. */
export function findChunks({ weights, hasRules }: Chunker, words: readonly Word[]): Word[][] {
  const main = withoutAsides(words);
  const heard = heardOf(main, describe(main), hasRules);
  const model = new LinearModel(weights);
  const startsAt = (gap: number) => gap > 0 && scoreGap(model, heard, gap) > 0;
  const chunks: Word[][] = [];
  let gap = 0;
  for (const word of words) {
    if ((!word.isAside && startsAt(gap++)) || chunks.length === 0) chunks.push([word]);
    else chunks[chunks.length - 1]!.push(word);
  }
  return chunks;
}

export interface ChunkerExample {
  words: readonly Word[];
  hashes: Int32Array;
  /** For each word, 1 if it starts a chunk, else -1. */
  labels: Int8Array;
}

export function chunkerExample(words: readonly Word[], starts: readonly number[]): ChunkerExample {
  const main = withoutAsides(words);
  const labels = Int8Array.from(main, ({ start }, index) =>
    starts.some((offset) => offset <= start && offset >= (main[index - 1]?.end ?? 0)) ? 1 : -1,
  );
  return { words: main, hashes: describe(main), labels };
}

/** Averaged passive-aggressive learning. Each sentence is also shown broken off at a random word. */
export function trainChunker(examples: ChunkerExample[], random: Random, initial?: Chunker): Chunker {
  const model = new LinearModel(initial?.weights.slice() ?? new Float32Array(SIZE));
  const hasRules = initial?.hasRules ?? true;
  // Each update times its time. The mean of the weights over all times follows from this.
  const timed = new LinearModel(new Float64Array(SIZE));
  let time = 1;
  function learn({ words, hashes, labels }: ChunkerExample, first: number, count: number): void {
    const heard = heardOf(words.slice(0, count), hashes, hasRules);
    for (let gap = Math.max(1, first); gap < count; gap++, time++) {
      const hingeLoss = 1 - labels[gap]! * scoreGap(model, heard, gap);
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
  return { weights: model.weights.map((weight, feature) => weight - timed.weights[feature]! / time), hasRules };
}
