// Turns word graphs into answers: candidates, with the tuples and feature scores behind each.

import type { Candidate, Result } from '@foreword/core';
import type { Span } from '@foreword/text';
import { type Answer, linksFromPairs, type Part, wordsOf } from '@foreword/translation';
import { bestDerivations, type Derivation } from './decode/nbest.ts';
import { completions } from './decode/prefix.ts';
import type { Hypothesis, WordGraph } from './decode/search.ts';
import { endsSentence, type Slot } from './decode/source.ts';
import { dot, type Feature, type FeatureScores, named, PLACE } from './features.ts';
import { type OutputWord, writeWords } from './text/spelling.ts';
import type { Line, Translator } from './translator.ts';

/** One step of a translation. The step that ends a sentence has no words on either side. */
export interface TupleUse {
  source: string;
  target: string;
  /** Indices into the result's `tokens`. */
  positions: number[];
  /** Weighted, so that a candidate's steps add up to its score. */
  score: number;
  /** Not weighted. Those that are 0 are left out. */
  features: FeatureScores;
}

export interface Translation extends Candidate {
  features: FeatureScores;
  /** In the order of the target. */
  tuples: TupleUse[];
  /** With a prefix: the words by which it differs from the start of `tuples`. The score pays for each. */
  edits?: number;
}

export interface SmtResult extends Result {
  candidates: Translation[];
  /** Node 0 is the start and the highest is the end. Every arc lies on a path between them. */
  graph?: (TupleUse & { from: number; to: number })[];
}

/** Several paths may spell one text, so more are looked at than are wanted. */
const SPARE_PATHS = 4;
const COMPLETIONS_PER_CANDIDATE = 30;

export function writeDerivation(translator: Translator, derivation: Derivation, slots: readonly Slot[]) {
  const words: OutputWord[] = [];
  let startsSentence = true;
  for (const step of derivation) {
    const slot = slots[step.arc.positions[0]!]!;
    for (const word of translator.wordsOf(step, slots)) {
      words.push(startsSentence ? { ...word, capital: slot.capital } : word);
      startsSentence = false;
    }
    if (endsSentence(slot)) startsSentence = true;
  }
  return writeWords(words, translator.spaced);
}

function tupleUse(translator: Translator, step: Hypothesis, slots: readonly Slot[]): TupleUse {
  const read = step.arc.positions.map((position) => slots[position]!);
  const features = translator.featuresOf([step]);
  return {
    source: read.flatMap(({ words }) => words.map(({ span }) => span.text)).join(' '),
    target: writeWords(translator.wordsOf(step, slots), translator.spaced).text,
    positions: read.flatMap(({ words, firstWord }) => words.map((_, at) => firstWord + at)),
    score: dot(translator.weights, features),
    features: named(
      features,
      translator.features.filter((name) => features[PLACE[name]] !== 0),
    ),
  };
}

function explained(translator: Translator, derivation: Derivation, slots: readonly Slot[]) {
  const features = translator.featuresOf(derivation);
  return {
    score: dot(translator.weights, features),
    features: named(features, translator.features),
    tuples: derivation.map((step) => tupleUse(translator, step, slots)),
  };
}

/** For each target word of a derivation, links to all the source words of its tuple. */
function linksOf(translator: Translator, derivation: Derivation, { tuples }: Translation, slots: readonly Slot[]) {
  let written = 0;
  const pairs = derivation.flatMap((step, at) => {
    const targets = translator.wordsOf(step, slots).map(() => written++);
    return tuples[at]!.positions.flatMap((i) => targets.map((j): [number, number] => [i, j]));
  });
  return linksFromPairs(pairs, written);
}

function translate(translator: Translator, graph: WordGraph, { slots, prefix = '' }: Line, top: number) {
  const byText = new Map<string, Answer>();
  for (const derivation of bestDerivations(graph, translator.table, top === 1 ? 1 : top + SPARE_PATHS)) {
    const written = writeDerivation(translator, derivation, slots);
    const text = prefix + written.text;
    if (byText.has(text) || byText.size === top) continue;
    const tokens = written.tokens.map((token) => ({
      ...token,
      start: token.start + prefix.length,
      end: token.end + prefix.length,
    }));
    const { score, ...reasons } = explained(translator, derivation, slots);
    const candidate = { text, score, tokens, ...reasons };
    byText.set(text, { candidate, links: linksOf(translator, derivation, candidate, slots) });
  }
  return [...byText.values()].sort((a, b) => b.candidate.score - a.candidate.score);
}

/** The last typed word's place, if the path has it just after its `typed` words: the user has moved it forward. */
function movedWord(prefix: string, tokens: readonly Span[], typed: number): number {
  const last = prefix.trim().split(/\s/).at(-1)!.toLowerCase();
  const place = tokens.findIndex(({ text }, at) => at >= typed - 1 && text.toLowerCase() === last);
  return place > typed && place <= typed + 2 ? place : -1;
}

function complete(translator: Translator, graph: WordGraph, { slots, prefix = '' }: Line, top: number) {
  const reader = {
    wordsOf: (step: Hypothesis) => translator.wordsOf(step, slots),
    scoreOf: (step: Hypothesis) => dot(translator.weights, translator.featuresOf([step])),
  };
  const byText = new Map<string, Answer>();
  const wanted = { spaced: translator.spaced, count: top === 1 ? 1 : COMPLETIONS_PER_CANDIDATE * top };
  for (const { derivation, edits, score, words, characters } of completions(graph, prefix, wanted, reader)) {
    const { text: whole, tokens } = writeDerivation(translator, derivation, slots);
    const joint = words === 0 && characters === 0 && translator.spaced ? ' ' : '';
    const from = characters > 0 ? tokens[words]!.start + characters : (tokens[words - 1]?.end ?? 0);
    const moved = edits > 0 && characters === 0 ? movedWord(prefix, tokens, words) : -1;
    const rest =
      joint +
      (moved < 0 ? whole.slice(from) : whole.slice(from, tokens[moved - 1]!.end) + whole.slice(tokens[moved]!.end));
    const text = prefix + (/\s/.test(prefix.at(-1)!) ? rest.trimStart() : rest);
    if (byText.has(text)) continue;
    const own = wordsOf(text).map((word) => ({ ...word, text: text.slice(word.start, word.end) }));
    const candidate = { text, tokens: own, ...explained(translator, derivation, slots), score, edits };
    // Both texts end alike. A typed word has the links of an equal word of the path.
    const links = linksOf(translator, derivation, candidate, slots);
    const placeOf = ({ text: word, end }: Span) =>
      end > prefix.length && moved < 0
        ? tokens.findIndex((token) => token.end >= end + whole.length - text.length)
        : tokens.findIndex((token) => token.text.toLowerCase() === word.toLowerCase());
    byText.set(text, { candidate, links: own.map((word) => links[placeOf(word)] ?? []) });
    if (byText.size === top) break;
  }
  return [...byText.values()];
}

function arcsOf(translator: Translator, graph: WordGraph, slots: readonly Slot[]): SmtResult['graph'] {
  const useful = new Set([graph.at(-1)]);
  for (const survivor of graph.toReversed()) {
    if (useful.has(survivor)) for (const { previous } of survivor.incoming!) useful.add(previous);
  }
  const nodes = graph.filter((survivor) => useful.has(survivor));
  const numbers = new Map(nodes.map((survivor, number) => [survivor, number]));
  return nodes.flatMap((survivor, to) =>
    to === 0
      ? []
      : survivor.incoming!.map((step) => ({
          from: numbers.get(step.previous!)!,
          to,
          ...tupleUse(translator, step, slots),
        })),
  );
}

export function answersOf(
  translator: Translator,
  graph: WordGraph,
  line: Line & { text: string },
  { top, wordGraph }: { top: number; wordGraph: boolean },
): Answer[] {
  const { text, slots, prefix } = line;
  const tokens = slots.flatMap(({ words }) => words.map(({ span, tag }) => ({ ...span, ...(tag && { tag }) })));
  const result: SmtResult = { text, candidates: [], ...(wordGraph && { graph: arcsOf(translator, graph, slots) }) };
  return (prefix?.trim() ? complete : translate)(translator, graph, line, top).map((own) => ({
    ...own,
    tokens,
    result,
  }));
}

/** Puts the explanations of a line's sentences together. */
export function explainedResult(result: Result, parts: readonly Part[][], prefix: string | undefined): SmtResult {
  /** A stand-in is shown as what it stood for. */
  function inLine<Own extends TupleUse>(tuple: Own, { firstToken }: Part): Own {
    const positions = tuple.positions.map((position) => firstToken + position);
    const source = positions.map((position) => result.tokens![position]!.text).join(' ');
    return { ...tuple, positions, source, target: tuple.features.copy ? source : tuple.target };
  }
  const candidates = result.candidates.map((candidate, rank): Translation => {
    const features: FeatureScores = {};
    let edits = 0;
    const tuples = parts[rank]!.flatMap((part) => {
      const own = part.candidate as Translation;
      for (const [name, value] of Object.entries(own.features) as [Feature, number][])
        features[name] = (features[name] ?? 0) + value;
      edits += own.edits ?? 0;
      return own.tuples.map((tuple) => inLine(tuple, part));
    });
    return { ...candidate, features, tuples, ...(prefix?.trim() && { edits }) };
  });
  let nodes = 0;
  const graph = parts[0]!.flatMap((part) => {
    const [first, arcs = []] = [nodes, (part.result as SmtResult).graph];
    nodes += arcs.at(-1)?.to ?? 0;
    return arcs.map((arc) => ({ ...inLine(arc, part), from: first + arc.from, to: first + arc.to }));
  });
  return { ...result, candidates, ...(graph.length > 0 && { graph }) };
}
