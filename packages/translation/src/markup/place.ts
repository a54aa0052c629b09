// Puts marks back into a translation by its links. Pairs nest as they did in the source, and each mark comes once.

import type { Draft } from '../draft.ts';
import { type Languages, leadersOf } from '../languages/index.ts';
import { type Edit, firstWhere, type Range } from '../rewrite.ts';
import { SLOT } from '../slots.ts';
import { FINAL_STOPS } from '../stages/mend.ts';
import type { Piece } from './piece.ts';

/** A word joins a pair's run if more than this share of its links lies inside the pair. */
const THRESHOLD = 0.4;
const IS_WORD = /[\p{L}\p{N}\p{Co}\p{S}%]/u;
/** Words that a mark must not part from what touches them: `don't`, French `n'`, and the groups of a number. */
const JOINED_BEFORE = /(?:\p{L}+n['’](?=t$)|(?:\d+[.,:])+(?=\d))([t\d]+)$/u;
const JOINED_AFTER = /^(?:\p{L}+n(?=['’]t)|\p{L}(?=['’]\p{L}{2})|\d+(?=[.,:]\d))(['’]t(?!\p{L})|['’]|(?:[.,:]\d+)+)/u;

/** A pair or a lone mark. */
interface Node {
  mark: Piece;
  /** In the plain source. */
  source: Range;
  target: Range;
  children: Node[];
}

export interface Placing {
  /** The plain source, and its marks in order, each with its place there. */
  source: string;
  languages: Languages;
  marks: ReadonlyMap<Piece, number>;
  draft: Draft;
  /** The length of the typed text, the marks in it, and of those the pairs that are still open, outermost first. */
  typed: { length: number; used: ReadonlySet<Piece>; open: readonly Piece[] };
  /** For a model with no links: the words that a pair's text gives when it is translated alone. */
  expected?: ReadonlyMap<Piece, string[]>;
}

/** The edits, and the pairs for which no word was left. */
export function placeMarks(placing: Placing): { edits: Edit[]; empty: Piece[] } {
  const placer = new Placer(placing);
  return { edits: placer.edits(), empty: placer.empty };
}

class Placer {
  readonly empty: Piece[] = [];
  readonly #placing: Placing;
  readonly #draft: Draft;
  /** For each target word, the innermost pair that has taken it. */
  readonly #owners: (Node | undefined)[];

  constructor(placing: Placing) {
    this.#placing = placing;
    this.#draft = placing.draft;
    this.#owners = placing.draft.words.map(() => undefined);
  }

  edits(): Edit[] {
    const roots = this.#tree();
    this.#place(roots, undefined);
    const placed: [Piece, number][] = [];
    this.#emit(roots, { start: this.#placing.typed.length, end: this.#draft.text.length }, placed);
    // The halves of pairs that cross or span lines keep their order among themselves.
    const isHalf = ({ role, text }: Piece) => role === 'alone' && !text.endsWith('/>');
    const halves = placed.flatMap(([mark]) => (isHalf(mark) ? mark : [])).sort((a, b) => b.start - a.start);
    return placed.map(([own, at]) => {
      const mark = isHalf(own) ? halves.pop()! : own;
      return { start: at, end: at, text: this.#written(mark, at, own) };
    });
  }

  /** What is still to place. The pairs that the user has opened are its trunk. */
  #tree(): Node[] {
    const { marks, typed } = this.#placing;
    const roots: Node[] = [];
    const nodeOf = (mark: Piece): Node => {
      const source = { start: marks.get(mark)!, end: marks.get(mark.partner ?? mark)! };
      return { mark, source, target: { start: 0, end: 0 }, children: [] };
    };
    const begun = new Map(typed.open.map((mark) => [mark, nodeOf(mark)]));
    [...begun.values()].reduce((siblings, node) => (siblings.push(node) ? node.children : siblings), roots);
    const parents = [roots];
    for (const mark of marks.keys()) {
      if (mark.role === 'close') {
        parents.pop();
        continue;
      }
      const node = typed.used.has(mark) ? undefined : nodeOf(mark);
      if (node) parents.at(-1)!.push(node);
      if (mark.role === 'open') parents.push((node ?? begun.get(mark))?.children ?? parents.at(-1)!);
    }
    return roots;
  }

  /** Siblings choose their words in turn, the surest first. */
  #place(nodes: readonly Node[], parent: Node | undefined): void {
    const { words } = this.#draft;
    const pairs = nodes.filter(({ mark }) => mark.role === 'open');
    const ranked = pairs
      .map((node) => ({ node, gain: this.#choose(node, parent).gain }))
      .sort((a, b) => b.gain - a.gain);
    for (const { node } of ranked) {
      const { start, end } = this.#choose(node, parent);
      node.target = { start, end };
      for (let at = firstWhere(words, (word) => word.end > start); at < words.length && words[at]!.start < end; at++) {
        if (this.#owners[at] === parent) this.#owners[at] = node;
      }
    }
    for (const node of nodes) {
      if (node.mark.role === 'open') this.#place(node.children, node);
      else node.target.start = node.target.end = this.#point(node.source.start);
    }
  }

  #choose(node: Node, parent: Node | undefined): Range & { gain: number } {
    const { source, typed } = this.#placing;
    const { sentences } = this.#draft;
    const { start, end } = node.source;
    const first = sentences[firstWhere(sentences, (sentence) => sentence.source.end > start)];
    const last = sentences[firstWhere(sentences, (sentence) => sentence.source.start >= end) - 1];
    const isBegun = typed.open.includes(node.mark);
    const exact = (from: number, to: number) => ({ start: isBegun ? 0 : from, end: to, gain: isBegun ? 3e9 : 2e9 });
    if (!first || !last || first.source.start > last.source.start || start === end)
      return exact(this.#point(start), this.#point(end));

    const fromStart = start <= first.source.start;
    const stop = last.source.start + FINAL_STOPS.exec(source.slice(last.source.start, last.source.end))!.index;
    const targetStop =
      last.target.start + FINAL_STOPS.exec(this.#draft.text.slice(last.target.start, last.target.end))!.index;
    const sentenceEnd = end >= last.source.end ? this.#point(end) : end >= stop ? targetStop : undefined;
    if (fromStart && sentenceEnd !== undefined) return exact(this.#point(start), sentenceEnd);
    if (first !== last) {
      const from = fromStart ? this.#point(start) : this.#run(node, parent, first.target).start;
      return exact(from, sentenceEnd ?? this.#run(node, parent, last.target).end);
    }
    const run = this.#run(node, parent, first.target);
    if (!isBegun) return run;
    return exact(
      0,
      run.gain > 0 || (node.mark.isEmphasis && !/\S/.test(this.#draft.text[typed.length - 1] ?? '')) ? run.end : 0,
    );
  }

  /** The free words of a sentence, in a row, that draw most on the pair's source words. */
  #run(node: Node, parent: Node | undefined, sentence: Range): Range & { gain: number } {
    const { source, languages, typed, expected } = this.#placing;
    const { words, sourceWords, text } = this.#draft;
    const isInside = (i: number) => sourceWords[i]!.start < node.source.end && sourceWords[i]!.end > node.source.start;
    const spelling = (at: number) => text.slice(words[at]!.start, words[at]!.end);
    const stems = expected?.get(node.mark);
    const inner = source.slice(node.source.start, node.source.end).trim();
    const gainOf = (at: number) => {
      // Where a slot belongs is known.
      if (spelling(at).search(SLOT) === 0) return inner.includes(spelling(at)) ? 1 : -1;
      const share = words[at]!.links.reduce((sum, [i, weight]) => sum + (isInside(i) ? weight : 0), 0);
      if (!stems) return share - THRESHOLD;
      return (stems.some((stem) => spelling(at).toLowerCase().startsWith(stem)) ? 1 : 0.3 * share) - THRESHOLD;
    };
    // A run starts or ends with punctuation only if its source does.
    const [mayOpen, mayClose] = [inner.at(0), inner.at(-1)].map(
      (edge) => (at: number) => IS_WORD.test(spelling(at)) || !/[\p{L}\p{N}\p{Cs}]/u.test(edge ?? ''),
    );
    const isBegun = typed.open.includes(node.mark);
    const needsWord = IS_WORD.test(inner);
    let best = { first: -1, last: -1, gain: -2 };
    let lastWord = -1;
    let [first, gain] = [-1, 0];
    for (
      let at = firstWhere(words, (word) => word.end > sentence.start);
      at < words.length && words[at]!.start < sentence.end;
      at++
    ) {
      if (this.#owners[at] !== parent || words[at]![isBegun ? 'end' : 'start'] < typed.length + Number(isBegun))
        first = -1;
      else if (first >= 0 && (gain > 0 || isBegun)) gain += gainOf(at);
      else [first, gain] = mayOpen!(at) ? [at, gainOf(at)] : [-1, 0];
      if (IS_WORD.test(spelling(at))) lastWord = at;
      if (first >= 0 && gain > best.gain && mayClose!(at) && (lastWord >= first || !needsWord))
        best = { first, last: at, gain };
    }
    // With its words already typed, a pair would only stress the wrong ones.
    if (best.first < 0 || (typed.length > sentence.start && !isBegun && best.gain < 0.05 - THRESHOLD)) {
      const end = sentence.start + FINAL_STOPS.exec(text.slice(sentence.start, sentence.end))!.index;
      return { start: end, end, gain: -1 };
    }
    const [from, to] = [words[best.first]!, words[best.last]!];
    const before = JOINED_BEFORE.exec(text.slice(Math.max(0, from.start - 16), from.end));
    const start = before && before[1] === spelling(best.first) ? from.end - before[0].length : from.start;
    const end = to.end + (JOINED_AFTER.exec(text.slice(to.start, to.end + 16))?.[1] ?? '').length;
    // An article draws on its noun, but the source left it outside.
    const leaders = isBegun || leadersOf(inner, languages[0]) ? 0 : leadersOf(text.slice(start, end), languages[1]);
    return {
      start:
        this.#inWord(node.source.start, from) ?? Math.max(start < typed.length ? from.start : start, start + leaders),
      end: this.#inWord(node.source.end, to) ?? end,
      gain: best.gain,
    };
  }

  /** A mark inside a word, as in `<b>S</b>ave`, stays there if the word's translation starts alike. */
  #inWord(offset: number, word: Range): number | undefined {
    const { sourceWords, text } = this.#draft;
    const own = sourceWords[firstWhere(sourceWords, ({ end }) => end > offset)];
    const start = own && own.start < offset ? this.#placing.source.slice(own.start, offset) : '';
    return start !== '' && text.startsWith(start, word.start) ? word.start + start.length : undefined;
  }

  /** Between sentences an offset has its exact place. Inside one, it goes by the word that it touches or precedes. */
  #point(offset: number): number {
    const { source } = this.#placing;
    const { sentences, sourceWords, words, text } = this.#draft;
    const index = firstWhere(sentences, (sentence) => sentence.source.end > offset);
    const [before, own] = [sentences[index - 1], sentences[index]];
    if (!own || offset <= own.source.start) {
      const limit = own?.target.start ?? text.length;
      const isAtLimit = offset === (own?.source.start ?? source.length) && offset !== before?.source.end;
      return isAtLimit ? limit : Math.min(limit, (before?.target.end ?? 0) + offset - (before?.source.end ?? 0));
    }
    const next = firstWhere(sourceWords, ({ end }) => end > offset);
    const followsWord = /\S/.test(source[offset - 1]!) && !/[\p{L}\p{N}]/u.test(source[offset]!);
    const anchor = followsWord ? next - 1 : next;
    let [place, most] = [own.target.end, 0];
    for (
      let at = firstWhere(words, (word) => word.end > own.target.start);
      at < words.length && words[at]!.start < own.target.end;
      at++
    ) {
      const weight = words[at]!.links.reduce((sum, [i, share]) => sum + (i === anchor ? share : 0), 0);
      // Of several words for one, the first comes after the mark and the last before it.
      const isBetter = followsWord ? weight > 0 && weight >= Math.min(most, 0.5) : most < 0.5 && weight > most;
      if (isBetter) [place, most] = [followsWord ? words[at]!.end : words[at]!.start, weight];
    }
    return most > 0 ? place : own.target.start + FINAL_STOPS.exec(text.slice(own.target.start, own.target.end))!.index;
  }

  /** Whatever the links said, siblings come one after the other inside their parent. */
  #emit(nodes: readonly Node[], within: Range, placed: [Piece, number][]): void {
    const { open } = this.#placing.typed;
    const rank = ({ mark, target }: Node) => (open.includes(mark) ? -1 : target.start);
    let at = within.start;
    for (const { mark, source, target, children } of nodes.toSorted(
      (a, b) => rank(a) - rank(b) || a.target.end - b.target.end,
    )) {
      const whole = (offset: number) => offset + Number(/[\udc00-\udfff]/.test(this.#draft.text[offset] ?? ''));
      const clamped = (offset: number) => Math.min(within.end, Math.max(at, whole(offset)));
      const range = { start: clamped(target.start), end: clamped(target.end) };
      const isBegun = open.includes(mark);
      if (mark.isEmphasis && mark.partner && !isBegun) Object.assign(range, this.#flanked(range));
      const isEmpty = mark.partner && !isBegun && range.start === range.end && source.start < source.end;
      const isDropped = isEmpty && mark.isEmphasis;
      if (isEmpty) this.empty.push(mark);
      if (!isBegun && !isDropped) placed.push([mark, range.start]);
      this.#emit(children, range, placed);
      if (mark.partner && !isDropped) placed.push([mark.partner, range.end]);
      at = range.end;
    }
  }

  /** Emphasis may not have a space inside its edge, or punctuation there and a letter outside. */
  #flanked({ start, end }: Range): Range {
    const { text } = this.#draft;
    const isBad = (inside = '', outside = '') =>
      /\s/.test(inside) || (/[\p{P}\p{S}]/u.test(inside) && /[\p{L}\p{N}]/u.test(outside));
    while (start < end && isBad(text[start], text[start - 1])) start++;
    while (start < end && isBad(text[end - 1], text[end])) end--;
    return { start, end };
  }

  /** A lone mark that stood between spaces takes one of them along. */
  #written({ text, role }: Piece, at: number, { isSpaced }: Piece): string {
    const [before = '', after = ''] = [this.#draft.text[at - 1], this.#draft.text[at]];
    if (role !== 'alone' || !isSpaced) return text;
    return (
      (/\S/.test(before) && !/['’(]/.test(before) ? ' ' : '') + text + (/[\p{L}\p{N}\p{Cs}]/u.test(after) ? ' ' : '')
    );
  }
}
