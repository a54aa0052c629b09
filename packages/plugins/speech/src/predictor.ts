// A stored Whisper as the plugin contract's predictor.

import { atRate } from '@foreword/audio';
import {
  InputError,
  type LoadContext,
  listenOptions,
  type Predictor,
  parseOptions,
  refusingText,
} from '@foreword/core';
import { baseLanguage, languageTag } from '@foreword/text';
import { z } from 'zod';
import { Listener } from './listen/listener.ts';
import { Network } from './model/network.ts';
import { RATE } from './model/settings.ts';
import { Vocabulary } from './model/vocabulary.ts';
import { Whisper } from './model/whisper.ts';

export const loadOptions = z.object({
  beam: z.int().min(1).max(16).default(3).describe('Width of the beam search for recordings; 1 is greedy'),
  fullWindow: z
    .boolean()
    .default(false)
    .describe("Encode 30 seconds however short the speech is, as OpenAI's code does; several times slower"),
});

/** Whisper's own code for a language, which is not always the standard one. */
function spokenLanguage(wanted: string, known: readonly string[]): string {
  const plain = (code: string) => baseLanguage(languageTag(code)).replace(/^n[bo]$/, 'no');
  const found = known.find((code) => plain(code) === plain(wanted));
  if (!found)
    throw new InputError(`This model does not know the language "${wanted}". It knows ${known.toSorted().join(', ')}.`);
  return found;
}

export async function loadPredictor({
  gpu,
  model,
  options,
}: LoadContext<z.output<typeof loadOptions>>): Promise<Predictor> {
  const vocabulary = new Vocabulary(model);
  const { languages } = model.info;
  const whisper = new Whisper(await Network.open(gpu, model, options), vocabulary, options.beam);
  return {
    ...refusingText(),
    async *listen(audio, { signal, ...given } = {}) {
      const { language = languages.length === 1 ? languages[0] : undefined, ...rest }: z.output<typeof listenOptions> =
        parseOptions(listenOptions, given);
      signal?.throwIfAborted();
      const settings = { ...rest, signal, language: language && spokenLanguage(language, languages) };
      yield* new Listener(whisper, settings).follow(atRate(audio, RATE));
    },
    dispose: () => whisper.dispose(),
  };
}
