// Reads a speech recogniser's results: our own fields, or Vosk's.

import { InputError } from '@foreword/core';
import { z } from 'zod';

export interface SpeechEvent {
  /** All of the utterance so far. */
  text: string;
  /** Undefined if the result does not say. */
  final?: boolean;
  /** When the utterance began, and how far the audio has come, in seconds. */
  start?: number;
  time?: number;
}

/** Over three years, so a larger number is a date or in another unit. */
const MAX_SECONDS = 1e8;

const seconds = z.number().min(0).max(MAX_SECONDS, 'Expected seconds since the audio began').nullish();
const flag = z.boolean().nullish();
const timedWords = z.array(z.object({ start: seconds, end: seconds })).nullish();
const resultSchema = z.object({
  text: z.string().nullish(),
  partial: z.union([z.string(), z.boolean()]).nullish(),
  final: flag,
  is_final: flag,
  isFinal: flag,
  complete: flag,
  type: z.enum(['partial', 'final']).optional().catch(undefined),
  start: seconds,
  time: seconds,
  end: seconds,
  result: timedWords,
  partial_result: timedWords,
  settled: z.int().min(0).optional().catch(undefined),
  words: z
    .array(z.object({ text: z.string(), end: seconds }))
    .optional()
    .catch(undefined),
});

const EXAMPLE = 'Each result must be an object such as {"text": "…", "final": false, "time": 1.5}.';

function parse(result: unknown): z.output<typeof resultSchema> {
  let json = result;
  try {
    if (typeof result === 'string') json = JSON.parse(result);
  } catch {
    throw new InputError(`Not valid JSON. ${EXAMPLE}`);
  }
  const { data, error } = resultSchema.safeParse(json);
  if (error) throw new InputError(`${[...error.issues[0]!.path, error.issues[0]!.message].join(': ')}. ${EXAMPLE}`);
  return data;
}

/** Of a speech model's result. Its other words are often misheard, and a caption cannot quietly take them back. */
function settledPart({ words = [], settled = 0, final, start }: z.output<typeof resultSchema>): SpeechEvent {
  const event = { text: '', final: final ?? false, start: start ?? undefined, time: start ?? undefined };
  for (const { text, end } of words) {
    if (event.text.length >= settled) break;
    Object.assign(event, { text: event.text + text, time: end ?? event.time });
  }
  return event;
}

/** Gives a reader for the results of one recogniser, as objects or as lines of JSON. It throws `InputError`. */
export function eventReader(): (result: unknown) => SpeechEvent {
  // Vosk puts partial text in `partial`, so its `text` is always final.
  let isVosk = false;
  return (given) => {
    const fields = parse(given);
    const { partial, result, type } = fields;
    const words = result ?? fields.partial_result;
    const start = fields.start ?? words?.[0]?.start ?? undefined;
    const time = fields.time ?? fields.end ?? words?.at(-1)?.end ?? undefined;
    if (typeof partial === 'string') {
      isVosk = true;
      return { text: partial, final: false, start, time };
    }
    if (typeof fields.text !== 'string') throw new InputError(`There is no text. ${EXAMPLE}`);
    if (fields.settled !== undefined && fields.words) return settledPart(fields);
    const stated = fields.final ?? fields.is_final ?? fields.isFinal ?? fields.complete ?? (type && type === 'final');
    const implied = typeof partial === 'boolean' ? !partial : isVosk || Boolean(result) || undefined;
    return { text: fields.text, final: stated ?? implied, start, time };
  };
}
