// A translation memory: it finds a source exactly, or the few that are most like it. Adding costs only an index of words.

import type { TranslationMemory } from '@foreword/core';
import type { SentencePair } from '@foreword/text';
import { distance } from 'fastest-levenshtein';
import { firstWhere } from '../rewrite.ts';
import { phrasePattern } from './phrase.ts';

const TAG = /<\/?(?:\d+|[A-Za-z][\w:.-]*(?:\s[^<>]*)?)\/?>/g;
const WORD = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]|%?[\p{L}\p{M}\p{N}]+|\S/gu;
/** Words choose this many sources, and those are ranked by pairs of words too. */
const SHORTLIST = 64;
/** Of the sources that have a common word, only the latest are looked at. */
const MOST_POSTINGS = 4000;
/** What a word is still worth once a chosen source has it, so that the next ones bring other words. */
const COVERED = 0.5;
/** Words choose this many sources to compare character by character. */
const COMPARED = 300;
/** A source of so few words may share none with a close match, as `Printer` and `Printers` do. */
const FEW_WORDS = 3;

export interface Match {
  /** As `add` gave it. */
  id: number;
  /** 100 only for the same text, with the same case and with tags in the same places. */
  percent: number;
}

const wordsOf = (text: string) => text.replace(TAG, '').toLowerCase().match(WORD) ?? [];
const keyOf = (text: string) => text.replace(TAG, '').normalize('NFC').replace(/\s+/g, ' ').trim();

function gramsOf(text: string): Set<string> {
  const words = wordsOf(text);
  return new Set([...words, ...[...words, ''].map((word, i) => `${words[i - 1] ?? ''} ${word}`)]);
}

function append<Key>(lists: Map<Key, number[]>, key: Key, id: number): void {
  const list = lists.get(key);
  if (!list) lists.set(key, [id]);
  else if (list.at(-1) !== id) list.push(id);
}

export class Memory implements TranslationMemory {
  readonly #base: TranslationMemory | undefined;
  #version = 0;
  #pairs: SentencePair[] = [];
  #lengths: number[] = [];
  readonly #byKey = new Map<string, number[]>();
  readonly #postings = new Map<string, number[]>();

  /** It also has all that `base` has, and never changes that. */
  constructor(pairs: Iterable<SentencePair> = [], base?: TranslationMemory) {
    this.#base = base;
    for (const [source, target] of pairs) this.add(source, target);
  }

  get version(): number {
    return this.#version + (this.#base?.version ?? 0);
  }

  /** How many pairs were added. */
  get size(): number {
    return this.#pairs.length;
  }

  /** It replaces any earlier translation of the source. An empty one takes that back. Gives the pair's id. */
  add(source: string, target: string): number {
    const id = this.#pairs.push([source.trim(), target.trim()]) - 1;
    const words = wordsOf(source);
    this.#lengths.push(words.length);
    append(this.#byKey, keyOf(source), id);
    for (const word of words) append(this.#postings, word, id);
    this.#version++;
    return id;
  }

  pair(id: number): SentencePair {
    return this.#pairs[id]!;
  }

  /** As if the pair had never been added, so an earlier translation of its source counts again. */
  remove(id: number): void {
    const [source] = this.pair(id);
    const key = keyOf(source);
    this.#pairs[id] = [source, ''];
    this.#byKey.set(
      key,
      this.#byKey.get(key)!.filter((other) => other !== id),
    );
    this.#version++;
  }

  clear(): void {
    [this.#pairs, this.#lengths] = [[], []];
    this.#byKey.clear();
    this.#postings.clear();
    this.#version++;
  }

  /** The memory as it was when it had `size` pairs. */
  upTo(size: number): TranslationMemory {
    return {
      version: size,
      exact: (source) => this.exact(source, size),
      similar: (source, count) => this.similar(source, count, size),
    };
  }

  exact(source: string, size = this.size): SentencePair | undefined {
    const pair = this.#pairs[this.#latest(source, size) ?? -1];
    return pair?.[1] ? pair : this.#base?.exact(source);
  }

  similar(source: string, count: number, size = this.size): SentencePair[] {
    const own: SentencePair[] = [];
    for (const id of this.#ranked(source, size)) {
      const pair = this.#pairs[id]!;
      if (pair[1] !== '' && this.#latest(pair[0], size) === id && own.push(pair) === SHORTLIST) break;
    }
    const inherited =
      this.#base?.similar(source, count).filter(([other]) => this.#latest(other, size) === undefined) ?? [];
    return covering(source, [...own, ...inherited], count);
  }

  /** Fuzzy matches by edit distance on characters, among its own pairs and earlier translations too. The best and latest first. */
  matches(source: string, leastPercent: number): Match[] {
    const key = keyOf(source);
    const lower = key.toLowerCase();
    const ids = new Set([...(this.#byKey.get(key) ?? []), ...this.#ranked(source, this.size).slice(0, COMPARED)]);
    if (wordsOf(source).length <= FEW_WORDS) {
      for (const [id, length] of this.#lengths.entries()) if (length <= FEW_WORDS + 1) ids.add(id);
    }
    const found = [...ids].flatMap((id) => {
      const pair = this.#pairs[id]!;
      const own = keyOf(pair[0]);
      const longest = Math.max(own.length, key.length);
      const likeness = (edits: number) => Math.floor((100 * (longest - edits)) / longest);
      if (pair[1] === '' || !(likeness(Math.abs(own.length - key.length)) >= leastPercent)) return [];
      const isSame = own === key && withTagsOf(source, pair) !== undefined;
      const percent = isSame ? 100 : Math.min(99, likeness(distance(lower, own.toLowerCase())));
      return percent >= leastPercent ? { id, percent } : [];
    });
    return found.sort((a, b) => b.percent - a.percent || b.id - a.id);
  }

  /** The ids of its own pairs that have the phrase on either side, in any case and across tags. The latest first. */
  *search(phrase: string): Generator<number> {
    const pattern = phrasePattern(keyOf(phrase));
    for (let id = this.size - 1; id >= 0; id--) {
      const pair = this.#pairs[id]!;
      if (pair[1] !== '' && pair.some((text) => keyOf(text).search(pattern) >= 0)) yield id;
    }
  }

  /** The ids of the sources that share words with this one, the most alike first. */
  #ranked(source: string, size: number): number[] {
    const scores = new Map<number, number>();
    for (const word of new Set(wordsOf(source))) {
      const ids = this.#postings.get(word) ?? [];
      const end = firstWhere(ids, (id) => id >= size);
      const weight = Math.log(1 + size / (end + 0.5));
      for (let at = Math.max(0, end - MOST_POSTINGS); at < end; at++)
        scores.set(ids[at]!, (scores.get(ids[at]!) ?? 0) + weight);
    }
    const length = wordsOf(source).length;
    return Array.from(scores, ([id, score]) => [id, score / Math.sqrt(length + this.#lengths[id]!)] as const)
      .sort((a, b) => b[1] - a[1] || b[0] - a[0])
      .map(([id]) => id);
  }

  #latest(source: string, size: number): number | undefined {
    return this.#byKey.get(keyOf(source))?.findLast((id) => id < size);
  }
}

/** Picks one after the other the pair that has most of what the source has, and the ones before it lacked. */
function covering(source: string, pairs: readonly SentencePair[], count: number): SentencePair[] {
  const wanted = gramsOf(source);
  const options = pairs.map((pair) => {
    const grams = gramsOf(pair[0]);
    return { pair, shared: [...grams].filter((gram) => wanted.has(gram)), norm: Math.sqrt(grams.size + wanted.size) };
  });
  const counts = new Map<string, number>();
  for (const { shared } of options) for (const gram of shared) counts.set(gram, (counts.get(gram) ?? 0) + 1);
  const weights = new Map([...counts].map(([gram, own]) => [gram, Math.log(2 + (4 * SHORTLIST) / own)]));
  const chosen: SentencePair[] = [];
  while (options.length > 0 && chosen.length < count) {
    const worths = options.map(({ shared, norm }) => shared.reduce((sum, gram) => sum + weights.get(gram)!, 0) / norm);
    const { pair, shared } = options.splice(worths.indexOf(Math.max(...worths)), 1)[0]!;
    for (const gram of shared) weights.set(gram, COVERED * weights.get(gram)!);
    chosen.push(pair);
  }
  return chosen;
}

/** The translation that the memory has for this very text, with the text's own tags and outer spaces. */
export function recalled(memory: TranslationMemory, text: string): string | undefined {
  const pair = memory.exact(text);
  const target = pair && withTagsOf(text, pair);
  return target && text.replace(/\S(?:.*\S)?/s, () => target);
}

/** The remembered translation with the tags of `source`, or `undefined` if they do not stand where its own did. */
function withTagsOf(source: string, pair: SentencePair): string | undefined {
  const shapeOf = (text: string) =>
    text
      .normalize('NFC')
      .replace(TAG, (tag) => (tag[1] === '/' ? '\u0001' : '\u0002'))
      .replace(/\s+/g, ' ')
      .trim();
  return shapeOf(source) === shapeOf(pair[0]) ? retagged(source, pair) : undefined;
}

/** The same for a source with other words. Its tags have to open and close in the same order as the remembered ones. */
export function retagged(source: string, [remembered, target]: SentencePair): string | undefined {
  const [tags, own] = [source.match(TAG) ?? [], remembered.match(TAG) ?? []];
  if (tags.length !== own.length || tags.some((tag, i) => (tag[1] === '/') !== (own[i]![1] === '/'))) return undefined;
  const unused = own.map((tag, i) => [tag, tags[i]!]);
  let isSound = true;
  const text = target.replace(TAG, (tag) => {
    const at = unused.findIndex(([old]) => old === tag);
    isSound &&= at >= 0 || own.join() === tags.join();
    return at < 0 ? tag : unused.splice(at, 1)[0]![1]!;
  });
  return isSound && unused.length === 0 ? text : undefined;
}
