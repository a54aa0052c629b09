// What tags add to an evaluation: the references' own tags, the oracles that copy them, and a count of wrong ones.

import { type Context, type Corpus, ForewordError } from '@foreword/core';
import { isTmx, parallelLines, readTestSet, type TestLine } from '@foreword/text';
import { type Task, wordsOf } from '@foreword/translation';
import { type Effort, type SimulatedLine, type Suggest, simulateTranslator } from '../evaluate/simulate.ts';
import type { Specification, TagMode } from '../settings.ts';
import { withReference } from './interleaved/oracle.ts';
import { type Labelled, label, loadTagger, parseTags, tagAt } from './labels.ts';
import { checkTagging, isOracle, type TagEvaluateOptions } from './options.ts';
import type { TagSet } from './tag-set.ts';

interface LabelledLine extends TestLine {
  /** The first reference, with the tags from a file. */
  labelled?: Labelled;
}

/** Checks the options against the model. With `--tag-files`, the last file has the first reference's tags. */
export async function readTaggedTestSet(
  corpora: readonly Corpus[],
  specification: Specification,
  options: TagEvaluateOptions,
): Promise<LabelledLine[]> {
  const { languages, tags, tagger } = specification;
  checkTagging(specification, options);
  if (!options.tagFiles) {
    if (!isOracle(options) || tagger !== undefined) return readTestSet(corpora, languages);
    throw new ForewordError("This model has no tagger, so an oracle needs the reference's tags, with --tag-files.");
  }
  if (corpora.length < 3 || corpora.some(isTmx)) {
    throw new ForewordError('Give a source file and then one or more reference files, and last the tags of the first.');
  }
  const lines = await readTestSet(corpora.slice(0, -1), languages);
  const tagFile = corpora.at(-1)!;
  const labels: Labelled[] = [];
  for await (const [text = '', line = ''] of parallelLines([corpora[1]!, tagFile])) {
    const place = `Line ${labels.length + 1} of ${tagFile.name}`;
    labels.push(parseTags(text.normalize('NFC').trim(), line, languages[1], place));
  }
  if (tags) refuseOtherTags(labels, tags, tagFile);
  return lines.map((line, i) => ({ ...line, labelled: labels[i] }));
}

/** With another tag set, every tag would count as wrong, and the oracles would tell the model nothing. */
function refuseOtherTags(labels: readonly Labelled[], known: TagSet, { name }: Corpus): void {
  const words = labels.flatMap((labelled) => labelled.words);
  const unknown = words.filter(({ tag }) => known.idOf(tag) === undefined);
  if (unknown.length > words.length / 2) {
    throw new ForewordError(
      `Most tags in ${name}, such as ${unknown[0]!.tag}, are not among those that the model learnt.`,
    );
  }
}

/** If the model has tags, gives each line a simulation that knows the reference's: from a file, or from the tagger. */
export async function withTaggedSimulations(
  context: Context,
  { tags, tagger, tagMode }: Specification,
  lines: LabelledLine[],
  options: TagEvaluateOptions,
): Promise<SimulatedLine[]> {
  if (!tags) return lines;
  const labels =
    options.tagFiles || tagger === undefined
      ? lines.map(({ labelled }) => labelled)
      : await labelReferences(context, tagger, lines, tagMode);
  return lines.map((line, i) => {
    const labelled = labels[i];
    if (!labelled?.words.length) return line;
    const informed = (suggest: Suggest): Suggest =>
      isOracle(options)
        ? (typed) => withReference(suggest(typed), { labelled, untyped: labelled.text.slice(typed.length) })
        : suggest;
    return { ...line, simulate: (_, suggest, byKeystroke) => countWrongTags(labelled, informed(suggest), byKeystroke) };
  });
}

async function labelReferences(context: Context, name: string, lines: readonly TestLine[], mode?: TagMode) {
  const tagger = await loadTagger(context, name);
  const texts = lines.map(({ references }) => references[0]!);
  return label(tagger, texts, context.signal, mode).finally(() => tagger.dispose());
}

/**
 * The paper's Table V: of the words that had to be corrected, those with a wrong tag once the typing is past them.
 * And of all words, those with the right tag once the whole reference is typed.
 */
function* countWrongTags(labelled: Labelled, suggest: Suggest, byKeystroke?: boolean): Task<Effort> {
  const words = wordsOf(labelled.text);
  const isWrong: boolean[] = [];
  let right = 0;

  function* judged(typed: string) {
    const draft = yield* suggest(typed);
    const isFinished = typed.length === words.at(-1)?.end;
    const hasItsTag = (start: number) => draft.words?.find(({ end }) => end > start)?.tag === tagAt(labelled, start);
    if (isFinished) right = words.filter(({ start }) => hasItsTag(start)).length;
    for (const { start, end } of words.slice(isWrong.length)) {
      if (end >= typed.length && !isFinished) break;
      isWrong.push(!hasItsTag(start));
    }
    return draft;
  }

  const effort = yield* simulateTranslator(labelled.text, judged, byKeystroke);
  const corrected = isWrong.filter((_, i) => !effort.words[i]!.predicted);
  const wrong = corrected.filter(Boolean).length;
  return { ...effort, shares: { wrong_tags: [wrong, corrected.length], tag_accuracy: [right, words.length] } };
}
