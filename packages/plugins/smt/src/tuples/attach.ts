// The criteria by which target words that have no source word join the tuple before them or the one after.

import { PairTable } from '../data/pair-table.ts';
import { keyed, range, rowCount, rowOf, type Sentences } from '../data/rows.ts';
import type { Lexicon } from './lexicon.ts';
import type { Attachment } from './segment.ts';
import { tagOfUnit, type Unit } from './units.ts';

export const ATTACHMENTS = ['next', 'previous', 'ibm1', 'entropy'] as const;
export type AttachmentName = (typeof ATTACHMENTS)[number];

/** Gives the attachment for one pair of the corpus. */
export type Criterion = (row: number, source: Unit[], target: Unit[]) => Attachment;

/** The cut under which the two tuples are likeliest. */
function byModel1(lexicon: Lexicon): Criterion {
  return (_, source, target) => (before, after) => {
    const score = (positions: number[], from: number, to: number) => {
      const [forward, backward] = lexicon(
        positions.map((i) => source[i]!),
        target.slice(from, to),
      );
      return forward + backward;
    };
    const cuts = range(after.from - before.to + 1, before.to);
    const scores = cuts.map((cut) => score(before.source, before.from, cut) + score(after.source, cut, after.to));
    return cuts[scores.indexOf(Math.max(...scores))]!;
  };
}

/** For each pair of neighbouring words, the entropy of the tag at `offset` from the first of them. */
function tagEntropies(words: Sentences, tags: Sentences, offset: number) {
  const [bigrams, withTag] = [new PairTable(), new PairTable()];
  const counts: number[] = [];
  for (let row = 0; row < rowCount(words); row++) {
    const [ids, tagIds] = [rowOf(words, row), rowOf(tags, row)];
    for (let at = 0; at + 1 < ids.length; at++) {
      const event = withTag.add(bigrams.add(ids[at]!, ids[at + 1]!), tagIds[at + offset] ?? -1);
      counts[event] = (counts[event] ?? 0) + 1;
    }
  }
  const [totals, weighted] = [new Float64Array(bigrams.size), new Float64Array(bigrams.size)];
  for (const [event, bigram] of withTag.pairs()[0].entries()) {
    totals[bigram]! += counts[event]!;
    weighted[bigram]! += counts[event]! * Math.log(counts[event]!);
  }
  return (first: number, second: number) => {
    const bigram = bigrams.find(first, second);
    return Math.log(totals[bigram]!) - weighted[bigram]! / totals[bigram]!;
  };
}

/** A word stays with the one before if what follows the two is freer than what precedes it and the next. */
function byEntropy(target: Sentences<Unit>): Criterion {
  const [words, tags] = [keyed(target, ({ name }) => name), keyed(target, tagOfUnit)];
  const [forward, backward] = [tagEntropies(words, tags, 2), tagEntropies(words, tags, -1)];
  return (row) => (before, after) => {
    const ids = rowOf(words, row);
    const looksBack = (at: number) => forward(ids[at - 1]!, ids[at]!) > backward(ids[at]!, ids[at + 1]!) + 1e-9;
    let cut = before.to;
    while (cut < after.from && looksBack(cut)) cut++;
    return cut;
  };
}

export function criterionOf(name: AttachmentName, target: Sentences<Unit>, lexicon: Lexicon): Criterion {
  if (name === 'ibm1') return byModel1(lexicon);
  if (name === 'entropy') return byEntropy(target);
  return () => (before, after) => (name === 'next' ? before.to : after.from);
}
