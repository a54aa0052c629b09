// Reads the sentences that a translator is scored on, and gives their references tags.

import { type Corpus, ForewordError } from '@foreword/core';
import type { Tagger } from '@foreword/tagger';
import { evenlySpaced, isTmx, parallelLines, readTmx } from '@foreword/text';
import type { LanguagePair } from '../settings.ts';
import { type Labelled, label, parseTags } from '../tags/labels.ts';
import type { TagSet } from '../tags/tag-set.ts';

export interface TestLine {
  /** From 1. */
  number: number;
  source: string;
  references: string[];
  /** The first reference, with its tags. */
  labelled?: Labelled;
}

export interface TestSetOptions {
  languages: LanguagePair;
  sample?: number;
  /** Whether the last file has the first reference's tags. */
  tagFiles: boolean;
  /** The model's, if it has any. */
  tags?: TagSet;
}

/** In order of length. */
export async function readTestSet(corpora: readonly Corpus[], options: TestSetOptions): Promise<TestLine[]> {
  const { languages, tagFiles, tags: known } = options;
  const isMemory = !tagFiles && corpora.length === 1 && isTmx(corpora[0]!);
  if (!isMemory && (corpora.length < (tagFiles ? 3 : 2) || corpora.some(isTmx))) {
    const last = tagFiles ? 'and last the tags of the first' : 'or one .tmx file';
    throw new ForewordError(`Give a source file and then one or more reference files, ${last}.`);
  }
  const lines: TestLine[] = [];
  for await (const [source = '', ...rest] of isMemory ? readTmx(corpora[0]!, languages) : parallelLines(corpora)) {
    const number = lines.length + 1;
    const tags = tagFiles ? rest.pop() : undefined;
    const references = rest.map((text) => text.normalize('NFC').trim());
    const place = `Line ${number} of ${corpora.at(-1)!.name}`;
    const labelled = tags === undefined ? undefined : parseTags(references[0]!, tags, languages[1], place);
    lines.push({ number, source, references, labelled });
  }
  if (lines.length === 0) throw new ForewordError('The test set is empty.');
  if (tagFiles && known) refuseOtherTags(lines, known, corpora.at(-1)!);
  return evenlySpaced(lines, options.sample).sort((a, b) => a.source.length - b.source.length);
}

/** With another tag set, every tag would count as wrong, and the oracles would tell the model nothing. */
function refuseOtherTags(lines: readonly TestLine[], known: TagSet, { name }: Corpus): void {
  const words = lines.flatMap(({ labelled }) => labelled!.words);
  const unknown = words.filter(({ tag }) => known.idOf(tag) === undefined);
  if (unknown.length > words.length / 2) {
    throw new ForewordError(
      `Most tags in ${name}, such as ${unknown[0]!.tag}, are not among those that the model learnt.`,
    );
  }
}

/** Lines that have no tags from a file get the tagger's, if there is one. */
export async function withReferenceTags(lines: TestLine[], tagger?: Tagger, signal?: AbortSignal): Promise<TestLine[]> {
  if (!tagger || lines[0]!.labelled) return lines;
  const wanted = lines.map(({ references }) => references[0]!);
  return (await label(tagger, wanted, signal)).map((labelled, i) => ({ ...lines[i]!, labelled }));
}
