// Dawn, headless Chromium's WebGPU and the CPU back end in both give identical results: the same tokens, the same best candidate
// unless two are within the tolerance, and scores within it.

import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { fetchModel, type Result, train } from '../src/node/index.ts';
import { answers } from './browser/answers.ts';
import { openSite } from './browser/site.ts';
import { checkpoint, hubAnswers, serveHub } from './hub.ts';

const TOLERANCE = 1e-3;
const TEXTS = [
  '姉が駅で手紙を',
  '徳川家康は1603年に江戸に幕府を',
  '🍙を𠮷田さんがｃａｆｅで',
  '駅で  友人と\u3000ﾊﾟﾝを',
  '母は「寒い。帰ろう」と',
  '弟がパンを'.normalize('NFD'),
  '',
];

const folder = mkdtempSync(join(tmpdir(), 'foreword-browser-'));
let site: Awaited<ReturnType<typeof openSite>>;

async function trainTinyModel(name: string, options: object): Promise<void> {
  const corpus = {
    name: 'sentences',
    async *[Symbol.asyncIterator]() {
      for (const who of ['姉が', '弟が', '母は', '友人と']) {
        for (const where of ['', '駅で', '家で']) {
          for (const what of ['手紙を書いた', 'パンを食べた', '水を飲んだ']) yield `${who}${where}${what}。`;
        }
      }
    },
  };
  const sizes = { embeddingSize: 8, hiddenSize: 12, attentionSize: 8, views: 2, layers: 1 };
  const schedule = { epochs: 20, patience: 20, warmupSteps: 0, learningRate: 0.05 };
  const out = join(folder, name);
  await train('verb', {
    language: 'ja',
    train: [corpus],
    dev: [corpus],
    out,
    options: { ...sizes, ...schedule, ...options },
  });
}

beforeAll(async () => {
  site = await openSite(folder);
  await trainTinyModel('characters', { unit: 'character', encoder: 'bigru' });
  await trainTinyModel('words', { unit: 'word', encoder: 'gru' });
});

afterAll(async () => {
  await site?.close();
  rmSync(folder, { recursive: true });
});

const numbersOf = ({ candidates, other = 0, none = 0, attention = [] }: Result) => [
  ...candidates.map(({ score }) => score),
  other,
  none,
  ...attention.flat(),
];

function expectIdentical(inChromium: Result[], underDawn: Result[]): void {
  const textsOf = (results: Result[]) => results.map(({ text, tokens }) => ({ text, tokens }));
  expect(textsOf(inChromium)).toEqual(textsOf(underDawn));
  for (const [index, expected] of underDawn.entries()) {
    const actual = inChromium[index]!;
    // closeTo(x, digits) allows half of 10 to the -digits.
    const close = (value: number) => expect.closeTo(value, -Math.log10(2 * TOLERANCE));
    expect(numbersOf(actual)).toEqual(numbersOf(expected).map(close));
    const best = expected.candidates[0];
    if (!best) continue;
    const tied = expected.candidates.filter(({ score }) => best.score - score <= TOLERANCE);
    expect(tied.map(({ text }) => text)).toContain(actual.candidates[0]!.text);
  }
}

test.each([
  ['characters', 'not at all'],
  ['words', 'as they are'],
  ['words', 'with Content-Encoding: gzip'],
] as const)('a model of %s is identical, with dictionary files served %s', async (name, dictionary) => {
  const underDawn = await answers(join(folder, name), TEXTS, { backend: 'webgpu' });
  // A model that had learnt nothing would agree with anything.
  expect(underDawn[0]!.candidates[0]).toMatchObject({ text: '書く', score: expect.closeTo(0, 0) });
  expectIdentical(await site.answers(`/${name}/`, TEXTS, dictionary), underDawn);
});

test.each([
  ['verb-ja', TEXTS],
  ['inmt-fr-en', ['Nous avons un chat noir.', 'Il pleut depuis ce matin, et je ne veux pas sortir.']],
])('%s is identical everywhere', async (name, texts) => {
  const underDawn = await answers(name, texts, { backend: 'webgpu' });
  expectIdentical(await answers(name, texts, { backend: 'cpu' }), underDawn);
  for (const backend of ['webgpu', 'cpu']) {
    expectIdentical(await site.answers(name, texts, 'as they are', { backend }), underDawn);
  }
});

test('a hub id is imported once, and is identical, unless the site has a folder of that name', async () => {
  const hub = await serveHub(hubAnswers('someone/m2m', checkpoint('m2m100')));
  onTestFinished(() => void hub.server.close());
  vi.stubEnv('FOREWORD_CACHE', join(folder, 'cache'));
  vi.stubEnv('HF_HUB_OFFLINE', '');
  const [texts, options] = [['Le chat dort.'], { hubUrl: hub.origin, language: 'fr-de' }];
  const inChromium = await site.answers('someone/m2m', texts, 'not at all', options, 2);
  expect(hub.requests.filter((request) => request.endsWith('.safetensors'))).toHaveLength(1);
  await fetchModel('someone/m2m', options);
  vi.unstubAllEnvs();
  expectIdentical(inChromium, await answers(join(folder, 'cache/models/someone/m2m'), texts, options));

  hub.requests.length = 0;
  cpSync(join(folder, 'characters'), join(folder, 'someone/m2m'), { recursive: true });
  const [own] = await site.answers('someone/m2m', TEXTS, 'not at all', { hubUrl: hub.origin });
  expect([own.candidates[0].text, hub.requests]).toEqual(['書く', []]);
});

test('a page whose server lacks the dictionary is told what to serve', async () => {
  await expect(site.answers('/words/', TEXTS, 'not at all')).rejects.toThrow(
    'Serve the dict folder of @patdx/kuromoji',
  );
});
