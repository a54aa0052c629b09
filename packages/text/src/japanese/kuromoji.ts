// Builds kuromoji from the dictionary's files.

import type { IpadicFeatures } from '@patdx/kuromoji';
import { readDictionaryFile } from '#japanese-dictionary';

export type Analyse = (text: string) => IpadicFeatures[];

/** 32-bit integers: the number of spellings, then for each its id, its number of entries, and those entries. */
const ENTRIES_FILE = 'tid_map.dat.gz';

/** kuromoji would unpack the file into 325,000 arrays, which is half of its start. This reads it in place. */
function entriesBySpelling(file: Int32Array): Record<string, number[]> {
  const starts = new Int32Array(file.length);
  for (let [left, at] = [file[0]!, 1]; left > 0; left--, at += 2 + file[at + 1]!) starts[file[at]!] = at + 2;
  const get = (_: object, id: string) => {
    const start = starts[Number(id)]!;
    return file.subarray(start, start + file[start - 1]!);
  };
  return new Proxy({}, { get });
}

export async function buildKuromoji(location?: string): Promise<Analyse> {
  const { TokenizerBuilder } = await import('@patdx/kuromoji');
  const loadArrayBuffer = async (file: string) =>
    file === ENTRIES_FILE ? new ArrayBuffer(4) : readDictionaryFile(file, location);
  const [kuromoji, entries] = await Promise.all([
    new TokenizerBuilder({ loader: { loadArrayBuffer } }).build(),
    readDictionaryFile(ENTRIES_FILE, location),
  ]);
  kuromoji.token_info_dictionary.target_map = entriesBySpelling(new Int32Array(entries));
  return (text) => kuromoji.tokenize(text);
}
