// The decoder's kernel: it extends hypotheses by entries of the tuple table, through all three language models.

import { defineKernel } from '@foreword/core';
import { stepFunction, WALK } from '../lm/automaton.ts';

/** The words of one expansion's result. */
export const RESULT_WORDS = 8;

/**
 * - `table`: for each entry its tuple and where its words start, and then each word's symbol and tag.
 * - `hypotheses`: the three models' states, and the score.
 * - `expansions`: a hypothesis, an entry, and the part of the entry's score that needs no context.
 * - The result has a row for each expansion: the new hypothesis, and the three log probabilities.
 */
export const expand = defineKernel({
  name: 'expandHypotheses',
  inputs: { tuples: 'u32', words: 'u32', tags: 'u32', table: 'u32', hypotheses: 'u32', expansions: 'u32' },
  output: 'u32',
  uniforms: { tupleWeight: 'f32', wordWeight: 'f32', tagWeight: 'f32', hasTags: 'u32' },
  shape: ({ expansions }) => [expansions.size / 3, RESULT_WORDS],
  each: 'row',
  declarations: [WALK, ...['tuples', 'words', 'tags'].map(stepFunction)].join('\n'),
  forward: /* wgsl */ `
  let before = 4u * expansions[3u * index];
  let entry = 2u * expansions[3u * index + 1u];
  let tuple = tuplesStep(Walk(hypotheses[before], 0.0), table[entry]);
  var word = Walk(hypotheses[before + 1u], 0.0);
  var tag = Walk(hypotheses[before + 2u], 0.0);
  let end = table[entry + 3u];
  for (var at = table[entry + 1u]; at < end; at += 2u) {
    word = wordsStep(word, table[at]);
    if (params.hasTags != 0u) { tag = tagsStep(tag, table[at + 1u]); }
  }
  let inContext = params.tupleWeight * tuple.score + params.wordWeight * word.score + params.tagWeight * tag.score;
  let score = bitcast<f32>(hypotheses[before + 3u]) + bitcast<f32>(expansions[3u * index + 2u]) + inContext;
  let states = vec3u(tuple.state, word.state, tag.state);
  let scores = bitcast<vec4u>(vec4f(score, tuple.score, word.score, tag.score));
  let start = ${RESULT_WORDS}u * index;
  for (var at = 0u; at < 3u; at++) { output[start + at] = states[at]; }
  for (var at = 0u; at < 4u; at++) { output[start + 3u + at] = scores[at]; }
  output[start + 7u] = 0u;`,
});
