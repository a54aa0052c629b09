// A rare verb has few examples of its own, so in training it shares a part of its weights with its relatives.

import type { Weights } from '@foreword/core';
import { infinitiveOf } from '../german/forms.ts';
import { STEMS_WEIGHT } from '../model/network.ts';
import type { Specification } from '../model/open.ts';

const STEM_LETTERS = 4;

/** The forms of a German verb, Japanese verbs with one first kanji, or else verbs that start alike. */
function stemOf(verb: string, language: string): string {
  if (language === 'de') return infinitiveOf(verb);
  return language === 'ja' ? (/\p{sc=Han}/u.exec(verb)?.[0] ?? verb) : verb.slice(0, STEM_LETTERS);
}

/** For each class, the first that has its stem. */
export function stemsOf({ lexicon, language }: Specification): Uint32Array {
  const stems = lexicon.verbs.map((verb) => stemOf(verb, language));
  return Uint32Array.from([...stems.map((stem) => stems.indexOf(stem)), lexicon.other, lexicon.none]);
}

/** Adds each class's shared weights to its own. */
export function withoutStems(weights: Weights, stems: Uint32Array): Weights {
  const [{ shape, data }, shared] = [weights.get('output.weight')!, weights.get(STEMS_WEIGHT)!.data];
  const width = shape[1]!;
  const sums = data.map((value, at) => value + shared[stems[Math.floor(at / width)]! * width + (at % width)]!);
  const result = new Map(weights).set('output.weight', { shape, data: sums });
  result.delete(STEMS_WEIGHT);
  return result;
}
