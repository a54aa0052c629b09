// The two native packages that only a GPU needs: Dawn, and koffi for calling the C library. They are not installed
// with Foreword, so they are found beside it or else in the cache folder.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { cacheFolder } from './places.ts';

type NativePackage = 'webgpu' | 'koffi';

export const NATIVE_PACKAGES: readonly NativePackage[] = ['webgpu', 'koffi'];
export const NO_DAWN = 'Dawn, the WebGPU library, is not installed. `foreword doctor --fix` installs it.';

/** As npm takes them, such as `webgpu@0.6.2`. */
export function nativeSpecifiers(): string[] {
  const { peerDependencies } = JSON.parse(readFileSync(new URL('../../../package.json', import.meta.url), 'utf8'));
  return NATIVE_PACKAGES.map((name) => `${name}@${peerDependencies[name]}`);
}

/** Machines of several kinds, and several versions of Foreword, may share a cache folder. */
export function nativeFolder(): string {
  return join(
    cacheFolder(),
    ['dawn', ...nativeSpecifiers(), process.platform, process.arch].join('-').replace(/[@^]+/g, '-'),
  );
}

export function findNative(name: NativePackage): string | undefined {
  for (const from of [() => import.meta.url, () => join(nativeFolder(), 'package.json')]) {
    try {
      return createRequire(from()).resolve(name);
    } catch {}
  }
  return undefined;
}

export const hasDawn = (): boolean => NATIVE_PACKAGES.every(findNative);

export function loadKoffi(): typeof import('koffi') {
  return createRequire(import.meta.url)(findNative('koffi') ?? 'koffi');
}
