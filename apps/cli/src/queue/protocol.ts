// What a submitter and the workers agree on. Nothing in a chunk names a path or code: a worker runs only its own.

import { z } from 'zod';
import { version } from '../version.ts';

/** A model's chunks have a queue of their own, so a worker with other weights or other code never takes one. */
export const queueName = (hash: string) => `foreword-${version}-${hash}`;

export const wantedSchema = z.object({ name: z.string(), hash: z.string(), version: z.string() });
export type Wanted = z.output<typeof wantedSchema>;

/** A submitter that waits says here which model it wants, and workers that lack it answer on the other channel. */
export const WANTED_CHANNEL = 'foreword:wanted';
export const refusalChannel = (hash: string) => `foreword:refused:${hash}`;

const failedLine = z.object({ line: z.int(), error: z.string() });
const input = z.object({ text: z.string(), prefix: z.string().optional(), complete: z.boolean().optional() });

export const chunkSchema = z.object({
  options: z.object({
    values: z.record(z.string(), z.unknown()),
    corpora: z.record(z.string(), z.array(z.string())),
    language: z.string().optional(),
    hashes: z.record(z.string(), z.string()).optional(),
    /** The run whose glossary and memory these are. They are too large to go with every chunk. */
    resources: z.string().optional(),
  }),
  settings: z.object({ format: z.string(), top: z.int().min(1).optional(), incremental: z.boolean().optional() }),
  lines: z.array(z.union([failedLine, z.object({ line: z.int(), input })])),
});
export type Chunk = z.output<typeof chunkSchema>;

export const resourcesKey = (run: string) => `foreword:resources:${run}`;
export const resourcesSchema = z.object({
  terms: z.array(z.object({ source: z.string(), targets: z.array(z.string()) })),
  pairs: z.array(z.tuple([z.string(), z.string()])),
});

export const answeredSchema = z.object({
  records: z.array(z.string()),
  failures: z.array(failedLine),
  warnings: z.array(z.object({ line: z.int(), message: z.string() })),
});
