// Completes a typed prefix: the path through the word graph that is best once its start is edited into the prefix.
// Matching is by characters, so it does not matter how the typed text would be cut into words.

import { lowerCase, type Word } from '../text/words.ts';
import { type Derivation, derivationOf, type Path } from './nbest.ts';
import type { Hypothesis, WordGraph } from './search.ts';

/** In units of the model's score, in which a word costs about 2. An unexpected word more often replaces one than not. */
const EDIT_COST = 10;
const REPLACEMENT_REFUND = 1;
/** The matches kept at each point, and what a matched character is worth when they are compared. */
const KEPT_MATCHES = 8;
const PROGRESS_WORTH = 1;
const MAX_INSERTIONS = 2;

/** A path whose words have been edited into the typed text before `at`. */
interface Match {
  at: number;
  edits: number;
  /** With the cost of the edits. */
  score: number;
  words: number;
  path: Path;
}

export interface Completion {
  derivation: Derivation;
  edits: number;
  score: number;
  /** The prefix stands for this many whole words of the derivation, and this many characters of the next. */
  words: number;
  characters: number;
}

export interface StepReader {
  wordsOf(step: Hypothesis): Word[];
  scoreOf(step: Hypothesis): number;
}

/** What the typed text is like from one offset on. */
interface Place {
  /** Past a space. */
  start: number;
  isInsideWord: boolean;
  /** After the next token. Undefined at the end of the text. */
  skipped: number | undefined;
}

class TypedText {
  readonly text: string;
  readonly lastWord: string;
  readonly #spaced: boolean;
  readonly #token: RegExp;
  readonly #places: (Place | undefined)[];

  constructor(prefix: string, spaced: boolean) {
    this.text = lowerCase({ text: prefix.normalize('NFC') }).replace(/\s+/g, ' ');
    this.lastWord = this.text.trim().split(' ').at(-1)!;
    this.#spaced = spaced;
    this.#token = spaced ? / ?(?:[\p{L}\p{M}\p{N}]+(?:'\p{L}*)?|[^ ])/uy : / ?[^ ]/uy;
    this.#places = new Array(this.text.length + 1);
  }

  placeAt(at: number): Place {
    const { text } = this;
    if (this.#places[at]) return this.#places[at];
    this.#token.lastIndex = at;
    this.#places[at] = {
      start: text[at] === ' ' ? at + 1 : at,
      isInsideWord: this.#spaced && at > 0 && /^[\p{L}\p{N}]{2}/u.test(text.slice(at - 1, at + 1)),
      skipped: this.#token.test(text) ? this.#token.lastIndex : undefined,
    };
    return this.#places[at];
  }
}

const isBetter = (score: number, known: { score: number } | undefined) => !known || score > known.score;

/** The same path after more edits. A spread here would take most of a completion's time. */
function moved({ edits, score, words, path }: Match, at: number, more: number): Match {
  return { at, edits: edits + more, score: score - EDIT_COST * more, words, path };
}

const promise = ({ score, at }: Match) => score + PROGRESS_WORTH * at;

/** The most promising of the matches that it is offered, at most one for each place. */
class Shortlist {
  readonly matches: Match[] = [];

  offer(match: Match): void {
    const { matches } = this;
    const own = promise(match);
    if (matches.length === KEPT_MATCHES && own <= promise(matches[KEPT_MATCHES - 1]!)) return;
    let rank = 0;
    while (rank < matches.length && matches[rank]!.at !== match.at) rank++;
    if (!isBetter(match.score, matches[rank])) return;
    for (rank = Math.min(rank, KEPT_MATCHES - 1); rank > 0 && promise(matches[rank - 1]!) < own; rank--) {
      matches[rank] = matches[rank - 1]!;
    }
    matches[rank] = match;
  }
}

/** The matches after one more word of the path. Those that reach the end of the typed text go to `finish`. */
function advance(typed: TypedText, from: Match[], word: Word, finish: (match: Match, characters: number) => void) {
  if (from.length === 0) return from;
  const { text } = typed;
  const own = lowerCase(word);
  const after = new Shortlist();
  for (const match of from) {
    // Each round takes one more typed token to be one that the path does not have.
    for (let inserted = 0, at = match.at, edits = 0; inserted <= MAX_INSERTIONS; inserted++) {
      const { start, isInsideWord, skipped } = typed.placeAt(at);
      if (skipped === undefined) {
        // After a typed space comes a new word, not the end of the last one. Nor is that one likely to come again.
        const isAmiss = (word.joinsLeft && text.endsWith(' ')) || (match.edits + edits > 0 && typed.lastWord === own);
        finish(moved(match, at, isAmiss ? edits + 2 : edits), 0);
        break;
      }
      if (!isInsideWord || word.joinsLeft) {
        const left = text.length - start;
        if (text.startsWith(own, start)) after.offer(moved(match, start + own.length, edits));
        else if (left < own.length && own.startsWith(text.slice(start))) finish(moved(match, at, edits), left);
      }
      if (!isInsideWord) {
        const replaced = moved(match, skipped, edits + 1);
        replaced.score += REPLACEMENT_REFUND;
        after.offer(moved(match, at, edits + 1));
        after.offer(replaced);
      }
      // The rest of a word that began with another is an edit, and so was taking that beginning for a word.
      edits += isInsideWord ? 2 : 1;
      at = skipped;
    }
  }
  for (const match of after.matches) match.words++;
  return after.matches;
}

/** The match once the rest of the typed text is taken to be tokens that the path does not have. */
function skipRest(typed: TypedText, match: Match): Match {
  let [at, edits] = [match.at, 0];
  for (let next = typed.placeAt(at).skipped; next !== undefined; next = typed.placeAt(at).skipped, edits++) at = next;
  return moved(match, at, edits);
}

/** For each survivor, the score of the best way to the end, and the step and survivor that come next on it. */
function bestEndings(graph: WordGraph, scoreOf: StepReader['scoreOf']) {
  const endings = new Map<Hypothesis, { score: number; step?: Hypothesis; next?: Hypothesis }>();
  endings.set(graph.at(-1)!, { score: 0 });
  for (const next of graph.slice(1).reverse()) {
    const ending = endings.get(next);
    for (const step of ending ? next.incoming! : []) {
      const score = ending!.score + scoreOf(step);
      if (isBetter(score, endings.get(step.previous!))) endings.set(step.previous!, { score, step, next });
    }
  }
  return endings;
}

/** The best `count`, best first. Several may spell the same text. */
export function* completions(
  graph: WordGraph,
  prefix: string,
  { spaced, count }: { spaced: boolean; count: number },
  reader: StepReader,
): Generator<Completion> {
  const typed = new TypedText(prefix, spaced);
  const endings = bestEndings(graph, reader.scoreOf);
  const first: Match = { at: 0, edits: 0, score: 0, words: 0, path: { step: graph[0]!, before: undefined } };
  const matchesAt = new Map([[graph[0]!, [first]]]);
  const finished: { match: Match; characters: number; survivor: Hypothesis; score: number }[] = [];
  /** What scores no more than this is not among the best. Edits only cost, so neither is what it leads to. */
  let floor = Number.NEGATIVE_INFINITY;
  function keepBest(): void {
    finished.sort((a, b) => b.score - a.score).splice(count);
    floor = finished[count - 1]?.score ?? floor;
  }

  for (const survivor of graph.slice(1)) {
    const ending = endings.get(survivor)?.score;
    if (ending === undefined) continue;
    const finish = (match: Match, characters: number) => {
      const score = match.score + ending;
      if (score > floor && finished.push({ match, characters, survivor, score }) >= 2 * count) keepBest();
    };
    const arrived = new Shortlist();
    for (const step of survivor.incoming!) {
      const before = matchesAt.get(step.previous!)!;
      if (before.length === 0) continue;
      const gain = reader.scoreOf(step);
      let matches: Match[] = [];
      for (const { at, edits, score, words, path } of before) {
        if (score + gain + ending <= floor) continue;
        matches.push({ at, edits, score: score + gain, words, path: { step, before: path } });
      }
      for (const word of reader.wordsOf(step)) matches = advance(typed, matches, word, finish);
      for (const match of matches) {
        if (survivor === graph.at(-1)) finish(skipRest(typed, match), 0);
        else arrived.offer(match);
      }
    }
    matchesAt.set(survivor, arrived.matches);
  }

  keepBest();
  for (const { match, characters, survivor, score } of finished) {
    const derivation = derivationOf(match.path);
    for (let ending = endings.get(survivor)!; ending.step; ending = endings.get(ending.next!)!)
      derivation.push(ending.step);
    yield { derivation, edits: match.edits, score, words: match.words, characters };
  }
}
