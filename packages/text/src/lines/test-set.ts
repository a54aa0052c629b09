// The test set of a translator, as users give it.

import { UnreadableInputError } from './decode.ts';
import { refuseSwapped } from './order.ts';
import { filesWithPairs, pairsIn } from './pairs.ts';
import { type LineSource, parallelLines } from './parallel.ts';

export interface TestLine {
  /** From 1. */
  number: number;
  source: string;
  /** In NFC, with no spaces around them. */
  references: string[];
}

/** A source file and then its reference files, or one file of pairs. An empty reference counts only if all of a line's are. */
export async function readTestSet(
  files: readonly LineSource[],
  languages: readonly [string, string],
): Promise<TestLine[]> {
  const [whole] = await filesWithPairs(files);
  if (whole ? files.length > 1 : files.length < 2) {
    throw new UnreadableInputError(
      'Give a source file and then one or more reference files, or one .tmx, .tsv or .csv file.',
    );
  }
  if (!whole) await refuseSwapped(files, languages);
  const lines: TestLine[] = [];
  for await (const [source = '', ...all] of whole ? pairsIn(whole, languages) : parallelLines(files)) {
    const references = all.map((text) => text.normalize('NFC').trim()).filter((text) => text !== '');
    lines.push({ number: lines.length + 1, source, references: references.length > 0 ? references : [''] });
  }
  lines.length = lines.findLastIndex(({ source, references }) => source.trim() + references[0] !== '') + 1;
  if (lines.length === 0) throw new UnreadableInputError('The test set is empty.');
  return lines;
}

/** At most `count` of the lines, from the first on. */
export function evenlySpaced<Line>(lines: readonly Line[], count = lines.length): Line[] {
  const length = Math.min(count, lines.length);
  return Array.from({ length }, (_, at) => lines[Math.floor((at * lines.length) / length)]!);
}
