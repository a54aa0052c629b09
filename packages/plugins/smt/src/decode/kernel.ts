// The decoder's kernel: it extends hypotheses by entries of the tuple table, through all three language models.

import { byItem, template, type Variant } from '@foreword/kernels';
import { stepFunction, WALK } from '../lm/automaton.ts';

/**
 * - `table`: for each entry its tuple and where its words start, and then each word's symbol and tag.
 * - `hypotheses`: the three models' states, and the score.
 * - `expansions`: a hypothesis, an entry, and the part of the entry's score that needs no context.
 * - `results`: two for each expansion: the new hypothesis, and the three log probabilities.
 */
export const expandKernel = template((variant: Variant, hasTags: boolean) =>
  byItem(
    { variant, cellSize: 1 },
    {
      name: 'expandHypotheses',
      buffers: {
        tuples: 'read u32',
        words: 'read u32',
        tags: 'read u32',
        table: 'read u32',
        hypotheses: 'read vec4u',
        expansions: 'read u32',
        results: 'write vec4u',
      },
      uniforms: { tupleWeight: 'f32', wordWeight: 'f32', tagWeight: 'f32' },
      declarations: [WALK, ...['tuples', 'words', 'tags'].map(stepFunction)].join('\n'),
      body: /* wgsl */ `
  let before = hypotheses[expansions[3u * index]];
  let entry = 2u * expansions[3u * index + 1u];
  let tuple = tuplesStep(Walk(before.x, 0.0), table[entry]);
  var word = Walk(before.y, 0.0);
  var tag = Walk(before.z, 0.0);
  let end = table[entry + 3u];
  for (var at = table[entry + 1u]; at < end; at += 2u) {
    word = wordsStep(word, table[at]);
    ${hasTags ? 'tag = tagsStep(tag, table[at + 1u]);' : ''}
  }
  let inContext = params.tupleWeight * tuple.score + params.wordWeight * word.score + params.tagWeight * tag.score;
  let score = bitcast<f32>(before.w) + bitcast<f32>(expansions[3u * index + 2u]) + inContext;
  results[2u * index] = vec4u(tuple.state, word.state, tag.state, bitcast<u32>(score));
  results[2u * index + 1u] = bitcast<vec4u>(vec4f(tuple.score, word.score, tag.score, 0.0));`,
    },
  ),
);
