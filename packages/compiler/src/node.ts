// Keeps compiled shaders in a folder. A model's kernels take up to 200 ms to compile in a process that has just started.

import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { compileShader } from './compile.ts';
import type { CompiledShader } from './dispatch.ts';

const DIGEST_BYTES = 32;

function digest(...parts: (string | Uint8Array)[]): Buffer {
  return parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest();
}

/** Of this package's code and the parser's version, so that no other compiler's output is taken for this one's. */
function digestOfCompiler(): Buffer {
  const { dirname, filename } = import.meta;
  const code = ['.', 'wasm', 'wgsl']
    .flatMap((folder) => readdirSync(join(dirname, folder)).map((name) => join(dirname, folder, name)))
    .filter((path) => extname(path) === extname(filename) && !path.endsWith('.d.ts'));
  return digest(...[join(dirname, '../package.json'), ...code.sort()].map((path) => readFileSync(path)));
}

/** The folder only saves time, so one that cannot be used is no error. */
function ifPossible<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

let compiler: Buffer | undefined;

/** `compileShader`, with a file for each result. A file that was cut short or changed is made again. */
export function cachingCompiler(folder: string): typeof compileShader {
  return (label, source, options) => {
    compiler ??= ifPossible(digestOfCompiler);
    if (!compiler) return compileShader(label, source, options);
    const path = join(folder, digest(compiler, JSON.stringify([label, source, options])).toString('hex'));
    const kept = ifPossible(() => {
      const file = readFileSync(path);
      const content = file.subarray(DIGEST_BYTES);
      return digest(content).equals(file.subarray(0, DIGEST_BYTES)) && (deserialize(content) as CompiledShader);
    });
    if (kept) return kept;
    const compiled = compileShader(label, source, options);
    const content = serialize(compiled);
    ifPossible(() => {
      mkdirSync(folder, { recursive: true });
      writeFileSync(path, Buffer.concat([digest(content), content]));
    });
    return compiled;
  };
}
