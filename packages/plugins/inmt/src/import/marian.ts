// Imports Marian checkpoints, such as OPUS-MT's, in the form that Transformers gives them.

import {
  type CheckpointTensor,
  type Importer,
  ModelError,
  readPretrainedJson,
  sinusoids,
  type TransformerSettings,
  UnnamedLanguagesError,
} from '@foreword/core';
import { closestLanguage, languagesNamed, languageTag, type Subwords, withoutUsualScript } from '@foreword/text';
import { z } from 'zod';
import type { LanguagePair } from '../settings.ts';
import { layerSettings, layersSchema, naming } from './bart-family.ts';
import {
  activationName,
  askedPair,
  assembleModel,
  defaultPair,
  type ImportOptions,
  importOptions,
  readNumberedSubwords,
  type Served,
  vocabularySize,
} from './common.ts';
import { convertWeights } from './weights.ts';

/** The defaults are MarianConfig's. */
const configSchema = layersSchema.safeExtend({
  vocab_size: vocabularySize,
  decoder_vocab_size: vocabularySize.nullish(),
  share_encoder_decoder_embeddings: z.boolean().default(true),
  activation_function: activationName.default('gelu'),
  scale_embedding: z.boolean().default(false),
  decoder_start_token_id: z.int().default(58100),
  eos_token_id: z.int().default(0),
});

const tokenizerSchema = z.object({
  source_lang: z.string().nullish(),
  target_lang: z.string().nullish(),
  separate_vocabs: z.boolean().default(false),
});

export const marianImporter: Importer<typeof importOptions> = {
  options: importOptions,
  async run({ pretrained, options }) {
    const config = await readPretrainedJson(pretrained, 'config.json', configSchema);
    const tokenizer = await readPretrainedJson(pretrained, 'tokenizer_config.json', tokenizerSchema, {
      optional: true,
    });
    const isShared = config.share_encoder_decoder_embeddings;
    const sourceVocabulary = config.vocab_size;
    const targetVocabulary = (!isShared && config.decoder_vocab_size) || sourceVocabulary;
    const targetIds = tokenizer.separate_vocabs ? 'target_vocab.json' : 'vocab.json';
    const source = await readNumberedSubwords(pretrained, 'source.spm', 'vocab.json', sourceVocabulary);
    const target = await readNumberedSubwords(pretrained, 'target.spm', targetIds, targetVocabulary);
    const served = servedPairs(source, statedPair(pretrained.name, tokenizer), options);

    const { network, weightStream, tensors } = await convertWeights(
      pretrained,
      { ...layerSettings(config), sourceVocabulary, targetVocabulary, normPlacement: 'post' },
      naming({ source: isShared, output: config.tie_word_embeddings }),
    );
    for (const stack of ['encoder', 'decoder'])
      await checkPositions(network, tensors.get(`model.${stack}.embed_positions.weight`));
    return assembleModel({ name: pretrained.name, ...served, network, weightStream, source, target });
  },
};

function statedPair(name: string, tokenizer: z.output<typeof tokenizerSchema>): LanguagePair | undefined {
  const named = /opus-(?:mt|tatoeba)-(?:\w+-)*(\w+)-(\w+)$/.exec(name);
  const [source, target] = [tokenizer.source_lang || named?.[1], tokenizer.target_lang || named?.[2]];
  return source && target ? [languageTag(source), languageTag(target)] : undefined;
}

/** A model with several target languages is told which one by a first token, such as `>>fra<<`. */
function servedPairs(subwords: Subwords, stated: LanguagePair | undefined, options: ImportOptions): Served {
  const asked = askedPair(options);
  const pair = asked ?? stated;
  if (!pair) throw new UnnamedLanguagesError('it does not name its languages. Give them, as in --language fr-en.');
  const codes = subwords.model.vocabulary!.filter((spelling) => /^>>\S+<<$/.test(spelling));
  if (options.sourcePrefix !== undefined) return withPrefix(subwords, codes, pair, options.sourcePrefix);

  // The user may know better than the checkpoint, which keeps its languages when it is fine-tuned for others.
  const group = stated ? languagesNamed(stated[0]) : [];
  const sources = [...new Set([...(group.length > 1 ? group : []), ...languagesNamed(pair[0])])];
  if (codes.length < 2) {
    const pairs = sources.length > 1 ? { sources, targets: [pair[1]] } : undefined;
    return { languages: pair, pairs, sourcePrefixIds: codes.map((code) => subwords.idOf(code)!) };
  }
  const task = codesByLanguage(codes, subwords);
  const targets = Object.keys(task);
  if (asked) defaultPair({ sources: [pair[0]], targets }, asked);
  const target = closestLanguage(pair[1], targets);
  return { languages: target ? [pair[0], target] : undefined, pairs: { sources, targets }, languageIds: { task } };
}

/** Of codes for one language, the first is the commonest. `>>cmn<<` mixes scripts, so `>>cmn_Hans<<` takes its place. */
function codesByLanguage(codes: readonly string[], subwords: Subwords): Record<string, number[]> {
  const ids = new Map<string, number[]>();
  for (const code of codes) {
    const tag = languageTag(code.slice(2, -2));
    if (!ids.has(tag)) ids.set(tag, [subwords.idOf(code)!]);
  }
  for (const tag of [...ids.keys()]) if (withoutUsualScript(tag) !== tag) ids.delete(withoutUsualScript(tag));
  return Object.fromEntries(ids);
}

function withPrefix(subwords: Subwords, codes: readonly string[], pair: LanguagePair, prefix: string): Served {
  const words = prefix.split(' ');
  const sourcePrefixIds = words.flatMap((word) => {
    if (codes.includes(word)) return subwords.idOf(word)!;
    if (word.startsWith('>>')) throw new ModelError(`it has no code ${word}. Its codes: ${codes.join(' ') || 'none'}`);
    return subwords.encode(word);
  });
  const code = words.find((word) => codes.includes(word));
  const named = code && languageTag(code.slice(2, -2));
  return { languages: [pair[0], !named || closestLanguage(pair[1], [named]) ? pair[1] : named], sourcePrefixIds };
}

/** Older checkpoints store the waves, which Foreword computes. The tolerance allows for 16-bit copies. */
async function checkPositions(network: TransformerSettings, stored: CheckpointTensor | undefined): Promise<void> {
  if (!stored) return;
  const waves = sinusoids(network);
  if ((await stored.read()).values().some((value, i) => Math.abs(value - waves[i]!) > 0.01)) {
    throw new ModelError("its position embeddings are not Marian's fixed waves.");
  }
}
