// The parser plugin: after each bunsetsu, gives every chunk's head, heard or not, and the words of those to come.

import { API_VERSION, definePlugin, type LoadContext, ModelError } from '@foreword/core';
import { loadSegmenter } from '@foreword/segmenter';
import { loadJapaneseTokenizer } from '@foreword/text';
import { importBert } from './bert/import.ts';
import { convertTrees } from './convert.ts';
import { scoreResponses } from './evaluate/responses.ts';
import { scoreTrees } from './evaluate/trees.ts';
import { formats } from './formats.ts';
import { hasLexicon, readLexicon } from './lexicon.ts';
import { buildNetwork } from './network/build.ts';
import { Parser } from './parser.ts';
import { parserPredictor } from './predictor.ts';
import { evaluateOptions, loadOptions, storedSettings, trainOptions } from './settings.ts';
import { readTrees } from './text/treebank.ts';
import { trainParser } from './train/train.ts';

export { compareTrees } from './evaluate/scoreboard.ts';
export type { ParserPredictor, ParserResult } from './predictor.ts';

async function openParser({ gpu, model }: LoadContext) {
  const settings = storedSettings(model);
  if (settings.bert && !hasLexicon(model)) {
    throw new ModelError('This BERT has not learnt to parse yet. Give it to `foreword train parser` as --init.');
  }
  const [lexicon, tokenize] = await Promise.all([readLexicon(model), loadJapaneseTokenizer()]);
  const { network, dispose } = buildNetwork(gpu, { settings, lexicon, tokenize, model });
  return { parser: new Parser(gpu, network, lexicon, tokenize), dispose };
}

export default definePlugin({
  name: 'parser',
  apiVersion: API_VERSION,
  description: 'Parses unfinished Japanese sentences, and predicts the head words still to come',
  options: { load: loadOptions, train: trainOptions, evaluate: evaluateOptions },
  async load(context) {
    const { parser, dispose } = await openParser(context);
    const segmenter = await loadSegmenter(context, 'ja', { dispose });
    return parserPredictor(parser, context.options.confidence, dispose, segmenter);
  },
  train: trainParser,
  async evaluate(context) {
    const { corpora, options, signal } = context;
    const { parser, dispose } = await openParser(context);
    try {
      if (options.responses || options.continuations) return await scoreResponses(parser, context);
      return await scoreTrees(parser, readTrees(corpora, signal), signal);
    } finally {
      dispose();
    }
  },
  formats,
  commands: { 'convert-trees': convertTrees },
  importers: { bert: importBert },
});
