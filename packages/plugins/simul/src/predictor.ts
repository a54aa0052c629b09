// The plugin's side of the contract. `predict` hears each input word by word, as a new stream would.

import { type Candidate, type Input, InputError, type Predictor, type Result, type Stream } from '@foreword/core';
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

function refusePrefix({ prefix }: Input): void {
  if (prefix) throw new InputError('A simul model commits its own words, so it takes no prefix.');
}

export function simulPredictor(parts: Parts, dispose: () => void): Predictor {
  function resultOf(text: string, transcript: Transcript): SimulResult {
    const { committed, tentative } = translationOf(transcript, parts.target.gap);
    const score = [...transcript.finished, transcript.shown].reduce((sum, draft) => sum + draft.score, 0);
    const candidates = text.trim() === '' ? [] : [{ text: committed + tentative, score }];
    return { text, candidates, committed, tentative, futures: transcript.shown.futures };
  }

  function stream(): Stream {
    let transcript = NEW_TRANSCRIPT;
    let last: Input | undefined;
    let queue: Promise<unknown> = Promise.resolve();

    async function update(input: Input, signal?: AbortSignal): Promise<SimulResult> {
      signal?.throwIfAborted();
      refusePrefix(input);
      if (input.text !== last?.text || input.complete !== last.complete) {
        const before = last?.complete ? NEW_TRANSCRIPT : transcript;
        transcript = await hear(interpreterOf(parts, signal), before, input, 'word');
        last = { ...input };
      }
      return resultOf(input.text, transcript);
    }

    return {
      update(input, { signal } = {}) {
        const result = queue.then(() => update(input, signal));
        queue = result.catch(() => {});
        return result;
      },
      dispose() {},
    };
  }

  return {
    defaultTop: 1,
    async predict(inputs, { signal } = {}) {
      signal?.throwIfAborted();
      for (const input of inputs) {
        refusePrefix(input);
        refuseLongText(input.text);
      }
      const interpreter = interpreterOf(parts, signal);
      return allDone(
        inputs.map(async (input) => resultOf(input.text, await hear(interpreter, NEW_TRANSCRIPT, input, 'word'))),
      );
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
