// The commands that write ARPA files.

import { defineCommand, ForewordError } from '@foreword/core';
import { z } from 'zod';
import { RowsBuilder, rowCount } from '../data/rows.ts';
import { readParts } from '../model.ts';
import { symbolNumbering, tupleNames } from '../tuples/table.ts';
import { formatArpa } from './arpa.ts';
import { kneserNey } from './kneser-ney.ts';
import { countNgrams, MAX_ORDER } from './ngrams.ts';
import { loadLanguageModel } from './stored.ts';

export const arpaCommand = defineCommand({
  description: 'Estimate a modified Kneser-Ney language model from tokenised text, and write it in ARPA format',
  options: z.object({ order: z.int().min(1).max(MAX_ORDER).default(4).describe('The length of the n-grams') }),
  async *run({ corpora, options, signal }) {
    const [symbols, rows] = [symbolNumbering(), new RowsBuilder()];
    for (const corpus of corpora) {
      for await (const line of corpus) {
        signal.throwIfAborted();
        // A word that is spelt like a marker, or holds what other readers take for a space, is percent-encoded.
        const words = (line.normalize('NFC').match(/[^ \t]+/g) ?? []).map((word) =>
          word.replace(/^<(?=(?:\/?s|unk|UNK)>$)|\p{Cc}/gu, encodeURIComponent),
        );
        if (words.length > 0) rows.endRow(words.map((word) => symbols.add(word, word)));
      }
    }
    const sentences = rows.build();
    if (rowCount(sentences) === 0) throw new ForewordError('There is no text to learn from.');
    yield* formatArpa({
      levels: kneserNey(countNgrams(sentences, symbols.types.length, options.order)),
      names: symbols.types,
    });
  },
});

export const exportArpaCommand = defineCommand({
  description: "Write one of an smt model's language models in ARPA format",
  options: z.object({
    model: z.string().describe("A starter model's name or a model folder"),
    lm: z.enum(['target', 'tuples', 'pos']).default('target').describe('Which language model'),
  }),
  async *run({ options, readModel }) {
    const { table, models } = (await readParts(await readModel(options.model))).tables;
    const stored = models[options.lm];
    if (!stored) throw new ForewordError(`${options.model} has no POS model.`);
    if (stored.symbolOf) throw new ForewordError(`That language model came from an ARPA file: use the file itself.`);
    const names = { target: table.targetSymbols, pos: table.tagSymbols, tuples: tupleNames(table) }[options.lm];
    yield* formatArpa({ levels: loadLanguageModel(stored).levels, names });
  },
});
