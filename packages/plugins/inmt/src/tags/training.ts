// Teaches a model a tag for each subword. The tags come from a tagger, or from the user's own files.

import { type Corpus, ForewordError, type TrainContext } from '@foreword/core';
import { isTmx, parallelLines, refuseSwapped, type SentencePair } from '@foreword/text';
import {
  type LanguagePair,
  MOST_TAGS,
  readSpecification,
  type Specification,
  sourceIds,
  type TagMode,
} from '../settings.ts';
import { rowsOf } from '../train/data.ts';
import { type Objective, plainObjective, type Row } from '../train/objective.ts';
import type { TrainOptions } from '../train/options.ts';
import { type TagSource, tooManyTags, withTags } from './grow.ts';
import { trainedHeads } from './heads/training.ts';
import {
  type Labelled,
  label,
  loadTagger,
  parseTags,
  reworded,
  spellOut,
  type TaggedPair,
  tagSubwords,
} from './labels.ts';
import { interleave } from './tag-set.ts';

interface LabelledRow extends Row {
  /** The target with its tags. */
  labelled: Labelled;
}

const INTERLEAVED: Pick<Objective, 'sequence' | 'kinds'> = {
  sequence: ({ target, tags }: TaggedPair) => interleave(target, tags),
  kinds: ({ tags }: TaggedPair) => [...tags.flatMap(() => ['tag', 'subword']), 'subword'],
};

/** `undefined` if the model is to have no tags. */
export async function openTaggedObjective(context: TrainContext<TrainOptions>): Promise<Objective | undefined> {
  const { gpu, options, seed } = context;
  const mode = modeOf(context);
  const source = await openTagSource(context);
  if (!source && (options.tagMode || options.tagsOnly)) {
    throw new ForewordError(
      `--${options.tagsOnly ? 'tags-only' : 'tag-mode'} needs tags, from --tagger or --tag-files.`,
    );
  }
  if (!source) return undefined;
  const tagger = source.model?.tagger;
  return {
    ...plainObjective,
    ...(mode === 'heads' ? { heads: trainedHeads(gpu, options, seed) } : INTERLEAVED),
    readRows: tagger ? plainObjective.readRows : readLabelledRows,
    extend: (model) => withTags(model, source, mode, seed),
    async examples(specification, kept) {
      const texts = kept.map(({ row }) => row.pair[1]);
      const labels = tagger
        ? await label(tagger, texts, context.signal, mode)
        : kept.map(({ row }) => (row as LabelledRow).labelled);
      return kept.map(({ example, seen }, i) => ({ ...example, ...encodeTagged(specification, seen, labels[i]!) }));
    },
    reworded(specification, pair, { target, tags }: TaggedPair) {
      const names = tags.map((id) => specification.tags!.nameOf(id));
      return encodeTagged(specification, pair, spellOut(specification.target, target.slice(0, -1), names));
    },
    dispose: () => tagger?.dispose(),
  };
}

/** `labelled` may differ from the pair's target in a few words. */
export function encodeTagged(specification: Specification, pair: SentencePair, labelled: Labelled): TaggedPair {
  const { target, tags, languages, network } = specification;
  const tagged = tagSubwords(target, reworded(labelled, pair[1], languages[1]));
  // A line of invisible marks has subwords but no word to tag. It stays in, as it does for a plain model.
  const ids = tagged.tags.map((name) => tags!.idOf(name) ?? tags!.ids[0]!);
  return { source: sourceIds(specification, pair[0]), target: [...tagged.tokens, network.endId], tags: ids };
}

function modeOf({ init, options }: TrainContext<TrainOptions>): TagMode {
  const earlier = init && readSpecification(init).tagMode;
  const mode = options.tagMode ?? earlier ?? 'heads';
  if (earlier && (earlier === 'heads') !== (mode === 'heads')) {
    throw new ForewordError(`The model to fine-tune has --tag-mode ${earlier}, which cannot become ${mode}.`);
  }
  if (options.tagsOnly && (!init || mode !== 'heads')) {
    throw new ForewordError('--tags-only needs a model to start from, with --init, and --tag-mode heads.');
  }
  return mode;
}

/** A tagged model that is fine-tuned keeps its tagger, unless it is given other tags. */
async function openTagSource(context: TrainContext<TrainOptions>): Promise<TagSource | undefined> {
  const { options, init } = context;
  if (options.tagFiles && options.tagger) throw new ForewordError('Give either --tagger or --tag-files, not both.');
  if (options.tagFiles) return { names: await tagsInFiles(context) };
  const earlier = init && readSpecification(init);
  const name = options.tagger ?? earlier?.tagger;
  if (name !== undefined) {
    const tagger = await loadTagger(context, name);
    return { names: tagger.tags, model: { name, tagger } };
  }
  if (earlier?.tags) throw new ForewordError('The model to fine-tune has tags, so give --tag-files or --tagger.');
  return undefined;
}

async function* readLabelledRows(files: readonly Corpus[], languages: LanguagePair): AsyncGenerator<LabelledRow> {
  if (files.length % 3 !== 0 || files.some(isTmx)) {
    throw new ForewordError('With --tag-files, files come in threes: source, target, tags. TMX has no tags.');
  }
  for (let i = 0; i < files.length; i += 3) {
    await refuseSwapped(files.slice(i, i + 2), languages);
    let number = 0;
    for await (const [source = '', target = '', tags = ''] of parallelLines(files.slice(i, i + 3))) {
      const labelled = parseTags(target, tags, languages[1], `Line ${++number} of ${files[i + 2]!.name}`);
      yield { pair: [source, target], labelled, isEmpty: labelled.words.length === 0 };
    }
  }
}

async function tagsInFiles(context: TrainContext<TrainOptions>): Promise<string[]> {
  const names = new Set<string>();
  for (const part of ['train', 'dev'] as const) {
    for await (const row of rowsOf(context, { readRows: readLabelledRows }, part, 'Listing tags')) {
      for (const { tag } of (row as LabelledRow).labelled.words) names.add(tag);
      if (names.size > MOST_TAGS) throw tooManyTags();
    }
  }
  if (names.size === 0) throw new ForewordError('The tag files have no tags.');
  return [...names].sort();
}
