// NLLB's pieces and language tokens: from tokenizer.json, as Transformers takes them, or else from SentencePiece's file.

import { ModelError, type Pretrained, readPretrainedJson } from '@foreword/core';
import { Subwords } from '@foreword/text';
import { z } from 'zod';
import { readSubwords } from './common.ts';

export const PIECES_FILE = 'sentencepiece.bpe.model';

export interface MultilingualVocabulary {
  /** The ids of languages spell nothing in it, so that no text gives one and none is written. */
  subwords: Subwords;
  /** The id of each language, by the model's own code for it. */
  codes: Map<string, number>;
}

/** fairseq's first four ids. */
const CONTROLS = ['<s>', '<pad>', '</s>', '<unk>'];
const LANGUAGE_CODE = /^[a-z]{3}_[A-Z][a-z]{3}$/;

const id = z.int().min(0);
const precompiled = z.object({ precompiled_charsmap: z.base64().nullish() });
const tokenizerSchema = z.object({
  added_tokens: z.array(z.object({ id, content: z.string() })),
  normalizer: precompiled.extend({ normalizers: z.array(precompiled).default([]) }).nullish(),
  model: z.object({ type: z.literal('BPE').optional(), vocab: z.record(z.string(), id) }),
});

const spellings = z.array(z.union([z.string(), z.object({ content: z.string() }).transform(({ content }) => content)]));
const specialTokensSchema = z.object({
  legacy_behaviour: z.literal(false, 'Only the usual order, with the language first, can be imported').nullish(),
  added_tokens_decoder: z.record(z.string(), z.object({ content: z.string() })).default({}),
  additional_special_tokens: spellings.nullish(),
});

export async function readNllbVocabulary(pretrained: Pretrained, size: number): Promise<MultilingualVocabulary> {
  const config = await readPretrainedJson(pretrained, 'tokenizer_config.json', specialTokensSchema, { optional: true });
  const { model, added } = pretrained.files.includes('tokenizer.json')
    ? await fromTokenizer(pretrained)
    : await fromSentencePiece(pretrained, config);
  const codes = new Map(added.filter(([spelling]) => LANGUAGE_CODE.test(spelling)));
  if (codes.size === 0)
    throw new ModelError('it has neither the vocab.json of M2M100 nor the language tokens of NLLB.');
  const { vocabulary } = model;
  if (vocabulary.length > size)
    throw new ModelError(`it has ${vocabulary.length} pieces, but config.json allows ${size}.`);
  if (CONTROLS.some((spelling, own) => vocabulary[own] !== spelling)) {
    throw new ModelError(`its vocabulary does not start with ${CONTROLS.join(' ')}.`);
  }
  const subwords = new Subwords({
    ...model,
    vocabulary: Array.from({ length: size }, (_, own) => vocabulary[own] ?? ''),
    controlIds: [...CONTROLS.keys()],
    endId: CONTROLS.indexOf('</s>'),
    unknownId: CONTROLS.indexOf('<unk>'),
  });
  return { subwords, codes };
}

/** It was made from SentencePiece's model, in which pieces merge in the order of their ids. */
async function fromTokenizer(pretrained: Pretrained) {
  const { added_tokens, normalizer, model } = await readPretrainedJson(pretrained, 'tokenizer.json', tokenizerSchema);
  const addedIds = new Set(added_tokens.map((token) => token.id));
  const vocabulary: string[] = [];
  for (const spelling of Object.keys(model.vocab)) {
    const own = model.vocab[spelling]!;
    if (own < CONTROLS.length || !addedIds.has(own)) vocabulary[own] = spelling;
  }
  const maps = [normalizer, ...(normalizer?.normalizers ?? [])].map((step) => step?.precompiled_charsmap);
  return {
    added: added_tokens.map(({ content, id: own }) => [content, own] as const),
    model: {
      ...{ algorithm: 'bpe' as const, leadingSpace: true, collapseSpaces: true, byteFallback: false, symbols: [] },
      characterMap: maps.find(Boolean) ?? '',
      pieces: vocabulary.slice(CONTROLS.length).filter(Boolean),
      vocabulary,
    },
  };
}

/** SentencePiece has no padding, so its pieces' ids are one too low. The languages follow them. */
async function fromSentencePiece(pretrained: Pretrained, config: z.output<typeof specialTokensSchema>) {
  const { model } = await readSubwords(pretrained, PIECES_FILE, {});
  const vocabulary = [...CONTROLS, ...model.vocabulary!.slice(CONTROLS.length - 1)];
  const special = await readPretrainedJson(pretrained, 'special_tokens_map.json', specialTokensSchema, {
    optional: true,
  });
  const numbered = Object.entries(config.added_tokens_decoder).map(
    ([own, { content }]) => [content, Number(own)] as const,
  );
  const listed = special.additional_special_tokens ?? config.additional_special_tokens ?? [];
  const added = numbered.length > 0 ? numbered : listed.map((code, at) => [code, vocabulary.length + at] as const);
  return { added, model: { ...model, vocabulary } };
}
