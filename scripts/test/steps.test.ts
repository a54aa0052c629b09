import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeEach, expect, test, vi } from 'vitest';
import { ensure, fingerprint } from '../lib/steps.js';

let folder: string;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'foreword-steps-'));
  mkdirSync(join(folder, 'src/deep'), { recursive: true });
  return () => rmSync(folder, { recursive: true });
});

const step = (succeeds = true) => ({
  stamp: join(folder, 'stamp'),
  state: () => fingerprint([join(folder, 'src'), join(folder, 'absent')]),
  work: vi.fn(() => succeeds),
});

test('a step runs again only when a file is added, changed or removed', async () => {
  const build = step();
  const file = join(folder, 'src/deep/a.ts');
  const changes = [() => {}, () => writeFileSync(file, 'a'), () => writeFileSync(file, 'ab'), () => rmSync(file)];
  for (const [index, change] of changes.entries()) {
    change();
    expect([await ensure(build), await ensure(build)]).toEqual([true, true]);
    expect(build.work).toHaveBeenCalledTimes(index + 1);
  }
});

test('a step that failed is tried again', async () => {
  const build = step(false);
  expect([await ensure(build), await ensure(build)]).toEqual([false, false]);
  expect(build.work).toHaveBeenCalledTimes(2);
});

test('a step waits for a living process, and does not repeat its work', async () => {
  const build = step();
  writeFileSync(`${build.stamp}.lock`, String(process.pid));
  const waiting = ensure(build);
  await sleep(0);
  writeFileSync(build.stamp, build.state());
  rmSync(`${build.stamp}.lock`);
  expect(await waiting).toBe(true);
  expect(build.work).not.toHaveBeenCalled();
});

test('the lock of a process that died is taken over', async () => {
  const build = step();
  writeFileSync(`${build.stamp}.lock`, String(spawnSync(process.execPath, ['--version']).pid));
  expect(await ensure(build)).toBe(true);
  expect(build.work).toHaveBeenCalledOnce();
});

test("set-up programs leave stdin and stdout to the user's command", () => {
  const script = `
    import { readFileSync } from 'node:fs';
    import { node } from '${new URL('../lib/steps.js', import.meta.url)}';
    node(['-p', '"set-up read " + fs.readFileSync(0).length']);
    process.stdout.write(readFileSync(0));`;
  const ran = spawnSync(process.execPath, ['--input-type=module', '-e', script], { input: 'text', encoding: 'utf8' });
  expect([ran.stdout, ran.stderr]).toEqual(['text', 'set-up read 0\n']);
});
