// A subword model as plain data: what an imported SentencePiece model and a learnt one both become.

import { z } from 'zod';

/** How pieces spell a space. */
export const SPACE_MARK = '▁';

const index = z.int().nonnegative();

export const subwordModelSchema = z
  .strictObject({
    algorithm: z.enum(['unigram', 'bpe']),
    /** SentencePiece's precompiled character map in base64 (empty for none). NFC if left out. */
    characterMap: z.base64().optional(),
    /** Whether the first word is spelt like the others, with a space before it. */
    leadingSpace: z.boolean(),
    /** Whether spaces are trimmed at both ends, and runs of them count as one. */
    collapseSpaces: z.boolean(),
    /** What text is cut into. */
    pieces: z.array(z.string().min(1)),
    /** One for each piece. If left out, earlier pieces are better. */
    scores: z.array(z.number()).optional(),
    /** Pieces that are matched whole, before normalisation. */
    symbols: z.array(z.string().min(1)),
    /** The spelling of each id. An empty string marks an id that is never used. */
    vocabulary: z.array(z.string()).optional(),
    /** Ids that no text gives and that spell nothing, such as the end of a sentence. */
    controlIds: z.array(index),
    unknownId: index,
    endId: index,
    /** Whether unknown characters become the ids `<0x00>` to `<0xFF>`. */
    byteFallback: z.boolean(),
  })
  .refine(({ pieces, scores }) => !scores || scores.length === pieces.length, 'Every piece needs one score')
  .refine(({ vocabulary, pieces, controlIds, unknownId, endId }) => {
    const size = vocabulary?.length ?? controlIds.length + pieces.length;
    return controlIds.every((id) => id < size) && controlIds.includes(unknownId) && controlIds.includes(endId);
  }, 'The unknown and end ids must be control ids within the vocabulary');

/** Without a `vocabulary`, the control ids come first and the pieces follow in order. */
export type SubwordModel = z.output<typeof subwordModelSchema>;

/** A piece of normalised text: from the end of the one before, to `end`. */
export interface Cut {
  end: number;
  /** Its index in `pieces`, or -1 for a character that no piece covers. */
  piece: number;
}

/** Cuts normalised text into pieces. */
export type Segmenter = (text: string) => Cut[];

/** The UTF-16 length of the code point at `at`. */
export function widthAt(text: string, at: number): number {
  return text.codePointAt(at)! > 0xffff ? 2 : 1;
}
