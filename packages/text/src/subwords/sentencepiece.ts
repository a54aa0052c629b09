// Reads a SentencePiece model file: the fields of sentencepiece_model.proto that decide ids.

import { PbfReader } from 'pbf';
import { Subwords } from './subwords.ts';

const PIECE_TYPE = { normal: 1, unknown: 2, control: 3, symbol: 4, unused: 5, byte: 6 };
const ALGORITHMS: Record<number, 'unigram' | 'bpe'> = { 1: 'unigram', 2: 'bpe' };
/** Marian's and T5's models add these to SentencePiece's own, or spell them alike. */
const CONTROL_SPELLING = /^(<pad>|<\/?s>|>>\S+<<)$/;
/** A multilingual model has about 250,000 pieces, in 5 MB. */
const MAX_BYTES = 32 * 2 ** 20;
const MAX_PIECES = 2_000_000;

export interface SentencePieceOptions {
  /** The id of each spelling, where the network numbers pieces in its own way, as in Marian's `vocab.json`. */
  ids?: Readonly<Record<string, number>>;
  /** The rows of the network's table, if it has more than there are spellings. */
  size?: number;
}

export function readSentencePiece(bytes: Uint8Array, { ids, size = 0 }: SentencePieceOptions = {}): Subwords {
  if (bytes.length > MAX_BYTES) throw new Error(`It is larger than the limit of ${MAX_BYTES / 2 ** 20} MiB.`);
  const { entries, trainer, normaliser } = parseModelProto(bytes);
  const algorithm = ALGORITHMS[trainer.modelType];
  const ofType = (...types: number[]) => entries.filter(({ type }) => types.includes(type));
  const [unknown] = ofType(PIECE_TYPE.unknown);
  if (!unknown) throw new Error('It is not a SentencePiece model: it has no unknown piece.');
  if (!algorithm) throw new Error('Only unigram and BPE SentencePiece models can be read.');
  if (trainer.spaceAsSuffix || !normaliser.escapeSpaces) {
    throw new Error('Only SentencePiece models that mark the space before a word can be read.');
  }
  if (algorithm === 'bpe' && ofType(PIECE_TYPE.unused).length > 0) {
    throw new Error('BPE SentencePiece models with a restricted vocabulary cannot be read.');
  }

  const numbered = ids ? Object.entries(ids) : entries.map(({ piece }, id) => [piece, id] as const);
  const idCount = numbered.reduce((most, [, id]) => Math.max(most, id + 1), size);
  if (idCount > MAX_PIECES) throw new Error(`It has ${idCount} ids, and the limit is ${MAX_PIECES}.`);
  const vocabulary = new Array<string>(idCount).fill('');
  for (const [spelling, id] of numbered) vocabulary[id] = spelling;
  const requireId = (spelling: string) => {
    if (!vocabulary.includes(spelling)) throw new Error(`The vocabulary has no ${spelling}.`);
    return vocabulary.indexOf(spelling);
  };
  const controls = new Set(ofType(PIECE_TYPE.unknown, PIECE_TYPE.control).map(({ piece }) => piece));
  const usable = ofType(PIECE_TYPE.normal, PIECE_TYPE.symbol);
  return new Subwords({
    algorithm,
    characterMap: btoa(Array.from(normaliser.characterMap, (byte) => String.fromCharCode(byte)).join('')),
    leadingSpace: normaliser.leadingSpace,
    collapseSpaces: normaliser.collapseSpaces,
    pieces: usable.map(({ piece }) => piece),
    // Nine digits name an f32 exactly.
    scores: usable.map(({ score }) => Number(score.toPrecision(9))),
    symbols: ofType(PIECE_TYPE.symbol).map(({ piece }) => piece),
    vocabulary,
    controlIds: vocabulary.flatMap((spelling, id) =>
      controls.has(spelling) || CONTROL_SPELLING.test(spelling) ? id : [],
    ),
    unknownId: requireId(unknown.piece),
    endId: requireId('</s>'),
    byteFallback: trainer.byteFallback,
  });
}

function parseModelProto(bytes: Uint8Array) {
  const entries: { piece: string; score: number; type: number }[] = [];
  const trainer = { modelType: 1, spaceAsSuffix: false, byteFallback: false };
  const normaliser = {
    characterMap: new Uint8Array() as Uint8Array,
    leadingSpace: true,
    collapseSpaces: true,
    escapeSpaces: true,
  };
  const pbf = new PbfReader(bytes);
  // The library's own strings lose a leading U+FEFF.
  const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
  const readEntry = (field: number, entry: (typeof entries)[number]) => {
    if (field === 1) entry.piece = decoder.decode(pbf.readBytes());
    else if (field === 2) entry.score = pbf.readFloat();
    else if (field === 3) entry.type = pbf.readVarint();
  };
  const readTrainer = (field: number) => {
    if (field === 3) trainer.modelType = pbf.readVarint();
    else if (field === 24) trainer.spaceAsSuffix = pbf.readBoolean();
    else if (field === 35) trainer.byteFallback = pbf.readBoolean();
  };
  const readNormaliser = (field: number) => {
    if (field === 2) normaliser.characterMap = pbf.readBytes();
    else if (field === 3) normaliser.leadingSpace = pbf.readBoolean();
    else if (field === 4) normaliser.collapseSpaces = pbf.readBoolean();
    else if (field === 5) normaliser.escapeSpaces = pbf.readBoolean();
  };
  const readMessage = <Value>(readField: (field: number, value: Value) => void, value: Value) => {
    const end = pbf.readVarint() + pbf.pos;
    if (end > bytes.length) throw new RangeError('A message runs past the end.');
    pbf.readFields(readField, value, end);
    if (pbf.pos !== end) throw new RangeError('A field runs past the end of its message.');
    return value;
  };
  const addEntry = () => {
    const entry = readMessage(readEntry, { piece: '', score: 0, type: PIECE_TYPE.normal });
    if (entry.piece === '' || !Number.isFinite(entry.score)) throw new RangeError('A piece is empty or has no score.');
    if (entries.push(entry) > MAX_PIECES) throw new RangeError('There are too many pieces.');
  };
  const fields = new Set<number>();
  try {
    pbf.readFields((field) => {
      if (field <= 3) fields.add(field);
      if (field === 1) addEntry();
      else if (field === 2) readMessage(readTrainer, null);
      else if (field === 3) readMessage(readNormaliser, null);
    }, null);
    // The settings come last, so a file that is cut between two pieces would pass for a smaller model.
    if (!fields.has(2) || !fields.has(3) || pbf.pos !== bytes.length) throw new RangeError('It ends early.');
  } catch (cause) {
    throw new Error('It is not a SentencePiece model, or it is damaged or cut short.', { cause });
  }
  return { entries, trainer, normaliser };
}
