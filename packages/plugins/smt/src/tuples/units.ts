// What tuples are made of: single words or, with verb classes, full verb forms.

import { ascending, link, sourceOf, targetOf } from '../align/links.ts';
import { Numbering, type Rows, RowsBuilder, rowCount, rowOf, type Sentences, typesOf } from '../data/rows.ts';
import { unitLengths, type VerbForm, verbFormOf } from '../linguistic/verbs.ts';
import type { Pair, Side } from '../text/corpus.ts';
import type { Word } from '../text/words.ts';

export interface Unit<Own extends Word = Word> {
  words: Own[];
  /** One for each word. */
  keys: string[];
  /** What the bilingual model sees: the verb's class, or the word's key. */
  name: string;
  verb?: VerbForm | undefined;
}

export interface Grouping {
  keyOf(word: Word): string;
  /** The language, if its verb forms are to be grouped. */
  verbsOf?: string | undefined;
}

function unitOf<Own extends Word>(words: Own[], { keyOf, verbsOf }: Grouping): Unit<Own> {
  const verb = verbsOf === undefined ? undefined : verbFormOf(words, verbsOf);
  const keys = words.map(keyOf);
  return { words, keys, name: verb?.verbClass ?? keys[0]!, verb };
}

export const keyOfUnit = ({ keys }: Unit): string => keys.join(' ');
/** The tag that reordering patterns see. */
export const tagOfUnit = ({ words, verb }: Unit): string => (verb ? 'VERB' : (words[0]!.tag ?? ''));

export function sentenceUnits<Own extends Word>(words: readonly Own[], grouping: Grouping): Unit<Own>[] {
  const lengths = grouping.verbsOf === undefined ? words.map(() => 1) : unitLengths(words, grouping.verbsOf);
  const rest = [...words];
  return lengths.map((length) => unitOf(rest.splice(0, length), grouping));
}

export function sideUnits(side: Side, grouping: Grouping): Sentences<Unit> {
  if (grouping.verbsOf === undefined) return { ...side, types: side.types.map((word) => unitOf([word], grouping)) };
  const [groups, rows] = [new Numbering<Word[]>(), new RowsBuilder()];
  for (let row = 0; row < rowCount(side); row++) {
    const [ids, words] = [rowOf(side, row), typesOf(side, row)];
    let at = 0;
    for (const length of unitLengths(words, grouping.verbsOf)) {
      rows.push(groups.add(ids.subarray(at, at + length).join(), words.slice(at, at + length)));
      at += length;
    }
    rows.endRow();
  }
  return { ...rows.build(), types: groups.types.map((words) => unitOf(words, grouping)) };
}

/** Links between words as links between their units, or the other way, where a unit's words all share its links. */
export function relinked(links: Rows, sides: Pair<Sentences<Unit>>, to: 'units' | 'words'): Rows {
  if (sides.every(({ types }) => types.every(({ words }) => words.length === 1))) return links;
  const rows = new RowsBuilder();
  for (let row = 0; row < rowCount(links); row++) {
    const [sources, targets] = sides.map((side) => {
      let word = 0;
      const wordsOfUnits = typesOf(side, row).map(({ words }) => words.map(() => word++));
      return to === 'words' ? wordsOfUnits : wordsOfUnits.flatMap((words, unit) => words.map(() => [unit]));
    });
    const mapped = [...rowOf(links, row)].flatMap((packed) =>
      sources![sourceOf(packed)]!.flatMap((i) => targets![targetOf(packed)]!.map((j) => link(i, j))),
    );
    rows.endRow(ascending(mapped));
  }
  return rows.build();
}
