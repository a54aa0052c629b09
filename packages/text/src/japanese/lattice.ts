// Finds the cheapest path of words through a text, exactly as kuromoji does. kuromoji makes objects and strings for
// every word that might be there, which took a third of the parser's time. This lattice is a few typed arrays.

import type { Dictionary, Entries, Entry } from './ipadic.ts';

export interface Found {
  entry: Entry;
  end: number;
}

/** A node's fields. `EARLIER` is the node that was added before it with the same end. */
const [END, AT, IS_KNOWN, RIGHT, COST, PREVIOUS, EARLIER] = [0, 1, 2, 3, 4, 5, 6];
const FIELDS = 7;
const NONE = -1;

export class Lattice {
  readonly #dictionary: Dictionary;
  #nodes = new Int32Array(4096 * FIELDS);
  #used = 0;
  /** The last node that ends at each place. */
  #lastEnding = new Int32Array(0);
  /** That of the last call of `#cheapestBefore`. */
  #cost = 0;

  constructor(dictionary: Dictionary) {
    this.#dictionary = dictionary;
  }

  /** The words of a text that has no surrogates. Each clause is analysed by itself. */
  analyse(text: string): Found[] {
    if (this.#lastEnding.length <= text.length) this.#lastEnding = new Int32Array(2 * text.length + 1);
    const words: Found[] = [];
    for (let start = 0, end = 1; end <= text.length; end++) {
      if (end < text.length && text[end - 1] !== '、' && text[end - 1] !== '。') continue;
      this.#analyseClause(text, start, end, words);
      start = end;
    }
    return words;
  }

  #analyseClause(text: string, first: number, end: number, words: Found[]): void {
    const { known, unknown } = this.#dictionary;
    this.#lastEnding.fill(NONE, first, end + 1)[first] = 0;
    this.#nodes.fill(0, 0, FIELDS)[EARLIER] = NONE;
    this.#used = FIELDS;
    for (let start = first; start < end; start++) {
      if (this.#lastEnding[start] !== NONE) this.#addUnknown(text, start, end, this.#addKnown(text, start, end));
    }
    const nodes = this.#nodes;
    const path: Found[] = [];
    for (let node = this.#cheapestBefore(end, 0); node > 0; node = nodes[node + PREVIOUS]!) {
      path.push({ entry: (nodes[node + IS_KNOWN] ? known : unknown).read(nodes[node + AT]!), end: nodes[node + END]! });
    }
    while (path.length > 0) words.push(path.pop()!);
  }

  /** Whether any known word starts here. */
  #addKnown(text: string, start: number, end: number): boolean {
    const { base, known } = this.#dictionary;
    let isAny = false;
    for (let at = start, state = 0; at < end; at++) {
      const code = text.charCodeAt(at);
      if (code >= 0x800) state = this.#follow(this.#follow(state, 0xe0 | (code >> 12)), 0x80 | ((code >> 6) & 0x3f));
      else if (code >= 0x80) state = this.#follow(state, 0xc0 | (code >> 6));
      state = this.#follow(state, code < 0x80 ? code : 0x80 | (code & 0x3f));
      if (state === NONE) break;
      const leaf = this.#follow(state, 0);
      if (leaf === NONE) continue;
      this.#add(known, -base[leaf]! - 1, start, at + 1);
      isAny = true;
    }
    return isAny;
  }

  #follow(state: number, byte: number): number {
    if (state === NONE) return NONE;
    const { base, check } = this.#dictionary;
    const next = base[state]! + byte;
    return check[next] === state ? next : NONE;
  }

  #addUnknown(text: string, start: number, end: number, hasKnown: boolean): void {
    const { classIds, classes, unknown } = this.#dictionary;
    const id = classIds[text.charCodeAt(start)]!;
    const { isAlwaysTried, isGrouped } = classes[id]!;
    if (hasKnown && !isAlwaysTried) return;
    let own = start + 1;
    while (isGrouped && own < end && classIds[text.charCodeAt(own)] === id) own++;
    this.#add(unknown, id, start, own);
  }

  /** A node for each entry of a spelling, with the cheapest path to it. */
  #add(entries: Entries, id: number, start: number, end: number): void {
    const { fields, lists, starts } = entries;
    const list = starts[id]!;
    for (let member = 1; member <= lists[list]!; member++) {
      if (this.#used === this.#nodes.length) {
        const old = this.#nodes;
        this.#nodes = new Int32Array(2 * old.length);
        this.#nodes.set(old);
      }
      const nodes = this.#nodes;
      const node = this.#used;
      const at = lists[list + member]! >> 1;
      nodes[node + END] = end;
      nodes[node + AT] = at;
      nodes[node + IS_KNOWN] = entries === this.#dictionary.known ? 1 : 0;
      nodes[node + RIGHT] = fields[at + 1]!;
      nodes[node + PREVIOUS] = this.#cheapestBefore(start, fields[at]!);
      nodes[node + COST] = this.#cost + fields[at + 2]!;
      nodes[node + EARLIER] = this.#lastEnding[end]!;
      this.#lastEnding[end] = node;
      this.#used += FIELDS;
    }
  }

  /** Of the nodes that end at a place, for a word with this left context. The first that was added wins a tie. */
  #cheapestBefore(place: number, left: number): number {
    const { connections } = this.#dictionary;
    const nodes = this.#nodes;
    const width = connections[1]!;
    let best = NONE;
    let least = 0;
    for (let node = this.#lastEnding[place]!; node !== NONE; node = nodes[node + EARLIER]!) {
      const cost = nodes[node + COST]! + connections[2 + nodes[node + RIGHT]! * width + left]!;
      if (best !== NONE && cost > least) continue;
      best = node;
      least = cost;
    }
    this.#cost = least;
    return best;
  }
}
