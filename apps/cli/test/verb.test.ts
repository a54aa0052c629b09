// The main job from end to end: train a tiny verb model, score it, and predict with it.

import { beforeAll, expect, test } from 'vitest';
import { foreword, jsonLines, read, save, start } from './command.ts';

const SUBJECTS = ['姉は', '店長が', '学生は今朝', '祖父は庭で'];
const ENDINGS = ['新聞を読んだ。', 'お茶を飲んだ。', '日記を書いた。'];
const TRAIN = 'train verb --language ja --train ja.txt --dev ja.txt --config tiny.json';

beforeAll(async () => {
  save('ja.txt', SUBJECTS.flatMap((subject) => ENDINGS.map((ending) => subject + ending)).join('\n'));
  const sizes = { embeddingSize: 16, hiddenSize: 16, attentionSize: 8, layers: 1 };
  const schedule = { epochs: 80, patience: 80, learningRate: 0.02, warmupSteps: 1 };
  save('tiny.json', JSON.stringify({ ...sizes, ...schedule }));
  const { code, stderr } = await foreword(`${TRAIN} --out verbs`);
  expect(code, stderr).toBe(0);
});

test('eval finds that the model has learnt its sentences', async () => {
  const { metrics } = JSON.parse((await foreword('eval verbs ja.txt --json')).stdout);
  expect(metrics).toMatchObject({ count: 12, top1_100: 100, majority: expect.closeTo(100 / 3) });
});

test('--incremental ends with what a batch gives', async () => {
  const text = '祖父は庭でお茶を';
  const [whole] = jsonLines((await foreword('predict verbs --format jsonl', text)).stdout);
  const steps = jsonLines((await foreword('predict verbs --format jsonl --incremental', text)).stdout);
  expect(steps.length).toBeGreaterThan(3);
  for (const step of steps) expect([step.line, text.startsWith(step.text)]).toEqual([1, true]);
  expect(steps.at(-1).text).toBe(text);
  expect(steps.at(-1).candidates[0]).toEqual({ text: '飲む', score: expect.closeTo(whole.candidates[0].score, 3) });
});

test('a run that is stopped and resumed gives the same weights', async () => {
  const { child, finished, until } = start(`${TRAIN} --out resumed`);
  await until('stderr', 'dev_loss');
  child.kill('SIGTERM');
  expect((await finished).code).toBe(130);
  expect((await foreword(`${TRAIN} --out resumed --resume`)).code).toBe(0);
  expect(JSON.parse(read('resumed/model.json')).hash).toBe(JSON.parse(read('verbs/model.json')).hash);
});
