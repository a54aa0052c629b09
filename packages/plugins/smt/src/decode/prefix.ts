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

class TypedText {
  readonly text: string;
  readonly lastWord: string;
  readonly #spaced: boolean;
  readonly #token: RegExp;

  constructor(prefix: string, spaced: boolean) {
    this.text = lowerCase({ text: prefix.normalize('NFC') }).replace(/\s+/g, ' ');
    this.lastWord = this.text.trim().split(' ').at(-1)!;
    this.#spaced = spaced;
    this.#token = spaced ? / ?(?:[\p{L}\p{M}\p{N}]+(?:'\p{L}*)?|[^ ])/uy : / ?[^ ]/uy;
  }

  nextStart = (at: number) => (this.text[at] === ' ' ? at + 1 : at);
  isDone = ({ at }: Match) => this.nextStart(at) >= this.text.length;
  isInsideWord = (at: number) => this.#spaced && at > 0 && /^[\p{L}\p{N}]{2}/u.test(this.text.slice(at - 1, at + 1));

  /** The match after one typed token that the path does not have. */
  skipToken(match: Match): Match {
    this.#token.lastIndex = match.at;
    return edited(match, match.at + this.#token.exec(this.text)![0].length);
  }
}

const edited = (match: Match, at: number): Match => ({
  ...match,
  at,
  edits: match.edits + 1,
  score: match.score - EDIT_COST,
});

const isBetter = (score: number, known: { score: number } | undefined) => !known || score > known.score;

function bestMatches(matches: Match[]): Match[] {
  const byPlace = new Map<number, Match>();
  for (const match of matches) if (isBetter(match.score, byPlace.get(match.at))) byPlace.set(match.at, match);
  const promise = ({ score, at }: Match) => score + PROGRESS_WORTH * at;
  return [...byPlace.values()].sort((a, b) => promise(b) - promise(a)).slice(0, KEPT_MATCHES);
}

/** The matches after one more word of the path. Those that reach the end of the typed text go to `finish`. */
function advance(typed: TypedText, from: Match[], word: Word, finish: (match: Match, characters: number) => void) {
  const own = lowerCase(word);
  const after: Match[] = [];
  for (let match of from) {
    for (let inserted = 0; inserted <= MAX_INSERTIONS; inserted++) {
      if (typed.isDone(match)) {
        // After a typed space comes a new word, not the end of the last one. Nor is that one likely to come again.
        const isAmiss = (word.joinsLeft && typed.text.endsWith(' ')) || (match.edits > 0 && typed.lastWord === own);
        finish(isAmiss ? edited(edited(match, match.at), match.at) : match, 0);
        break;
      }
      const start = typed.nextStart(match.at);
      const isInside = typed.isInsideWord(match.at);
      if (!isInside || word.joinsLeft) {
        if (typed.text.startsWith(own, start)) after.push({ ...match, at: start + own.length });
        else if (own.startsWith(typed.text.slice(start))) finish(match, typed.text.length - start);
      }
      const skipped = typed.skipToken(match);
      if (!isInside) after.push(edited(match, match.at), { ...skipped, score: skipped.score + REPLACEMENT_REFUND });
      // The rest of a word that began with another is an edit, and so was taking that beginning for a word.
      match = isInside ? edited(skipped, skipped.at) : skipped;
    }
  }
  return bestMatches(after).map((match) => ({ ...match, words: match.words + 1 }));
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

/** Best first. Several may spell the same text. */
export function* completions(
  graph: WordGraph,
  prefix: string,
  spaced: boolean,
  reader: StepReader,
): Generator<Completion> {
  const typed = new TypedText(prefix, spaced);
  const endings = bestEndings(graph, reader.scoreOf);
  const first: Match = { at: 0, edits: 0, score: 0, words: 0, path: { step: graph[0]!, before: undefined } };
  const matchesAt = new Map([[graph[0]!, [first]]]);
  const finished: { match: Match; characters: number; survivor: Hypothesis; score: number }[] = [];

  for (const survivor of graph.slice(1).filter((survivor) => endings.has(survivor))) {
    const finish = (match: Match, characters: number) =>
      finished.push({ match, characters, survivor, score: match.score + endings.get(survivor)!.score });
    const arrived = survivor.incoming!.flatMap((step) => {
      const gain = reader.scoreOf(step);
      const entering = matchesAt
        .get(step.previous!)!
        .map((match) => ({ ...match, score: match.score + gain, path: { step, before: match.path } as Path }));
      return reader.wordsOf(step).reduce((matches, word) => advance(typed, matches, word, finish), entering);
    });
    matchesAt.set(survivor, bestMatches(arrived));
    for (let match of survivor === graph.at(-1) ? arrived : []) {
      while (!typed.isDone(match)) match = typed.skipToken(match);
      finish(match, 0);
    }
  }

  for (const { match, characters, survivor, score } of finished.sort((a, b) => b.score - a.score)) {
    const derivation = derivationOf(match.path);
    for (let ending = endings.get(survivor)!; ending.step; ending = endings.get(ending.next!)!)
      derivation.push(ending.step);
    yield { derivation, edits: match.edits, score, words: match.words, characters };
  }
}
