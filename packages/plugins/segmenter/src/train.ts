// Trains a segmenter on ordinary punctuated text, with core's training loop.

import {
  asStored,
  crossEntropy,
  ForewordError,
  type Model,
  Parameters,
  Random,
  type TrainContext,
  train,
} from '@foreword/core';
import { baseLanguage, Vocabulary } from '@foreword/text';
import { readPassages, scoreSegmenter } from './evaluate.ts';
import { buildNetwork, type Network, storedDesign } from './network.ts';
import { type Passage, passagesOf } from './passages.ts';
import { ARCHITECTURE, KEYS_FILE, loadOptions, modelSettings, type TrainOptions } from './settings.ts';
import { secondKey } from './units.ts';

const PASSAGE_UNITS = 60;
/** This share of passages start in mid-sentence, as the later blocks of a long text do. */
const LATE_START = { share: 0.3, units: 12 };

async function countKeys(passages: AsyncIterable<Passage>, language: string, maxSize: number): Promise<Vocabulary> {
  const counts = new Map<string, number>();
  for await (const { keys } of passages) {
    for (const [at, key] of keys.entries()) {
      for (const own of [key, secondKey(keys, at, language)]) counts.set(own, (counts.get(own) ?? 0) + 1);
    }
  }
  return Vocabulary.fromCounts(counts, { maxSize });
}

function loss({ logits: run, lookahead }: Network, batch: readonly Passage[], random: Random) {
  const starts = batch.map(({ keys }) =>
    random.float() < LATE_START.share ? random.integer(Math.min(keys.length, LATE_START.units)) : 0,
  );
  const { logits, packing } = run(batch.map(({ keys }, at) => keys.slice(starts[at])));
  const patterns = packing.pack(new Uint32Array(packing.rows), (at, step) =>
    batch[at]!.beginnings.reduce((pattern, unit) => {
      const back = starts[at]! + step - unit;
      return back >= 0 && back < Math.min(lookahead, step) ? pattern | (1 << back) : pattern;
    }, 0),
  );
  return crossEntropy(logits, patterns, { weights: new Float32Array(packing.rows).fill(1 / packing.rows) });
}

export async function trainSegmenter(context: TrainContext<TrainOptions>): Promise<Model> {
  const { gpu, options, language, init, seed, signal } = context;
  if (init && baseLanguage(init.info.languages[0] ?? '') !== baseLanguage(language)) {
    throw new ForewordError(`The model to fine-tune is for "${init.info.languages[0]}", not "${language}".`);
  }
  if (context.dev.length === 0) throw new ForewordError('Give some punctuated text to validate on with --dev.');
  const dev = await readPassages(context.dev, language, signal);
  const examples = () => passagesOf(context.train, language, PASSAGE_UNITS, signal);
  const { settings, keys } = init
    ? storedDesign(init)
    : { settings: modelSettings.parse(options), keys: await countKeys(examples(), language, options.keys) };

  const parameters = new Parameters(gpu, init ? init.weights : new Random(seed));
  try {
    const network = buildNetwork(parameters, settings, keys, language);
    async function validate() {
      const { f1 = 0 } = await scoreSegmenter(network, dev, loadOptions.parse({}).threshold, signal);
      return { score: f1, metrics: { dev_f1: f1 } };
    }
    const { weights } = await train(
      {
        parameters,
        byMuon: (name) => /^gru\..*Weight$/.test(name),
        examples,
        length: ({ keys }) => keys.length,
        loss: (batch, random) => loss(network, batch, random),
        validate,
        identity: { settings, keys: keys.keys, dev },
      },
      options,
      context,
    );
    const model = asStored({
      info: { plugin: 'segmenter', architecture: ARCHITECTURE, settings, languages: [language], storage: 'int8' },
      weights,
      files: new Map([[KEYS_FILE, keys.toBytes()]]),
    });
    parameters.write(model.weights);
    return { ...model, info: { ...model.info, scores: (await validate()).metrics } };
  } finally {
    parameters.dispose();
  }
}
