// Parallel data in all its forms: files that are aligned by line, TMX, CSV and TSV.

import type { LanguagePair } from '../languages/pairs.ts';
import { UnreadableInputError } from './decode.ts';
import { refuseSwapped } from './order.ts';
import { type LineSource, parallelLines } from './parallel.ts';
import { isTmx, readTmx, type SentencePair } from './tmx.ts';

const loadTables = () => import('../spreadsheet/pairs.ts');

/** The files that hold both sides. One side may be called .csv too, and a file that is alone may have any name. */
export async function filesWithPairs(files: readonly LineSource[]): Promise<LineSource[]> {
  const isAlone = files.length === 1;
  async function hasPairs(file: LineSource): Promise<boolean> {
    if (isTmx(file)) return true;
    if (/\.(?:csv|tsv|tab)(?:\.gz)?$/i.test(file.name)) return isAlone || (await loadTables()).hasColumns(file);
    return isAlone && (await loadTables()).hasColumns(file, '\t');
  }
  const found = await Promise.all(files.map(hasPairs));
  return files.filter((_, at) => found[at]);
}

/** For one of `filesWithPairs`. */
export async function* pairsIn(file: LineSource, languages: LanguagePair): AsyncGenerator<SentencePair> {
  yield* isTmx(file) ? readTmx(file, languages) : (await loadTables()).tablePairs(file, languages);
}

/** The pairs in a list of files, where a TMX file or a table stands alone and other files come as source then target. */
export async function* sentencePairs(
  files: readonly LineSource[],
  languages: LanguagePair,
): AsyncGenerator<SentencePair> {
  const whole = await filesWithPairs(files);
  const aligned = files.filter((file) => !whole.includes(file));
  if (aligned.length % 2 !== 0) {
    throw new UnreadableInputError(
      `Parallel data is a source file then a target file, or a .tmx, .tsv or .csv file, but ${aligned.at(-1)!.name} has no partner.`,
    );
  }
  const couples = Array.from({ length: aligned.length / 2 }, (_, at) => aligned.slice(2 * at, 2 * at + 2));
  for (const couple of couples) await refuseSwapped(couple, languages);
  for (const couple of couples) yield* parallelLines(couple) as AsyncIterable<SentencePair>;
  for (const file of whole) yield* pairsIn(file, languages);
}
