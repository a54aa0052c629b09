// model.json: its schema, and the hash that seals everything that decides a model's results.

import { z } from 'zod';
import { ModelError } from '../errors.ts';
import { checkModelData, parseModelJson } from './json.ts';
import { type ModelInfo, WEIGHT_STORAGES } from './model.ts';

export const MANIFEST_FILE = 'model.json';
const WEIGHTS_FILE = 'weights.safetensors';
export const MAX_MANIFEST_BYTES = 16 * 2 ** 20;
/** The most that Node reads in one call. */
const MAX_FILE_BYTES = 2 ** 31 - 1;
/** A folder is written in format 1 unless it needs what format 2 added, so that earlier releases read what they can. */
const FORMAT_VERSION = 2;

/** Means the same on every file system and in a URL, and cannot name another folder. */
const PLAIN_NAME = /^[a-z0-9]([a-z0-9_.-]{0,98}[a-z0-9])?$/;
const digestSchema = z.string().regex(/^[0-9a-f]{64}$/);

function byPlainName<Value extends z.ZodType>(value: Value) {
  return z.record(z.string().regex(PLAIN_NAME), value, {
    error: (issue) => (issue.code === 'invalid_key' ? 'Names may hold only a-z, 0-9 and inner . _ -' : undefined),
  });
}

const languageList = z.array(z.string().min(1)).min(1).max(4096);
const traitsSchema = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]));
export const dependenciesSchema = byPlainName(z.union([traitsSchema, digestSchema]));

const contentSchema = z.strictObject({
  format: z.literal([1, FORMAT_VERSION]),
  plugin: z.string().min(1),
  architecture: z.string().min(1),
  description: z.string().optional(),
  languages: z.array(z.string().min(1)),
  pairs: z.strictObject({ sources: languageList, targets: languageList }).optional(),
  input: z.literal('audio').optional(),
  licence: z.string().optional(),
  credit: z.string().optional(),
  scores: z.record(z.string(), z.number()).optional(),
  settings: z.record(z.string(), z.json().optional()),
  storage: z.enum(WEIGHT_STORAGES),
  dependencies: dependenciesSchema.optional(),
  files: byPlainName(z.strictObject({ bytes: z.int().min(0).max(MAX_FILE_BYTES), sha256: digestSchema })).refine(
    (files) => WEIGHTS_FILE in files && !(MANIFEST_FILE in files),
    `Must list ${WEIGHTS_FILE}, and not ${MANIFEST_FILE}`,
  ),
});
const manifestSchema = contentSchema.extend({ hash: digestSchema });

export interface Manifest extends ModelInfo {
  format: 1 | typeof FORMAT_VERSION;
  files: Record<string, { bytes: number; sha256: string }>;
  /** The model's identity. It leaves out description, licence, credit and scores. */
  hash: string;
}

/** `weights.safetensors`, `weights-2.safetensors` and so on. */
export const shardName = (index: number) => (index === 0 ? WEIGHTS_FILE : `weights-${index + 1}.safetensors`);
export const isShard = (name: string) => /^weights(-\d+)?\.safetensors$/.test(name);

export function shardsOf({ format, files }: Manifest): string[] {
  const names = [WEIGHTS_FILE];
  while (format > 1 && shardName(names.length) in files) names.push(shardName(names.length));
  return names;
}

export async function createManifest(info: ModelInfo, files: Manifest['files']): Promise<Manifest> {
  const hasNeeds = Object.values(info.dependencies ?? {}).some((needs) => typeof needs !== 'string');
  const format = shardName(1) in files || hasNeeds || info.pairs || info.input ? 2 : 1;
  const content = checkModelData(contentSchema, { ...info, format, files }, 'The model');
  return { ...content, hash: await hashModel(content) };
}

export function manifestBytes(manifest: Manifest): Uint8Array {
  return new TextEncoder().encode(`${JSON.stringify(manifest, null, 2)}\n`);
}

export async function parseManifest(bytes: Uint8Array): Promise<Manifest> {
  const json = parseModelJson(bytes, MANIFEST_FILE);
  const format = z.object({ format: z.int() }).safeParse(json).data?.format;
  if (format === undefined)
    throw new ModelError(`${MANIFEST_FILE} is not a Foreword model's: it has no format version.`);
  if (format > FORMAT_VERSION) {
    throw new ModelError(
      `${MANIFEST_FILE} has format ${format}, and this version reads ${FORMAT_VERSION}. Update Foreword.`,
    );
  }
  const manifest = checkModelData(manifestSchema, json, MANIFEST_FILE);
  if (manifest.hash !== (await hashModel(manifest))) {
    throw new ModelError(`${MANIFEST_FILE} was altered: only description, licence, credit and scores may be edited.`);
  }
  return manifest;
}

export async function sha256(bytes: Uint8Array): Promise<string> {
  const digest = await crypto.subtle.digest('SHA-256', bytes as Uint8Array<ArrayBuffer>);
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, '0')).join('');
}

function hashModel(manifest: Omit<Manifest, 'hash'>): Promise<string> {
  const { plugin, architecture, languages, pairs, input, settings, storage, dependencies = {}, files } = manifest;
  const sealed = { plugin, architecture, languages, pairs, input, settings, storage, dependencies, files };
  return sha256(new TextEncoder().encode(JSON.stringify(sealed, sortKeys)));
}

/** Makes the hash survive tools that reformat JSON. */
function sortKeys(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}
