// What every command that runs a plugin shares: its common flags, its checked files, and the GPU.

import { accessSync } from 'node:fs';
import { BACKENDS, type Corpus, type DeviceChoice, type Gpu, type Plugin } from '@foreword/core';
import { openGpu } from '@foreword/core/node';
import { unusedGpuAdvice } from '@foreword/core/node/internal';
import { canonicalEncoding, isTmx, piecesOf } from '@foreword/text';
import { fileLines, isPipe, readLineGroups, STANDARD_INPUT } from '@foreword/text/node';
import { Command, InvalidArgumentError, Option } from 'commander';
import type { HostOptions } from 'foreword';
import { z } from 'zod';
import { clearProgress, say, showLogEntry, showProgress } from './progress.ts';

export interface SessionFlags extends Pick<DeviceChoice, 'backend' | 'threads' | 'halfPrecision'> {
  encoding?: string;
  requireGpu?: boolean;
  adapter?: string;
}

export function backendOption(): Option {
  const help = 'auto (the default) is a hardware GPU if there is one, and else cpu; webgpu accepts a software adapter';
  return new Option('--backend <name>', help).choices(BACKENDS);
}

/** A command that opens the GPU. */
export function gpuCommand(name: string): Command {
  return new Command(name)
    .addOption(backendOption())
    .option('--threads <n>', 'for the cpu back end (default: the cores granted)', numberFlag(z.int().min(1)))
    .option('--adapter <name>', 'use the GPU whose name contains this; h100:1 is the second such')
    .option('--half-precision', 'on a GPU, decode with f16 in places; scores change slightly')
    .option('--require-gpu', 'refuse anything but a hardware GPU');
}

/** A command that opens the GPU and reads files. */
export function sessionCommand(name: string): Command {
  const help = 'of the input, such as shift_jis or utf-16le (default: utf-8)';
  return gpuCommand(name).option('--encoding <name>', help, canonicalEncoding);
}

/** A parser for a flag that may be given many times. */
export function listFlag(parse: (text: string) => string = String): (text: string, earlier?: string[]) => string[] {
  return (text, earlier = []) => [...earlier, parse(text)];
}

/** A parser for a flag whose value is a number. */
export function numberFlag(schema: z.ZodType<number>): (text: string) => number {
  return (text) => {
    const { data, error } = schema.safeParse(text.trim() === '' ? text : Number(text));
    if (error) throw new InvalidArgumentError(z.prettifyError(error));
    return data;
  };
}

export function filesOrStdin(files: string[]): string[] {
  return files.length > 0 ? files : [STANDARD_INPUT];
}

/** Throws for a missing file or a wrong encoding now, before any work. */
export async function checkFiles(paths: string[], flags: SessionFlags): Promise<void> {
  for (const path of paths.filter((path) => !isPipe(path))) {
    // XML is read as it declares.
    const start = isTmx({ name: path }) ? piecesOf(fileLines(path, flags)) : readLineGroups(path, flags);
    for await (const _ of start) break;
  }
}

export async function openCorpora(paths: string[], flags: SessionFlags): Promise<Corpus[]> {
  await checkFiles(paths, flags);
  return paths.map((path) => fileLines(path, flags));
}

/** For files that are not text. Throws for a missing one now. */
export function openBytes(paths: string[]): Corpus[] {
  for (const path of paths) if (path !== STANDARD_INPUT) accessSync(path);
  return paths.map((path) => ({ ...fileLines(path), isPipe: isPipe(path) }));
}

/** Opens the GPU and says which it is. */
export async function openAdapter(flags: SessionFlags): Promise<Gpu> {
  const { backend, threads, adapter, halfPrecision, requireGpu: requireHardware } = flags;
  const gpu = await openGpu({ backend, threads, adapter, halfPrecision, requireHardware });
  const { name, software } = gpu.adapter;
  say(`Adapter: ${name} (${software ? 'software' : 'hardware'})`);
  const advice = software && backend !== 'cpu' && unusedGpuAdvice();
  if (advice) say(advice);
  return gpu;
}

/** Lends the GPU to `work`. */
export async function withHost<T>(
  flags: SessionFlags,
  given: { plugins: readonly Plugin[]; options: Record<string, unknown> },
  work: (host: HostOptions) => Promise<T>,
): Promise<T> {
  const gpu = await openAdapter(flags);
  try {
    return await work({ ...given, gpu, progress: showProgress, log: showLogEntry });
  } finally {
    clearProgress();
    gpu.destroy();
  }
}
