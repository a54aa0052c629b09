// The two things that Dawn on Linux needs from the C library and Node does not offer.
import { closeSync, fstatSync, readSync } from 'node:fs';
import { loadKoffi } from './native.ts';

const STDERR = 2;
const RTLD_LAZY = 1;
const MFD_CLOEXEC = 1;

const libc = loadKoffi().load('libc.so.6');
const dlopen = libc.func('void *dlopen(const char *path, int flags)');
const dup = libc.func('int dup(int fd)');
const dup2 = libc.func('int dup2(int from, int to)');
const memfdCreate = libc.func('int memfd_create(const char *name, unsigned int flags)');

/**
 * Loads a shared library for good, and says whether that worked. Whoever later asks for it by its bare name gets this
 * copy, which spares users LD_LIBRARY_PATH: that variable is only read as a process starts.
 */
export function preloadLibrary(path: string): boolean {
  return dlopen(path, RTLD_LAZY) !== null;
}

/**
 * Runs synchronous work and keeps what native code writes to stderr meanwhile. Dawn and Mesa print warnings there
 * whenever they look for adapters, and have no switch for them.
 */
export function captureStderr<T>(work: () => T): { result: T; stderr: string } {
  const capture: number = memfdCreate('foreword-stderr', MFD_CLOEXEC);
  const original: number = dup(STDERR);
  dup2(capture, STDERR);
  try {
    const result = work();
    const written = Buffer.alloc(fstatSync(capture).size);
    readSync(capture, written, { position: 0 });
    return { result, stderr: written.toString() };
  } finally {
    dup2(original, STDERR);
    closeSync(original);
    closeSync(capture);
  }
}
