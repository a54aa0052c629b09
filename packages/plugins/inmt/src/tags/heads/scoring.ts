// A model with tag heads is scored as a plain one, and each candidate is tagged once it is known.

import { type Decoder, decodeWeights, type Gpu, type Model, modelFile, Parameters, topK } from '@foreword/core';
import type { Tagger } from '@foreword/tagger';
import { plainScorer } from '../../decode/scorer.ts';
import type { Scoring } from '../../decode/scoring.ts';
import type { Source, Task } from '../../decode/workspace.ts';
import type { Specification } from '../../settings.ts';
import { askTagger, spellOut, tagsAlong } from '../labels.ts';
import { HEADS_FILE, ownTagHead, startsOf } from './network.ts';

type Request = { sentence: number; tokens: readonly number[] };
/** A tag for each subword. */
type Tagging = (source: Source, tokens: readonly number[]) => Task<string[]>;

function scoringWith({ target }: Specification, tagging: Tagging, dispose: () => void): Scoring {
  return {
    scorerFor(source) {
      // Typing along a suggestion needs no GPU work.
      let last: { key: string; tags: string[] } | undefined;
      return {
        ...plainScorer(source),
        *annotate(ids) {
          const tokens = ids.filter((id) => id !== target.endId);
          const key = tokens.join();
          if (last?.key !== key) last = { key, tags: tokens.length > 0 ? yield* tagging(source, tokens) : [] };
          return last.tags.map((tag) => ({ tag }));
        },
      };
    },
    dispose,
  };
}

export function scoringByHeads(gpu: Gpu, model: Model, specification: Specification): Scoring {
  const { names } = specification.tags!;
  const parameters = new Parameters(gpu, decodeWeights(modelFile(model, HEADS_FILE)));
  const head = ownTagHead(parameters, specification.network, names.length);
  const call = (decoder: Decoder, all: Request[]) =>
    decoder.withStates(all, async (states, requests) => {
      const targets = requests.map(({ tokens }) => tokens);
      const best = await topK(head(states, targets, startsOf(targets)), 1).indices.read();
      let row = 0;
      return targets.map((tokens) => tokens.map(() => names[best[row++]!]!));
    });
  function* tagging(source: Source, tokens: readonly number[]): Task<string[]> {
    return ((yield { source, requests: [{ tokens }], call, key: 'tags' }) as string[][])[0]!;
  }
  return scoringWith(specification, tagging, () => parameters.dispose());
}

/** It takes over the tagger. */
export function scoringByTagger(tagger: Tagger, specification: Specification): Scoring {
  const { target } = specification;
  function* tagging(source: Source, tokens: readonly number[]): Task<string[]> {
    return tagsAlong(target, tokens, yield* askTagger(tagger, source, spellOut(target, tokens, []).text));
  }
  return scoringWith(specification, tagging, () => tagger.dispose());
}
