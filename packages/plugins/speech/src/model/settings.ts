// What a speech model stores besides its weights, and the constants that all Whispers share.

import { transformerSettings } from '@foreword/core';
import { z } from 'zod';

export const ARCHITECTURE = 'whisper.v1';
/** The text tokens' byte-level spellings, one a line, in the order of their ids. */
export const VOCABULARY = 'vocabulary.txt';
/** What the encoder makes of the silence after a short sound. A model without it works it out as it loads. */
export const PADDING = 'padding.safetensors';

export const RATE = 16_000;
/** The samples in a frame of features, between two frames, and for each of the encoder's rows. */
export const FRAME = 400;
export const HOP = 160;
export const ROW = 2 * HOP;

const tokenId = z.int().min(0);

export const modelSettings = z
  .strictObject({
    network: transformerSettings,
    /** The first convolution reads three frames, and packed weights are read sixteen at a time. */
    melBins: z.int().min(16).max(256).multipleOf(16),
    /** A model for English alone has no tokens for languages or tasks. */
    languageIds: z.record(z.string(), tokenId),
    taskIds: z.strictObject({ transcribe: tokenId, translate: tokenId }).optional(),
    noSpeechId: tokenId,
    noTimestampsId: tokenId,
    /** Text that is never written, such as the brackets around sounds, and text that never comes first. */
    suppressed: z.array(tokenId),
    suppressedFirst: z.array(tokenId),
    /** The decoder's (layer, head) pairs whose cross-attention follows the audio. */
    alignmentHeads: z.array(z.tuple([tokenId, tokenId])).min(1),
  })
  .refine(({ network }) => network.sourcePositions !== undefined, 'The network needs sourcePositions')
  .refine(
    ({ network, languageIds, taskIds = {}, noSpeechId, noTimestampsId, suppressed }) =>
      [
        ...Object.values(languageIds),
        ...Object.values<number>(taskIds),
        noSpeechId,
        noTimestampsId,
        ...suppressed,
      ].every((id) => id < network.targetVocabulary),
    'It names tokens that the network does not have',
  )
  .refine(
    ({ network, alignmentHeads }) =>
      alignmentHeads.every(([layer, head]) => layer < network.decoderLayers && head < network.heads),
    'It aligns by heads that the decoder does not have',
  );
export type ModelSettings = z.output<typeof modelSettings>;

/** A convolution over three frames is a matrix [outputs, 3 * inputs]. */
export function convolutionShapes({ melBins, network: { width } }: ModelSettings): Map<string, number[]> {
  return new Map([
    ['convolution.0.weight', [width, 3 * melBins]],
    ['convolution.0.bias', [width]],
    ['convolution.1.weight', [width, 3 * width]],
    ['convolution.1.bias', [width]],
  ]);
}
