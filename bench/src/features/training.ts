// Times training from files to a saved model.
import { mkdtemp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Gpu } from '@foreword/core';
import { fileLines } from '@foreword/text/node';
import { train } from 'foreword/node';
import type { Feature } from './features.ts';
import { runCli } from './processes.ts';

/** Translators tune or validate on so many pairs, whatever the corpus's size. The others hold out their own. */
const DEV_PAIRS = 5;

/** Writes a text in each of the feature's languages to files, and gives a way to train on them by each interface. */
export async function prepareTraining(feature: Feature, texts: string[][], scratch: string) {
  const { plugin, model, languages, labels, training: options } = feature;
  const folder = await mkdtemp(join(scratch, plugin));
  async function write(name: string, text: string): Promise<string> {
    await writeFile(join(folder, name), text);
    return join(folder, name);
  }
  const writePart = (part: string, end?: number) =>
    Promise.all(texts.map((lines, side) => write(`${part}.${languages[side]}`, lines.slice(0, end).join('\n'))));

  let files = await writePart('train');
  if (labels) files = [await write(labels, (await runCli('predict', model, ...files, '--format', labels)).stdout)];
  const dev = languages.length > 1 ? await writePart('dev', DEV_PAIRS) : [];
  const language = languages.join('-');
  const config = await write('config.json', JSON.stringify(options));
  const flags = ['--language', language, '--config', config, ...dev.flatMap((file) => ['--dev', file])];
  const corpora = { train: files.map((file) => fileLines(file)), dev: dev.map((file) => fileLines(file)) };
  return {
    library: (gpu: Gpu) => train(plugin, { gpu, language, options, ...corpora, out: join(folder, 'library') }),
    cli: () => runCli('train', plugin, ...flags, '--out', join(folder, 'cli'), '--train', ...files),
  };
}
