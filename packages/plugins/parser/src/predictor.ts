// The parser's side of the contract: raw text in; chunks, their heads and the words to come out.

import {
  type Candidate,
  type Chunk,
  DEFAULT_TOP,
  type Input,
  InputError,
  inPieces,
  type PredictOptions,
  type Predictor,
  type Result,
  refuseLongInput,
} from '@foreword/core';
import type { Segmenter, SegmenterResult } from '@foreword/segmenter';
import type { Morpheme, Span } from '@foreword/text';
import type { Parse, Parser } from './parser.ts';
import { morphemesOf, type Phrase, type Utterance } from './text/phrases.ts';
import { type Sentence, sentencesBetween, sentencesOf } from './text/sentences.ts';
import { rerank } from './words/rerank.ts';

export interface ParserResult extends Result {
  chunks: Chunk[];
  tokens: (Morpheme & Span)[];
  /** Nearest first. The result's own `candidates` are those of the first, which is the last chunk's head. */
  anticipated: { candidates: Candidate[] }[];
  /** The most probable of all the words to come, if it is probable enough for a listener to say. */
  response?: Candidate;
}

export interface ParserPredictor extends Predictor {
  predict(inputs: readonly Input[], options?: PredictOptions): Promise<ParserResult[]>;
}

type Parsed = Sentence & Utterance & Parse;

const keyOf = ({ text, complete }: Sentence) => `${Number(complete)}${text}`;

/** Space goes with the chunk before it. */
function chunkTexts(text: string, phrases: readonly Phrase[]): string[] {
  return phrases.map(({ words }, chunk) => text.slice(chunk && words[0]!.start, phrases[chunk + 1]?.words[0]?.start));
}

export function parserPredictor(
  parser: Parser,
  confidence: number,
  dispose: () => void,
  segmenter?: Segmenter,
): ParserPredictor {
  function toResult(text: string, sentences: readonly Parsed[], top: number): ParserResult {
    const chunks: Chunk[] = [];
    const tokens: ParserResult['tokens'] = [];
    let offset = 0;
    for (const sentence of sentences) {
      const first = chunks.length;
      tokens.push(...sentence.phrases.flatMap((phrase) => morphemesOf(phrase, offset)));
      offset += sentence.text.length;
      for (const [chunk, text] of chunkTexts(sentence.text, sentence.phrases).entries()) {
        const head = sentence.heads[chunk]!;
        chunks.push({ text, head: head < 0 ? head : first + head });
      }
    }
    // Zero-width characters are neither blank nor words.
    if (chunks.length === 0 && text.trim() !== '') chunks.push({ text, head: -1 });
    const ranked = (sentences.at(-1)?.anticipated ?? []).map((list) => rerank(list, parser.lexicon.reranker));
    const [best] = ranked.map((words) => words[0]!).sort((a, b) => b.score - a.score);
    return {
      text,
      candidates: ranked[0]?.slice(0, top) ?? [],
      chunks,
      anticipated: ranked.map((words) => ({ candidates: words.slice(0, top) })),
      ...(best && Math.exp(best.score) >= confidence && { response: best }),
      tokens,
    };
  }

  /** Parses each sentence that is not among the `known`, and gives all that the inputs have. */
  async function predict(
    inputs: readonly Input[],
    options: PredictOptions = {},
    found?: (SegmenterResult | undefined)[],
    known = new Map<string, Parsed>(),
  ) {
    options.signal?.throwIfAborted();
    for (const { text } of inputs) refuseLongInput(text);
    const texts = inputs.map(({ text, complete }, at) => sentencesBetween(text, found?.[at]?.ends ?? [], complete));
    const distinct = new Map(texts.flat().map((sentence) => [keyOf(sentence), sentence]));
    const parsed = new Map([...known].filter(([key]) => distinct.has(key)));
    const fresh = [...distinct.values()].filter((sentence) => !parsed.has(keyOf(sentence)));
    const parse = async (sentences: readonly Sentence[]) => {
      const chunked = sentences.map((sentence) => ({ ...sentence, phrases: parser.chunk(sentence.text) }));
      return (await parser.parse(chunked, options.signal)).map((own, index) => ({ ...chunked[index]!, ...own }));
    };
    for (const own of await inPieces(options.signal, fresh, ({ text }) => text.length, parse))
      parsed.set(keyOf(own), own);
    const results = inputs.map(({ text }, index) => {
      const sentences = texts[index]!.map((sentence) => parsed.get(keyOf(sentence))!);
      return toResult(text, sentences, options.top ?? DEFAULT_TOP);
    });
    return { results, parsed };
  }

  return {
    predict: async (inputs, options) =>
      (await predict(inputs, options, await segmenter?.predict(inputs, options))).results,
    stream() {
      let last = new Map<string, Parsed>();
      const finder = segmenter?.stream();
      return {
        async update(input, options) {
          const { results, parsed } = await predict([input], options, [await finder?.update(input, options)], last);
          last = parsed;
          return results[0]!;
        },
        dispose: () => last.clear(),
      };
    },
    prefixes(text) {
      refuseLongInput(text);
      let end = 0;
      const chunks = sentencesOf(text).flatMap(({ text, complete }) => {
        const phrases = parser.chunk(text);
        // Refuses an overlong sentence at once, not after all its shorter prefixes.
        const refusal = parser.refusal({ phrases, complete });
        // The segmenter may yet cut one that has no punctuation.
        if (refusal && !(segmenter && !/[、。]/.test(text))) throw new InputError(refusal);
        return chunkTexts(text, phrases);
      });
      const allButLast = chunks.slice(0, -1).map((chunk) => {
        end += chunk.length;
        return text.slice(0, end);
      });
      return [...allButLast, text];
    },
    dispose() {
      dispose();
      segmenter?.dispose();
    },
  };
}
