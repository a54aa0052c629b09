// Collects the tuples of a corpus. An entry is one way of writing a tuple: with verb classes a tuple has several.

import { sourceOf, targetOf } from '../align/links.ts';
import { forEachRow, type Host } from '../data/pace.ts';
import { PairTable } from '../data/pair-table.ts';
import { keyed, type Rows, RowsBuilder, rowCount, rowLength, rowOf, type Sentences, typesOf } from '../data/rows.ts';
import type { Criterion } from './attach.ts';
import type { Lexicon } from './lexicon.ts';
import { segment, type TargetSpans, targetSpansOf } from './segment.ts';
import { keyOfUnit, type Unit } from './units.ts';

/** For each pair of the corpus, its entries in the table (-1 if pruned), and the source words that each lies between. */
export interface Occurrences extends Rows {
  firsts: Int32Array;
  lasts: Int32Array;
}

export interface Tuple {
  name: string;
  sourceName: string;
  targetName: string;
  count: number;
}

export interface Entry {
  tuple: Tuple;
  /** As they were tagged most often. */
  source: Unit[];
  target: Unit[];
  /** One for each source unit, and one for each target word. */
  sourceKeys: string[];
  targetKeys: string[];
  count: number;
}

export interface AlignedCorpus {
  source: Sentences<Unit>;
  target: Sentences<Unit>;
  links: Rows;
}

/** Numbers sequences of integers, as the nodes of a trie. */
function sequenceId(trie: PairTable, start: number, ids: Int32Array, from: number, to: number): number {
  let node = start;
  for (let at = from; at < to; at++) node = trie.add(node, ids[at]!);
  return trie.add(node, -1);
}

export class Entries {
  readonly all: Entry[] = [];
  readonly #tuples = new Map<string, Tuple>();

  add(source: Unit[], target: Unit[]): number {
    const [sourceName, targetName] = [source, target].map((units) => units.map(({ name }) => name).join('\n'));
    const name = `${sourceName}\t${targetName}`;
    const tuple = this.#tuples.get(name) ?? { name, sourceName: sourceName!, targetName: targetName!, count: 0 };
    this.#tuples.set(name, tuple);
    const [sourceKeys, targetKeys] = [source.map(keyOfUnit), target.flatMap(({ keys }) => keys)];
    return this.all.push({ tuple, source, target, sourceKeys, targetKeys, count: 0 }) - 1;
  }
}

/** Gives the corpus as rows of indices into `entries`. A pair without links has none. */
export async function collectEntries(
  host: Host,
  { source, target, links }: AlignedCorpus,
  orderOf: (spans: TargetSpans, source: Unit[]) => number[],
  criterion: Criterion,
): Promise<{ entries: Entries; sequences: Occurrences }> {
  const identity = (unit: Unit) => `${unit.name}\n${keyOfUnit(unit)}`;
  const [sourceIds, targetIds] = [keyed(source, identity), keyed(target, identity)];
  const [entries, sequences, trie] = [new Entries(), new RowsBuilder(), new PairTable()];
  /** By trie node: the entry that ends there, plus one, or the count of the tagging that does. */
  let values = new Int32Array(1024);
  const [firsts, lasts] = [new RowsBuilder(), new RowsBuilder()];
  const bestTaggings: number[] = [];

  await forEachRow(host, 'Extracting tuples', rowCount(links), (row) => {
    if (rowLength(links, row) === 0) return sequences.endRow();
    const [sources, targets] = [typesOf(source, row), typesOf(target, row)];
    const spans = targetSpansOf(rowOf(links, row), sources.length);
    const [sourceStart, targetStart] = [source.starts[row]!, target.starts[row]!];
    const attach = criterion(row, sources, targets);
    for (const { source: positions, from, to } of segment(spans, orderOf(spans, sources), targets.length, attach)) {
      let node = -1;
      for (const i of positions) node = trie.add(node, sourceIds.ids[sourceStart + i]!);
      node = sequenceId(trie, trie.add(node, -2), targetIds.ids, targetStart + from, targetStart + to);
      const tagging = sequenceId(trie, node, target.ids, targetStart + from, targetStart + to);
      if (trie.size > values.length) {
        const larger = new Int32Array(2 * trie.size);
        larger.set(values);
        values = larger;
      }
      const unitsOf = () => positions.map((i) => sources[i]!);
      values[node] ||= 1 + entries.add(unitsOf(), targets.slice(from, to));
      const index = values[node]! - 1;
      const entry = entries.all[index]!;
      entry.count++;
      entry.tuple.count++;
      if (++values[tagging]! > (bestTaggings[index] ?? 0)) {
        bestTaggings[index] = values[tagging]!;
        entry.target = targets.slice(from, to);
      }
      sequences.push(index);
      firsts.push(Math.min(...positions));
      lasts.push(Math.max(...positions));
    }
    sequences.endRow();
  });
  return { entries, sequences: { ...sequences.build(), firsts: firsts.build().ids, lasts: lasts.build().ids } };
}

/** For each source word that `needsEntry`, the linked target word that the lexicons like best. */
export function embeddedWords(
  { source, target, links }: AlignedCorpus,
  needsEntry: (unit: Unit) => boolean,
  lexicon: Lexicon,
): [source: Unit, target: Unit][] {
  const isNeeded = source.types.map(needsEntry);
  const best = new Map<string, { score: number; pair: [Unit, Unit] }>();
  for (let row = 0; row < rowCount(links); row++) {
    for (const packed of rowOf(links, row)) {
      const type = source.ids[source.starts[row]! + sourceOf(packed)]!;
      if (!isNeeded[type]) continue;
      const [from, to] = [source.types[type]!, target.types[target.ids[target.starts[row]! + targetOf(packed)]!]!];
      const [forward, backward] = lexicon([from], [to]);
      const [key, score] = [keyOfUnit(from), forward + backward];
      if (score > (best.get(key)?.score ?? Number.NEGATIVE_INFINITY)) best.set(key, { score, pair: [from, to] });
    }
  }
  return Array.from(best.values(), ({ pair }) => pair);
}
