import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { compileShader } from '@foreword/compiler';
import { cachingCompiler } from '@foreword/compiler/node';
import { expect, onTestFinished, test } from 'vitest';

const source = (value: number) => `
@group(0) @binding(0) var<storage, read_write> output: array<u32>;
@compute @workgroup_size(1) fn main() { output[0] = ${value}u; }`;
const options = { sharedMemory: false, fusedMultiplyAdd: false };

function emptyFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'foreword-kernels-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

test('a shader is compiled once for each source and options, and again if its file is damaged', () => {
  const folder = emptyFolder();
  const check = (value: number, given = options) =>
    expect(cachingCompiler(folder)('put', source(value), given)).toEqual(compileShader('put', source(value), given));
  check(1);
  const path = join(folder, readdirSync(folder)[0]);
  const whole = readFileSync(path);
  utimesSync(path, 0, 0);
  check(1);
  expect(statSync(path).mtimeMs).toBe(0);

  for (const damaged of [whole.subarray(0, 50), whole.map((byte, at) => (at === 80 ? ~byte : byte)), '']) {
    writeFileSync(path, damaged);
    check(1);
    expect(readFileSync(path)).toEqual(whole);
  }
  check(2);
  check(1, { ...options, sharedMemory: true });
  expect(readdirSync(folder)).toHaveLength(3);
});

test('a folder that cannot be written is no error', () => {
  const file = join(emptyFolder(), 'file');
  writeFileSync(file, '');
  const compile = cachingCompiler(join(file, 'kernels'));
  expect(compile('put', source(1), options)).toEqual(compileShader('put', source(1), options));
});
