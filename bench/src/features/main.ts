// `npm run bench:features`: times each plugin through each interface. It prints a JSON object for each pair.
import { existsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openGpu } from '@foreword/core/node';
import { fileLines } from '@foreword/text/node';
import { Command, Option } from 'commander';
import { type Input, load } from 'foreword';
import { jsonLine } from '../report.ts';
import { openBrowser } from './browser.ts';
import { time, timeClient, type Work } from './client.ts';
import { FEATURES, type Feature } from './features.ts';
import { floorMeter } from './floor.ts';
import { openLibrary } from './library.ts';
import { openCli, openServer } from './processes.ts';
import { prepareTraining } from './training.ts';

const INTERFACES = ['library', 'cli', 'server', 'browser', 'floor'];
const PLUGINS = FEATURES.map(({ plugin }) => plugin);
const STREAMED_LINES = 3;
const SHORT_LINE_CHARACTERS = 30;

const command = new Command('npm run bench:features --')
  .argument('<stem>', 'line-aligned text is in <stem>.de, .en, .es, .fr and .ja, each plain or .gz')
  .addOption(new Option('--plugins <names...>').choices(PLUGINS).default(PLUGINS))
  .addOption(new Option('--interfaces <names...>').choices(INTERFACES).default(INTERFACES))
  .option('--no-train', 'leave training out')
  .parse();
const options = command.opts<{ plugins: string[]; interfaces: string[]; train: boolean }>();
const wanted = (name: string) => options.interfaces.includes(name);

async function readText(language: string, count: number): Promise<string[]> {
  const plain = `${command.args[0]}.${language}`;
  const lines = [];
  for await (const line of fileLines(existsSync(plain) ? plain : `${plain}.gz`)) {
    if (lines.push(line) === count) return lines;
  }
  return command.error(`${plain} needs ${count} lines, and has ${lines.length}.`);
}

const everyTenth = <Item>(items: Item[]) => items.filter((_, index) => index % 10 === 0);

async function workOf(
  { model: name, typed, spoken }: Feature,
  [written = [], references = []]: string[][],
): Promise<Work> {
  const sources = spoken ? written.map((text) => text.toLowerCase().replace(/\p{P}/gu, '')) : written;
  const model = await load(name);
  const updates = sources.slice(0, STREAMED_LINES).flatMap((text, index): Input[] => {
    if (spoken) return Array.from(text.matchAll(/\s|$/g), ({ index }) => ({ text: text.slice(0, index) }));
    if (!typed) return model.prefixes!(text).map((prefix) => ({ text: prefix }));
    const reference = references[index]!;
    return Array.from(reference.matchAll(/^|\s/g), (gap) => ({
      text,
      prefix: reference.slice(0, gap.index + gap[0].length),
    }));
  });
  model.dispose();
  const inputs = sources.map((text) => ({ text }));
  const distance = ({ text }: Input) => Math.abs(text.length - SHORT_LINE_CHARACTERS);
  const line = inputs.toSorted((a, b) => distance(a) - distance(b))[0]!;
  return { line, warmUp: inputs.slice(-9), file: everyTenth(inputs), tenFiles: inputs, updates };
}

async function measure(feature: Feature): Promise<void> {
  const { plugin, model } = feature;
  const texts = await Promise.all(feature.languages.map((language) => readText(language, 10 * feature.lines)));
  const work = await workOf(feature, texts);
  const report = (name: string, figures: object) =>
    console.log(jsonLine({ plugin, interface: name, adapter: gpu.adapter.name, lines: feature.lines, ...figures }));

  const trainOn = (some: string[][]) => (options.train ? prepareTraining(feature, some, scratch) : undefined);
  const [small, large] = [await trainOn(texts.map(everyTenth)), await trainOn(texts)];
  const training = async (meter: typeof time, by: 'library' | 'cli') =>
    small && large && { train: await meter(() => small[by](gpu)), trainTen: await meter(() => large[by](gpu)) };

  if (wanted('library')) {
    report('library', { ...(await timeClient(() => openLibrary(model), work)), ...(await training(time, 'library')) });
  }
  if (wanted('cli'))
    report('cli', { ...(await timeClient(() => openCli(model), work)), ...(await training(time, 'cli')) });
  if (wanted('server')) report('server', await timeClient(() => openServer(model), work));
  if (browser) report('browser', await browser.time(model, work));
  if (wanted('floor')) {
    const client = await openLibrary(model, gpu);
    const floors = {
      line: await floorOf(() => client.predict([work.line])),
      file: await floorOf(() => client.predict(work.file)),
      train: small && (await floorOf(() => small.library(gpu))),
    };
    await client.close();
    report('floor', floors);
  }
}

const gpu = await openGpu();
const floorOf = await floorMeter(gpu);
const scratch = await mkdtemp(join(tmpdir(), 'foreword-bench-'));
const browser = wanted('browser') ? await openBrowser(join(scratch, 'site')) : undefined;
try {
  for (const feature of FEATURES) if (options.plugins.includes(feature.plugin)) await measure(feature);
} finally {
  await browser?.close();
  gpu.destroy();
  await rm(scratch, { recursive: true });
}
