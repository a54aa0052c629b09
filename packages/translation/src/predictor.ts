// The layer as a predictor. A batch and a stream take the same steps; a stream only keeps its line between updates.

import {
  type Input,
  InputError,
  type PredictOptions,
  type Predictor,
  type Result,
  refuseLongInput,
  type Stream,
  type Token,
  takingTurns,
} from '@foreword/core';
import { type Draft, distinct, type Word } from './draft.ts';
import { type Engine, type Hints, run, type Session, type Task, together } from './engine.ts';
import { Line } from './line.ts';
import { isAligned, pairsOf } from './links.ts';
import { Memory } from './resources/memory.ts';
import type { LayerOptions } from './setting.ts';

/** A long day's work for a translator is a twentieth of this. */
const MOST_REMEMBERED = 2_000_000;
const PAIR_OVERHEAD = 50;

/** Takes over the engine. */
export function layeredPredictor(engine: Engine, options: LayerOptions & Hints & { defaultTop?: number }): Predictor {
  const { defaultTop = 1 } = options;
  const sessions = new Set<Session>();
  function open(kind: 'batch' | 'stream') {
    const session = engine.open(kind);
    sessions.add(session);
    return { session, close: () => sessions.delete(session) && session.dispose() };
  }

  function* answer(line: Line, { text, prefix, complete, draft }: Input, count = defaultTop): Task<Result> {
    if (text.trim() === '') return { text, candidates: [] };
    return resultOf(engine, text, yield* line.translate({ typed: prefix, count, complete, draft }), prefix);
  }

  async function predict(inputs: readonly Input[], { top, signal }: PredictOptions = {}): Promise<Result[]> {
    const lines = new Map(inputs.map(({ text }) => [text, new Line(text, options)]));
    const { session, close } = open('batch');
    try {
      return await run(together(inputs.map((input) => answer(lines.get(input.text)!, input, top))), session, signal);
    } finally {
      close();
    }
  }

  function stream(): Stream {
    const { session, close } = open('stream');
    const inTurn = takingTurns();
    let line: Line | undefined;
    /** What this stream alone was told, over what all share. */
    let memory: Memory | undefined;
    let remembered = 0;

    async function update(input: Input, { top, signal, onPartial }: PredictOptions): Promise<Result> {
      const { text, prefix, complete } = input;
      signal?.throwIfAborted();
      if (line?.text !== text || !line.isCurrent) {
        line = new Line(text, memory ? { ...options, memory } : options, line);
        session.forgetOld?.();
      }
      const current = line;
      if (onPartial && text.trim() !== '') {
        onPartial(
          resultOf(engine, text, [await run(current.nextWord(prefix ?? '', complete), session, signal)], prefix),
        );
      }
      return run(answer(current, input, top), session, signal);
    }

    function remember(source: string, target: string): void {
      refuseLongInput(source + target, 'pair');
      if (remembered + source.length + target.length > MOST_REMEMBERED) {
        throw new InputError(`A stream remembers at most ${MOST_REMEMBERED} characters.`);
      }
      remembered += source.length + target.length + PAIR_OVERHEAD;
      memory ??= new Memory([], options.memory);
      memory.add(source, target);
      line = undefined;
    }

    return {
      update: (input, options = {}) => inTurn(() => update(input, options)),
      remember,
      dispose: () => void close(),
    };
  }

  return {
    takesRawText: true,
    defaultTop,
    predict,
    stream,
    dispose() {
      for (const session of sessions) session.dispose();
      sessions.clear();
      engine.dispose();
    },
  };
}

function resultOf(engine: Engine, text: string, found: readonly Draft[], prefix: string | undefined): Result {
  const drafts = distinct(found, (draft) => draft.text).sort((a, b) => b.score - a.score);
  const best = drafts[0]!;
  const tokensOf = (own: string, words: readonly (Word & { links?: unknown })[]) =>
    words.map(({ links: _, ...word }): Token => ({ ...word, text: own.slice(word.start, word.end) }));
  const warnings = distinct(best.faults, ({ message }) => message).map(({ kind, message }) => ({ kind, message }));
  const result: Result = {
    text,
    candidates: drafts.map(({ text, score, words }) => {
      // What was copied is certain.
      const scored = words.some((word) => word.score !== undefined)
        ? words.map((word) => ({ score: 0, ...word }))
        : words;
      return { text, score, tokens: tokensOf(text, scored) };
    }),
    tokens: tokensOf(text, best.sourceWords),
    ...(isAligned(best) && { alignments: pairsOf(best) }),
    ...(warnings.length > 0 && { warnings }),
    ...(best.memory && { memory: best.memory }),
  };
  return (
    engine.extend?.(
      result,
      drafts.map(({ parts }) => parts),
      prefix,
    ) ?? result
  );
}
