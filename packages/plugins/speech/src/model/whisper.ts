// Reads a batch of sounds, each no longer than Whisper's window: their languages, their words and the words' times.

import { type Decoder, type Hypothesis, inPieces } from '@foreword/core';
import type { Passage, Reader, Reading, ReadOptions, Word } from '../listen/reader.ts';
import { startRows } from './align.ts';
import { beforeLoop } from './loops.ts';
import type { Network } from './network.ts';
import { RATE, ROW } from './settings.ts';
import type { Vocabulary } from './vocabulary.ts';

/** No speech comes near this, not even in Hindi, where a letter may take three tokens. */
const TOKENS = { least: 16, perSecond: 30 };
const CHARACTERS_A_SECOND = 15;
const LIKELIEST_LANGUAGES = 8;

export class Whisper implements Reader {
  readonly windowSamples: number;
  readonly #network: Network;
  readonly #vocabulary: Vocabulary;
  readonly #beam: number;
  readonly #layers: number[];
  readonly #firstTokens: Uint32Array;
  readonly #open = new Set<Decoder>();

  constructor(network: Network, vocabulary: Vocabulary, beam: number) {
    const { alignmentHeads, suppressedFirst, network: sizes } = network.settings;
    this.windowSamples = network.windowSamples;
    this.#network = network;
    this.#vocabulary = vocabulary;
    this.#beam = beam;
    this.#layers = [...new Set(alignmentHeads.map(([layer]) => layer))];
    const all = new Uint32Array(sizes.endId + 1).map((_, id) => id);
    this.#firstTokens = all.filter((id) => !suppressedFirst.includes(id));
  }

  /** A host that shares its device takes turns by this call, and not by the wait for audio between two calls. */
  async read(passages: readonly Passage[], options: ReadOptions): Promise<Reading[]> {
    if (passages.length === 0) return [];
    const characters = (passages.reduce((sum, { samples }) => sum + samples.length, 0) * CHARACTERS_A_SECOND) / RATE;
    const [readings] = await inPieces(
      options.signal,
      [passages],
      () => characters,
      async () => [await this.#read(passages, options)],
    );
    return readings!;
  }

  async #read(passages: readonly Passage[], options: ReadOptions): Promise<Reading[]> {
    const readings: Reading[] = [];
    while (readings.length < passages.length) {
      let rows = 0;
      const fits = ({ samples }: Passage, at: number) => {
        rows += this.#network.rowsFor(samples.length);
        return rows <= this.#network.maxBatchRows || at === 0;
      };
      await options.signal?.turns?.giveWay();
      options.signal?.throwIfAborted();
      const batch = passages.slice(readings.length).filter(fits);
      const decoder = this.#network.encode(
        batch.map(({ samples }) => samples),
        this.#layers,
      );
      this.#open.add(decoder);
      try {
        readings.push(...(await this.#decode(decoder, batch, options)));
      } finally {
        this.#open.delete(decoder);
        decoder.dispose();
      }
    }
    return readings;
  }

  dispose(): void {
    for (const decoder of this.#open) decoder.dispose();
    this.#network.dispose();
  }

  async #decode(decoder: Decoder, passages: readonly Passage[], options: ReadOptions): Promise<Reading[]> {
    const { languageIds, taskIds, noTimestampsId, network } = this.#network.settings;
    const openings = await this.#openings(decoder, passages);
    const languages = options.chooseLanguages(openings);
    const task = taskIds?.[options.translate ? 'translate' : 'transcribe'];
    const prompts = languages.map((language) =>
      task ? [languageIds[language]!, task, noTimestampsId] : [noTimestampsId],
    );
    const found = await decoder.search(
      passages.map(({ samples, prefix }, sentence) => ({
        sentence,
        prefix: [...prompts[sentence]!, ...prefix],
        allowed: prefix.length === 0 ? this.#firstTokens : undefined,
        // One position is kept for the last token, which the alignment reads.
        maxTokens: Math.min(
          TOKENS.least + Math.ceil((TOKENS.perSecond * samples.length) / RATE),
          network.maxPositions - 1 - prompts[sentence]!.length - prefix.length,
        ),
      })),
      {
        width: options.hurried ? 1 : this.#beam,
        signal: options.signal,
        watch: (_, { tokens }) => beforeLoop(tokens) !== undefined,
      },
    );
    const written = found.map(([best]) => textOf(best!));
    const attention = await decoder.attention(
      passages.map(({ prefix }, sentence) => ({
        sentence,
        tokens: [...prompts[sentence]!, ...prefix, ...written[sentence]!.tokens],
      })),
      { heads: this.#layers.map((layer) => this.#headsOf(layer)) },
    );
    return passages.map(({ samples }, at) => {
      const { tokens, ...marks } = written[at]!;
      const starts = this.#align(attention[at]!, prompts[at]!.length, samples).slice(-1 - tokens.length);
      return {
        words: this.#timed(tokens, starts),
        language: languages[at]!,
        opening: openings[at]!,
        ...marks,
      };
    });
  }

  /** What the first step says: which language this is, and whether it is speech at all. */
  async #openings(decoder: Decoder, passages: readonly Passage[]) {
    const { languageIds, noSpeechId } = this.#network.settings;
    const languageOf = new Map(Object.entries(languageIds).map(([language, id]) => [id, language]));
    const allowed = [...languageOf.keys()];
    const requests = passages.map((_, sentence) => ({ sentence, tokens: [], allowed, next: noSpeechId }));
    const predictions = await decoder.predict(requests, { top: LIKELIEST_LANGUAGES, banned: [] });
    return predictions.map(([first], at) => {
      const { logProbability, best } = first!;
      const noSpeech = Math.exp(logProbability!);
      const shareOf = (own: number) => Math.exp(own) / Math.max(1e-6, 1 - noSpeech);
      const languages = new Map(best.map((own) => [languageOf.get(own.token)!, shareOf(own.logProbability)]));
      return { seconds: passages[at]!.samples.length / RATE, noSpeech, languages };
    });
  }

  #headsOf(layer: number): number[] {
    return this.#network.settings.alignmentHeads.flatMap(([own, head]) => (own === layer ? [head] : []));
  }

  /** When each token after the prompt starts, and then the end token, in seconds. */
  #align(layers: readonly Float32Array[][], promptLength: number, samples: Float32Array): number[] {
    const rows = Math.ceil(samples.length / ROW);
    const shares = this.#layers.map((layer) => this.#headsOf(layer).length);
    const weights = layers[0]!.slice(promptLength).map((_, token) => {
      const sum = new Float32Array(rows);
      for (const [layer, share] of shares.entries()) {
        const own = layers[layer]![promptLength + token]!;
        for (let row = 0; row < rows; row++) sum[row]! += share * own[row]!;
      }
      return sum;
    });
    return startRows(weights, rows).map((row) => (row * ROW) / RATE);
  }

  #timed(tokens: readonly number[], starts: readonly number[]): Word[] {
    let done = 0;
    return this.#vocabulary.words(tokens).map((word) => {
      const start = starts[done]!;
      done += word.tokens.length;
      return { ...word, start, end: starts[done]! };
    });
  }
}

function textOf({ tokens, logProbabilities, ended }: Hypothesis) {
  const kept = ended ? tokens.length - 1 : (beforeLoop(tokens) ?? tokens.length);
  const scored = logProbabilities.slice(0, kept + Number(ended));
  return {
    tokens: tokens.slice(0, kept),
    unfinished: !ended,
    meanLogProbability: scored.reduce((sum, own) => sum + own) / scored.length,
  };
}
