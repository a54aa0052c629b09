// The plugin's side of the contract. `predict` hears each input word by word, as a new stream would.

import { type Input, type PredictOptions, type Predictor, type Stream, takingTurns } from '@foreword/core';
import { allDone } from './batcher.ts';
import { type Interpreter, interpreterOf, type Parts, previewed } from './interpreter.ts';
import { type Feed, type FollowOptions, follow } from './live/follow.ts';
import { type CaptionUpdate, LiveSession, type SessionOptions } from './live/session.ts';
import { NO_SENTENCES, resultOf, type SimulResult, tallied } from './result.ts';
import { hear, NEW_TRANSCRIPT, refuseLongText, settle, type Transcript } from './transcript.ts';

export interface SimulPredictor extends Predictor {
  /** For a caller that is handed a recogniser's results one at a time. */
  session(options?: SessionOptions): LiveSession;
  /** Follows a recogniser's results against the clock. */
  interpret(results: Feed, options?: FollowOptions): AsyncGenerator<CaptionUpdate>;
}

/** The translator's own result for each text. With a typed prefix, even an empty one, no policy applies. */
export async function translateWhole(
  { translator, source }: Parts,
  inputs: readonly Input[],
  options: PredictOptions,
): Promise<SimulResult[]> {
  const given = inputs.map((input) => ({ ...input, text: source.joined(input.text) }));
  const results = inputs.length > 0 ? await translator.predict(given, options) : [];
  return results.map(({ tokens, alignments, ...result }, at) => {
    const { text, prefix: committed = '' } = inputs[at]!;
    const tentative = result.candidates[0]?.text.slice(committed.length) ?? '';
    const aligned = text === result.text && { ...(tokens && { tokens }), ...(alignments && { alignments }) };
    return { ...result, ...aligned, text, committed, tentative, futures: [] };
  });
}

/** A translator that reads prefixes stops where it is in doubt, but a result's candidate translates all of its text. */
async function hearAll(interpreter: Interpreter, before: Transcript, input: Input): Promise<Transcript> {
  const heard = await hear(interpreter, before, input, 'word');
  const { open, shown } = heard;
  if (!interpreter.readsPrefixes || shown !== open || open.source === '') return heard;
  return { ...heard, shown: await previewed(interpreter, open, open.source) };
}

export function simulPredictor(parts: Parts, dispose: () => void): SimulPredictor {
  function stream(): Stream {
    let [transcript, settled] = [NEW_TRANSCRIPT, NO_SENTENCES];
    let last: Input | undefined;
    const inTurn = takingTurns();

    async function update(input: Input, options: PredictOptions): Promise<SimulResult> {
      const { signal } = options;
      signal?.throwIfAborted();
      if (input.prefix !== undefined) return (await translateWhole(parts, [input], options))[0]!;
      if (input.text !== last?.text || input.complete !== last.complete) {
        const before = last?.complete ? NEW_TRANSCRIPT : transcript;
        const [recent, old] = settle(await hearAll(interpreterOf(parts, signal), before, input));
        [transcript, settled] = [recent, tallied(parts, last?.complete ? NO_SENTENCES : settled, old)];
        last = { ...input };
      }
      return resultOf(parts, input.text, settled, transcript);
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
      const whole = inputs.filter(({ prefix }) => prefix !== undefined);
      const translated = await translateWhole(parts, whole, options);
      const interpreter = interpreterOf(parts, options.signal);
      const interpret = async (input: Input) =>
        resultOf(parts, input.text, NO_SENTENCES, await hearAll(interpreter, NEW_TRANSCRIPT, input));
      const interpreted = await allDone(heard.map(interpret));
      return inputs.map(({ prefix }) => (prefix === undefined ? interpreted : translated).shift()!);
    },
    stream,
    prefixes(text) {
      refuseLongText(text);
      const allButLast = parts.source.wordEnds(text).slice(0, -1);
      return [...allButLast.map((end) => text.slice(0, end)), text];
    },
    session: (options) => new LiveSession(parts, options),
    interpret: (results, options) => follow(parts, results, options),
    dispose,
  };
}
