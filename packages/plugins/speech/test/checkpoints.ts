// Imports a Whisper checkpoint's folder, and gives what oracles/lib/whisper.py records of Transformers.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inMemory } from '@foreword/core';
import { whisperImporter } from '../src/model/import.ts';
import { Network } from '../src/model/network.ts';
import { HOP } from '../src/model/settings.ts';
import { Vocabulary } from '../src/model/vocabulary.ts';
import { Whisper } from '../src/model/whisper.ts';

/** `changes` are merged into JSON files. */
export async function importFolder(folder, changes = {}) {
  const read = async (file) => {
    const bytes = readFileSync(join(folder, file));
    return changes[file] ? Buffer.from(JSON.stringify({ ...JSON.parse(`${bytes}`), ...changes[file] })) : bytes;
  };
  return inMemory(await whisperImporter.run({ pretrained: { name: folder, files: readdirSync(folder), read } }));
}

const largestGap = (a, b) => (a.length === b.length ? Math.max(0, ...a.map((own, at) => Math.abs(own - b[at]))) : 1);

/** For each recorded reading: the largest errors in features and log-probabilities, and our language and tokens. */
export async function compare(gpu, model, sounds, { featureStep, top, readings }) {
  const network = await Network.open(gpu, model, { fullWindow: true });
  const whisper = new Whisper(network, new Vocabulary(model), 1);
  const found = [];
  for (const [at, { task, features, prompt, greedy, best }] of readings.entries()) {
    const samples = sounds[at >> 1];
    const ours = await gpu.scope(() => network.features.of(samples, network.windowSamples / HOP).read());
    const decoder = network.encode([samples]);
    const [steps] = await decoder.predict([{ sentence: 0, tokens: [...prompt, ...greedy] }], { top, banned: [] });
    decoder.dispose();
    const chooseLanguages = (openings) => openings.map(({ languages }) => [...languages.keys()][0]);
    const [{ words, language }] = await whisper.read([{ samples, prefix: [] }], {
      chooseLanguages,
      translate: task === 'translate',
    });
    found.push({
      featureError: features ? largestGap([...ours.filter((_, index) => index % featureStep === 0)], features) : 0,
      scoreError: largestGap(
        steps.flatMap((step) => step.best.map((own) => own.logProbability)),
        best,
      ),
      language,
      greedy: words.flatMap(({ tokens }) => tokens),
      text: words.map(({ text }) => text).join(''),
    });
  }
  whisper.dispose();
  return found;
}

/** The same as in oracles/whisper_models.py. */
export const chirp = (length, pitch) =>
  Float32Array.from({ length }, (_, at) => {
    const seconds = at / 16_000;
    const waves = Math.sin(2 * Math.PI * pitch * seconds * (1 + 2 * seconds)) + 0.3 * Math.sin(9000 * seconds ** 2);
    return 0.4 * waves * Math.cos(11 * seconds);
  });
