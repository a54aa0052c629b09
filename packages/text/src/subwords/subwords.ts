// The subword tokeniser that translators use, whether its model was imported or learnt.

import { z } from 'zod';
import { characters } from '../characters.ts';
import { type Span, spanOf } from '../span.ts';
import { bpeSegmenter } from './bpe.ts';
import { type Segmenter, SPACE_MARK, type SubwordModel, subwordModelSchema } from './model.ts';
import { createNormaliser, type Normaliser } from './normalise.ts';
import { unigramSegmenter } from './unigram.ts';

/** A piece and the input that it stands for, the space before it included. */
export interface Subword extends Span {
  id: number;
}

export interface EncodeOptions {
  /** The text goes on from earlier text: it starts a word only if it starts with a space. */
  continuing?: boolean;
}

const BYTE_PIECE = /^<0x([0-9A-F]{2})>$/;

/** Text never gives a control id, even where it spells one, such as `</s>`. */
export class Subwords {
  readonly model: SubwordModel;
  /** The number of ids. */
  readonly size: number;
  readonly unknownId: number;
  readonly endId: number;

  readonly #normalise: Normaliser;
  readonly #segment: Segmenter;
  readonly #vocabulary: readonly string[];
  readonly #surfaces: readonly string[];
  /** The ids that text can give, by spelling. */
  readonly #ids = new Map<string, number>();
  readonly #pieceIds: Int32Array;
  /** The id of each byte, if unknown characters fall back on bytes. */
  readonly #byteIds: number[] = [];
  #idsBySurface: number[] | undefined;

  constructor(model: SubwordModel) {
    this.model = model;
    this.unknownId = model.unknownId;
    this.endId = model.endId;
    this.#vocabulary = model.vocabulary ?? [...model.controlIds.map(() => ''), ...model.pieces];
    this.size = this.#vocabulary.length;
    const controls = new Set(model.controlIds);
    this.#surfaces = this.#vocabulary.map((spelling, id) => {
      const byte = model.byteFallback ? BYTE_PIECE.exec(spelling) : null;
      if (byte) this.#byteIds[Number.parseInt(byte[1]!, 16)] = id;
      if (byte || controls.has(id) || spelling === '') return '';
      this.#ids.set(spelling, id);
      return spelling.replaceAll(SPACE_MARK, ' ');
    });
    this.#pieceIds = Int32Array.from(model.pieces, (piece) => this.#ids.get(piece) ?? this.unknownId);
    this.#normalise = createNormaliser(model);
    const scores = Float32Array.from(model.scores ?? model.pieces.map((_, rank) => -rank));
    this.#segment = (model.algorithm === 'bpe' ? bpeSegmenter : unigramSegmenter)(model, scores);
  }

  /** Reads what `toBytes` wrote. */
  static fromBytes(bytes: Uint8Array): Subwords {
    const parsed = subwordModelSchema.safeParse(JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes)));
    if (!parsed.success) throw new Error(`The subword model is not valid:\n${z.prettifyError(parsed.error)}`);
    return new Subwords(parsed.data);
  }

  /** The model as JSON, in UTF-8. */
  toBytes(): Uint8Array<ArrayBuffer> {
    return new TextEncoder().encode(JSON.stringify(this.model));
  }

  /** The ids of a text, without the end id. Spaces at the end of the text give none. */
  encode(text: string, options?: EncodeOptions): number[] {
    return this.tokenise(text, options).map(({ id }) => id);
  }

  /** The same ids with their places. A run of unknown characters is one subword. */
  tokenise(input: string, { continuing }: EncodeOptions = {}): Subword[] {
    const { text, origins } = this.#normalise(input, continuing);
    const cuts = this.#segment(text);
    const subwords: Subword[] = [];
    let from = 0;
    const add = (id: number, start: number, end: number) =>
      subwords.push({ id, text: input.slice(start, end), start, end });
    cuts.forEach(({ end: to, piece }, i) => {
      const start = origins[from]!;
      if (piece >= 0) {
        add(this.#pieceIds[piece]!, start, origins[to]!);
      } else if (this.model.byteFallback) {
        const bytes = new TextEncoder().encode(text.slice(from, to));
        for (const [at, byte] of bytes.entries()) {
          add(this.#byteIds[byte] ?? this.unknownId, start, at === bytes.length - 1 ? origins[to]! : start);
        }
      } else if (cuts[i + 1]?.piece === -1) {
        return;
      } else {
        // Marian's two sides share a vocabulary, so it may know what this side's pieces do not.
        add(this.#ids.get(text.slice(from, to)) ?? this.unknownId, start, origins[to]!);
      }
      from = to;
    });
    return subwords;
  }

  /** The text of a whole sentence. Control ids, the unknown one among them, spell nothing. */
  decode(ids: Iterable<number>): string {
    let text = '';
    const bytes = new TextDecoder('utf-8', { ignoreBOM: true });
    for (const id of ids) {
      const byte = this.#byteIds.indexOf(id);
      if (byte >= 0) text += bytes.decode(Uint8Array.of(byte), { stream: true });
      else text += (this.model.byteFallback ? bytes.decode() : '') + this.surface(id);
    }
    text += bytes.decode();
    if (this.model.collapseSpaces) return text.replace(/^ +/, '');
    return this.model.leadingSpace ? text.replace(/^ /, '') : text;
  }

  /** What an id adds to the text: ` the` starts a word, `ing` goes on with one. Empty for control ids and bytes. */
  surface(id: number): string {
    return this.#surfaces[id] ?? '';
  }

  /** The id that the vocabulary spells so, such as `<pad>`, `>>fra<<` or `▁the`. */
  idOf(spelling: string): number | undefined {
    const id = spelling === '' ? -1 : (this.#ids.get(spelling) ?? this.#vocabulary.indexOf(spelling));
    return id < 0 ? undefined : id;
  }

  /** The text as surfaces spell it: normalised, with a space before the first word and none at the end. */
  normalise(text: string, { continuing }: EncodeOptions = {}): string {
    return this.#normalise(text, continuing).text.replaceAll(SPACE_MARK, ' ');
  }

  /** The ids whose surface starts with `typed`: those that finish it, or go past it. */
  idsStartingWith(typed: string): number[] {
    const surfaces = this.#surfaces;
    this.#idsBySurface ??= [...this.#ids.values()].sort((a, b) => (surfaces[a]! < surfaces[b]! ? -1 : 1));
    const sorted = this.#idsBySurface;
    let first = 0;
    for (let limit = sorted.length; first < limit; ) {
      const middle = (first + limit) >> 1;
      if (surfaces[sorted[middle]!]! < typed) first = middle + 1;
      else limit = middle;
    }
    let end = first;
    while (end < sorted.length && surfaces[sorted[end]!]!.startsWith(typed)) end++;
    return sorted.slice(first, end);
  }

  /** The ids whose surface is a start of `typed` and leaves some of it over, shortest first. */
  idsWithin(typed: string): number[] {
    const spelling = typed.replaceAll(' ', SPACE_MARK);
    return Array.from({ length: spelling.length }, (_, end) => this.#ids.get(spelling.slice(0, end)) ?? []).flat();
  }

  /** The stretches of a text that the model has no ids for, as whole characters with their marks. */
  unknownSpans(text: string): Span[] {
    const unknown = this.tokenise(text).filter(({ id }) => id === this.unknownId);
    const spans: Span[] = [];
    let next = 0;
    for (const { start, end } of unknown.length > 0 ? characters(text) : []) {
      while (next < unknown.length && Math.max(unknown[next]!.end, unknown[next]!.start + 1) <= start) next++;
      if (next === unknown.length || unknown[next]!.start >= end) continue;
      spans.push(spanOf(text, spans.at(-1)?.end === start ? spans.pop()!.start : start, end));
    }
    return spans;
  }
}
