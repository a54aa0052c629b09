// The plugin's side of the contract. `predict` hears each input word by word, as a new stream would.

import {
  type Candidate,
  type Input,
  type PredictOptions,
  type Predictor,
  type Result,
  type Stream,
  takingTurns,
} from '@foreword/core';
import { allDone } from './batcher.ts';
import { interpreterOf, type Parts } from './interpreter.ts';
import { hear, NEW_TRANSCRIPT, refuseLongText, type Transcript, translationOf } from './transcript.ts';

export interface SimulResult extends Result {
  /** The start of the translation, to which a stream only ever adds. */
  committed: string;
  /** The rest of it, which may change. The one candidate is the two together. */
  tentative: string;
  /** The verbs that the unfinished sentence was completed with. */
  futures: Candidate[];
}

export function simulPredictor(parts: Parts, dispose: () => void): Predictor {
  function resultOf(text: string, transcript: Transcript): SimulResult {
    const { committed, tentative } = translationOf(transcript, parts.target.gap);
    const score = [...transcript.finished, transcript.shown].reduce((sum, draft) => sum + draft.score, 0);
    const candidates = text.trim() === '' ? [] : [{ text: committed + tentative, score }];
    const warnings = transcript.finished.flatMap((draft) => draft.warnings);
    const { futures } = transcript.shown;
    return { text, candidates, committed, tentative, futures, ...(warnings.length > 0 && { warnings }) };
  }

  /** With a typed prefix, even an empty one, the user is the one who commits, and the translator completes. */
  async function completionsOf(inputs: readonly Input[], options: PredictOptions): Promise<SimulResult[]> {
    const results = inputs.length > 0 ? await parts.translator.predict(inputs, options) : [];
    return results.map((result, at) => {
      const committed = inputs[at]!.prefix!;
      return { ...result, committed, tentative: result.candidates[0]?.text.slice(committed.length) ?? '', futures: [] };
    });
  }

  function stream(): Stream {
    let transcript = NEW_TRANSCRIPT;
    let last: Input | undefined;
    const inTurn = takingTurns();

    async function update(input: Input, options: PredictOptions): Promise<SimulResult> {
      const { signal } = options;
      signal?.throwIfAborted();
      if (input.prefix !== undefined) return (await completionsOf([input], options))[0]!;
      if (input.text !== last?.text || input.complete !== last.complete) {
        const before = last?.complete ? NEW_TRANSCRIPT : transcript;
        transcript = await hear(interpreterOf(parts, signal), before, input, 'word');
        last = { ...input };
      }
      return resultOf(input.text, transcript);
    }

    return {
      update: (input, options = {}) => inTurn(() => update(input, options)),
      dispose() {},
    };
  }

  return {
    defaultTop: 1,
    async predict(inputs, options = {}) {
      options.signal?.throwIfAborted();
      const heard = inputs.filter(({ prefix }) => prefix === undefined);
      for (const { text } of heard) refuseLongText(text);
      const completions = await completionsOf(
        inputs.filter(({ prefix }) => prefix !== undefined),
        options,
      );
      const interpreter = interpreterOf(parts, options.signal);
      const interpret = async (input: Input) =>
        resultOf(input.text, await hear(interpreter, NEW_TRANSCRIPT, input, 'word'));
      const interpreted = await allDone(heard.map(interpret));
      return inputs.map(({ prefix }) => (prefix === undefined ? interpreted : completions).shift()!);
    },
    stream,
    prefixes(text) {
      refuseLongText(text);
      const allButLast = parts.source.wordEnds(text).slice(0, -1);
      return [...allButLast.map((end) => text.slice(0, end)), text];
    },
    dispose,
  };
}
