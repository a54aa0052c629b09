import { expect, test } from 'vitest';
import { staleFixtures } from '../lib/fixtures.js';

test.each([
  ['a.json', '{"x": [0.5, "a"]}', '{"x": [0.5001, "a"]}', false],
  ['a.json', '{"x": [0.5, "a"]}', '{"x": [0.51, "a"]}', true],
  ['a.json', '{"x": [0.5, "a"]}', '{"x": [0.5, "b"]}', true],
  ['a.json', '{"ids": [9000]}', '{"ids": [9001]}', true],
  ['a.json', '{"x": 1}', '{"x": 1, "y": 2}', true],
  ['a.safetensors', 'abcd', 'abce', false],
  ['a.safetensors', 'abcd', 'abcdefgh', true],
  ['vocab.txt', 'abcd', 'abce', true],
  ['new.json', undefined, '{}', true],
])('%s from %s to %s is stale: %s', (path, before, now, isStale) => {
  const filesOf = (text) => new Map(text ? [[path, Buffer.from(text)]] : []);
  expect(staleFixtures(filesOf(before), filesOf(now))).toEqual(isStale ? [path] : []);
});
