// The device that the tests of one file share.
import { afterAll } from 'vitest';
import type { Gpu } from '../src/index.ts';
import { openGpu } from '../src/node/adapter/open.ts';

let opened: Promise<Gpu> | undefined;

afterAll(async () => (await opened)?.destroy());

/** Opens the file's device on first use. Await it at the top level, in a hook or in a test. */
export function testGpu(): Promise<Gpu> {
  opened ??= openGpu();
  return opened;
}
