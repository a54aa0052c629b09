// Reads and writes the ARPA format of SRILM and KenLM, whose logarithms are to base 10.

import { type Corpus, ForewordError } from '@foreword/core';
import { PairTable } from '../data/pair-table.ts';
import { sortedBy } from '../data/rows.ts';
import { MARKERS, MAX_ORDER, type ScoredLevel, selectNgrams, UNKNOWN } from './ngrams.ts';
import { MAX_NGRAMS } from './stored.ts';

/** KenLM's choice for a file that has no `<unk>`. */
const UNLISTED = -100 * Math.LN10;
/** SRILM writes a probability of 1 as a logarithm that may be just above 0. */
const ROUNDING = 1e-3;
/** Sums of these stay finite in 32 bits. */
const LARGEST_LOG = 1e6 * Math.LN10;

export interface Arpa {
  levels: ScoredLevel[];
  /** By symbol, starting with `MARKERS`. None holds a space. */
  names: string[];
}

export function* formatArpa({ levels, names }: Arpa): Generator<string> {
  const toLog10 = (value: number) => `${Number((value / Math.LN10).toFixed(7))}`;
  const spell = (n: number, ngram: number): string =>
    (n > 0 ? `${spell(n - 1, levels[n]!.contexts[ngram]!)} ` : '') + names[levels[n]!.symbols[ngram]!];
  yield '\\data\\';
  for (const [n, { symbols }] of levels.entries()) yield `ngram ${n + 1}=${symbols.length}`;
  for (const [n, { logProbabilities, backoffs }] of levels.entries()) {
    yield `\n\\${n + 1}-grams:`;
    for (let ngram = 0; ngram < logProbabilities.length; ngram++) {
      const backoff = n + 1 < levels.length ? `\t${toLog10(backoffs[ngram]!)}` : '';
      yield `${toLog10(logProbabilities[ngram]!)}\t${spell(n, ngram)}${backoff}`;
    }
  }
  yield '\n\\end\\';
}

class GrowingLevel {
  /** Of context and symbol. */
  readonly pairs = new PairTable();
  readonly suffixes: number[] = [];
  readonly logProbabilities: number[] = [];
  readonly backoffs: number[] = [];
}

/** A pruned file may lack an n-gram's context or suffix. Those are added, with the score that backing off gives. */
function addNgram(levels: GrowingLevel[], symbols: number[]): number {
  let ngram = 0;
  for (const [n, symbol] of symbols.entries()) {
    const [level, context] = [levels[n]!, ngram];
    ngram = level.pairs.add(context, symbol);
    if (ngram < level.suffixes.length) continue;
    const suffix = n === 0 ? 0 : addNgram(levels, symbols.slice(1, n + 1));
    const shorter = levels[n - 1];
    level.suffixes[ngram] = suffix;
    level.logProbabilities[ngram] = shorter ? shorter.backoffs[context]! + shorter.logProbabilities[suffix]! : UNLISTED;
    level.backoffs[ngram] = 0;
  }
  return ngram;
}

function sortedLevels(growing: GrowingLevel[]): ScoredLevel[] {
  const levels = growing
    .filter(({ pairs }) => pairs.size > 0)
    .map(({ pairs, suffixes, logProbabilities, backoffs }): ScoredLevel => {
      const [contexts, symbols] = pairs.pairs();
      const scores = { logProbabilities: Float32Array.from(logProbabilities), backoffs: Float32Array.from(backoffs) };
      return { contexts, symbols, suffixes: Int32Array.from(suffixes), ...scores };
    });
  return selectNgrams(levels, (n, newIndices) => {
    const { contexts, symbols } = levels[n]!;
    const all = symbols.map((_, ngram) => ngram);
    const newContexts = contexts.map((context) => newIndices[context]!);
    return sortedBy(sortedBy(all, symbols, levels[0]!.symbols.length), newContexts, newIndices.length);
  });
}

/** Leaves out the n-grams with a word that is not `wanted`, so that a large model shrinks to what can be used. */
export async function readArpa(file: Corpus, wanted: (name: string) => boolean = () => true): Promise<Arpa> {
  const symbolOf = new Map(MARKERS.map((name, symbol) => [name, symbol]));
  const levels: GrowingLevel[] = [];
  /** For each length, the n-grams that the header promises and that have not come yet. */
  const awaited: number[] = [];
  let [lineNumber, length, kept] = [0, -1, 0];
  const fault = (reason: string) => new ForewordError(`${file.name}, line ${lineNumber}: ${reason}.`);

  function readNgram(fields: string[]): void {
    const toLog = (text = '0') => (/^-inf(inity)?$/i.test(text) ? UNLISTED : Number(text) * Math.LN10);
    const [logProbability, backoff] = [toLog(fields[0]), toLog(fields[length + 1])];
    if (fields.length <= length || fields.length > length + 2 || Number.isNaN(logProbability + backoff)) {
      throw fault(`expected a log probability, ${length} words and perhaps a back-off`);
    }
    if (logProbability > ROUNDING || Math.max(-logProbability, Math.abs(backoff)) > LARGEST_LOG) {
      throw fault('a log probability must lie from -1,000,000 to 0, and a back-off within 1,000,000 of 0');
    }
    awaited[length - 1]!--;
    const names = fields.slice(1, length + 1).map((name) => (name === '<UNK>' ? '<unk>' : name.normalize('NFC')));
    if (length === 1 && !symbolOf.has(names[0]!) && wanted(names[0]!)) symbolOf.set(names[0]!, symbolOf.size);
    const symbols = names.map((name) => symbolOf.get(name) ?? -1);
    if (symbols.includes(-1)) return;
    if (++kept > MAX_NGRAMS) throw fault(`the limit is ${MAX_NGRAMS} n-grams, so prune the model first`);
    const ngram = addNgram(levels, symbols);
    levels[length - 1]!.logProbabilities[ngram] = logProbability;
    if (length < levels.length) levels[length - 1]!.backoffs[ngram] = backoff;
  }

  for await (const line of file) {
    lineNumber++;
    const fields = line.match(/[^ \t]+/g);
    if (!fields) continue;
    const [first] = fields;
    if (length < 0) length = first === '\\data\\' ? 0 : -1;
    else if (first === '\\end\\' || first === `\\${length + 1}-grams:`) {
      if (awaited[length - 1]) throw fault(`the header gives another number of ${length}-grams`);
      if ((first === '\\end\\') !== (length === levels.length) || levels.length === 0) {
        throw fault(`the header lists ${levels.length} lengths of n-gram`);
      }
      if (first === '\\end\\') return { levels: sortedLevels(levels), names: [...symbolOf.keys()] };
      if (length++ === 0) for (const symbol of MARKERS.keys()) addNgram(levels, [symbol]);
    } else if (length > 0) readNgram(fields);
    else {
      const [, n, count] = /^ngram(\d+)=(\d+)$/.exec(fields.join('')) ?? [];
      if (Number(n) !== levels.length + 1) throw fault(`expected "ngram ${levels.length + 1}=" and a number`);
      if (levels.push(new GrowingLevel()) > MAX_ORDER) throw fault(`the longest n-gram may have ${MAX_ORDER} words`);
      awaited.push(Number(count));
    }
  }
  throw new ForewordError(`${file.name} is not a whole ARPA file: it has no \\${length < 0 ? 'data' : 'end'}\\ line.`);
}

/** Reads a model for a translator whose symbol `s` may be written as any of `spellings[s]`, the best first. */
export async function importArpa(file: Corpus, spellings: string[][]) {
  const all = new Set(spellings.flat());
  const { levels, names } = await readArpa(file, (name) => all.has(name));
  if (names.length === MARKERS.length) throw new ForewordError(`${file.name} shares no word with the training data.`);
  const symbols = new Map(names.map((name, symbol) => [name, symbol]));
  const symbolOf = Int32Array.from(spellings, (own) => symbols.get(own.find((name) => symbols.has(name))!) ?? UNKNOWN);
  return { levels, symbolOf };
}
