// What requests must look like, and what answers look like. The OpenAPI description is made from these.

import type { Result } from '@foreword/core';
import { RAW_RATE } from 'foreword/node';
import { z } from 'zod';
import { inputSchema } from '../input-schema.ts';

const MAX_TOP = 100;
const top = z.int().min(1).max(MAX_TOP).optional().describe('Candidates a result; by default 5, and 1 for translators');

const input = z.union([z.string(), inputSchema.strict()], 'Expected a string, or {"text", "prefix", "complete"}');
export const predictRequest = z.strictObject({ inputs: z.array(input), top });

export const updateId = z.union([z.number(), z.string().max(100)]).optional();
export const streamUpdate = inputSchema.extend({ id: updateId.describe('Sent back with the answer'), top }).strict();
export const streamAddition = z.strictObject({
  id: streamUpdate.shape.id,
  remember: z
    .strictObject({ source: z.string(), target: z.string().describe('Empty to take the pair back') })
    .describe("A confirmed translation, which counts for this stream's later updates alone"),
});

const seconds = z.coerce.number().min(0).max(86_400).optional();
const rate = z.coerce.number().int().min(8000).max(192_000).default(RAW_RATE);
export const interpretQuery = z.object({
  pause: seconds,
  idle: seconds,
  maxLag: seconds,
  speech: z.string().optional(),
  rate,
});
export const listenQuery = z.object({
  language: z.string().optional(),
  translate: z.stringbool().optional(),
  pause: seconds,
  rate,
});
/** As Vosk's server takes it. */
export const endOfSpeech = z.object({ eof: z.union([z.literal(true), z.literal(1)]) });

const texts = z.union([z.string(), z.array(z.string())], 'Expected a text or a list of texts');
export const detectRequest = z.object({ q: texts, api_key: z.string().nullish() });
export const translateRequest = detectRequest.extend({
  source: z.string().describe('A language code, or auto'),
  target: z.string(),
  format: z.enum(['text', 'html', '']).nullish(),
  alternatives: z.coerce.number().int().min(0).max(15).optional(),
});

export const translateFileRequest = translateRequest.pick({ source: true, target: true, api_key: true }).extend({
  file: z.file('Expected a file, in a multipart form'),
  encoding: z.string().optional().describe('Of a file that does not state its own; UTF-8 by default'),
});

export const errorResponse = z.object({ error: z.string() });

const token = z.looseObject({
  text: z.string(),
  tag: z.string().optional(),
  score: z.number().optional(),
  start: z.int().optional().describe('A UTF-16 offset'),
  end: z.int().optional(),
});
const candidates = z.array(
  z.looseObject({
    text: z.string(),
    score: z.number().describe('A natural-log probability'),
    tokens: z.array(token).optional(),
  }),
);
const warnings = z.array(z.object({ kind: z.string(), message: z.string() }));
const result = z.looseObject({
  text: z.string(),
  candidates,
  other: z.number().optional(),
  none: z.number().optional(),
  commits: z.boolean().optional(),
  tokens: z.array(token).optional(),
  attention: z.array(z.array(z.number())).optional(),
  chunks: z.array(z.looseObject({ text: z.string(), head: z.int() })).optional(),
  anticipated: z.array(z.looseObject({ candidates })).optional(),
  alignments: z.array(z.tuple([z.int(), z.int()])).optional(),
  warnings: warnings.optional(),
  memory: z.enum(['exact', 'similar']).optional(),
}) satisfies z.ZodType<Result>;

export const predictResponse = z.object({ results: z.array(z.union([result, errorResponse])) });

export const modelsResponse = z.array(
  z.looseObject({ name: z.string(), plugin: z.string(), languages: z.array(z.string()), hash: z.string() }),
);

const detection = z.object({ language: z.string(), confidence: z.number() });
export const detectResponse = z.array(detection);
export const translateResponse = z.object({
  translatedText: texts,
  alternatives: z.array(texts).optional(),
  detectedLanguage: z.union([detection, z.array(detection)]).optional(),
  warnings: z.union([warnings, z.array(warnings)]).optional(),
});
export const translateFileResponse = z.object({
  translatedFileUrl: z.string().describe('It works for 30 minutes, with no token'),
  detectedLanguage: detection.optional(),
  warnings: z.array(warnings.element.extend({ segment: z.int(), id: z.string() })).optional(),
});
export const languagesResponse = z.array(
  z.object({ code: z.string(), name: z.string(), targets: z.array(z.string()) }),
);
export const healthResponse = z.object({ status: z.literal('ok'), queued: z.int(), streams: z.int() });
