// Reads a model's answer as a draft, with a link from each of its words to the source.

import type { Token } from '@foreword/core';
import { type Draft, type Word, wordsOf } from './draft.ts';
import type { Answer, Link } from './engine.ts';

/** Words that begin alike for this long are taken for the same word, when the model gives no links. */
const COGNATE_LETTERS = 4;

/** Weights this close count as equal, so that rounding does not decide a link. */
const TIED = 0.98;

const isPlaced = (tokens: Token[] | undefined): tokens is (Token & Word)[] =>
  tokens?.every(({ start, end }) => start !== undefined && end !== undefined) === true;

export function draftOf(source: string, answer: Answer): Draft {
  const { candidate, tokens } = answer;
  const { text, score } = candidate;
  const sourceWords = isPlaced(tokens) ? tokens : wordsOf(source);
  const words = isPlaced(candidate.tokens) ? candidate.tokens : wordsOf(text);
  const links = sourceWords === tokens && words === candidate.tokens ? answer.links : undefined;
  const keysOf = (own: string, list: readonly Word[]) =>
    list.map(({ start, end }) => own.slice(start, links ? end : Math.min(end, start + COGNATE_LETTERS)).toLowerCase());
  const [sourceKeys, keys] = [keysOf(source, sourceWords), keysOf(text, words)];
  const [sourcePlaces, places] = [onlyPlaces(sourceKeys), onlyPlaces(keys)];

  const linksOf = (key: string, at: number): Link[] => {
    // A name or a number that each side has once is surer than any attention.
    const isCopied = places.get(key) === at && /\p{N}|\p{L}{3}/u.test(key);
    const twin = isCopied ? sourcePlaces.get(key) : undefined;
    if (twin !== undefined && !links?.[at]?.some(([i]) => i === twin && isHard(links[at]!))) return [[twin, 1]];
    if (links || sourceWords.length === 0) return links?.[at] ?? [];
    return [[Math.floor(((at + 0.5) * sourceWords.length) / words.length), 1]];
  };
  return {
    text,
    score,
    words: words.map((word, at) => ({ ...word, links: linksOf(keys[at]!, at) })),
    sourceWords,
    sentences: [],
    faults: [],
    parts: [{ ...answer, links, firstToken: 0 }],
    unfinished: answer.unfinished,
  };
}

const isHard = (links: readonly Link[]) => links.every(([, weight]) => weight === links[0]![1]);

/** The place of each key, or `undefined` if it has several. */
function onlyPlaces(keys: readonly string[]): Map<string, number | undefined> {
  const places = new Map<string, number | undefined>();
  for (const [at, key] of keys.entries()) places.set(key, places.has(key) ? undefined : at);
  return places;
}

/** Links of equal weight for each target token, from pairs in core's shape. */
export function linksFromPairs(pairs: readonly (readonly [number, number])[], targets: number): Link[][] {
  const sources = Array.from({ length: targets }, (): number[] => []);
  for (const [source, target] of pairs) sources[target]?.push(source);
  return sources.map((own) => own.map((source) => [source, 1 / own.length]));
}

/** Each target word with its best source word, or with all those that are equally good. */
export function pairsOf({ words }: Draft): [source: number, target: number][] {
  return words.flatMap(({ links }, target) => {
    const best = Math.max(...links.map(([, weight]) => weight));
    const sources = new Set(links.flatMap(([source, weight]) => (weight >= TIED * best ? source : [])));
    return Array.from(sources, (source): [number, number] => [source, target]);
  });
}

/** Whether the links are the model's own, and not guessed. */
export const isAligned = ({ parts }: Draft): boolean => parts.every(({ links }) => links !== undefined);

/** The target word that draws most on a source word, and of several, the last. */
export function wordLinkedTo({ words }: Draft, source: number): Draft['words'][number] | undefined {
  let [best, most]: [Draft['words'][number] | undefined, number] = [undefined, 0];
  for (const word of words) {
    const weight = word.links.reduce((sum, [i, own]) => sum + (i === source ? own : 0), 0);
    if (weight > 0 && weight >= most) [best, most] = [word, weight];
  }
  return best;
}
