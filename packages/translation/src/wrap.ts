// Puts the layer around a translator that knows only the plugin contract, such as a third party's.

import { DEFAULT_TOP, type Input, type Predictor, type Result } from '@foreword/core';
import type { Answer, Engine, Hints, Question, Session } from './engine.ts';
import { linksFromPairs } from './links.ts';
import { layeredPredictor } from './predictor.ts';
import type { LayerOptions } from './setting.ts';

/** The translator is then given plain sentences. The result takes it over. */
export function withTranslationLayer(translator: Predictor, options: LayerOptions & Hints): Predictor {
  const engine: Engine = {
    open: (kind) =>
      kind === 'stream'
        ? streamSession(translator)
        : { answer: (...call) => inBatches(translator, ...call), dispose() {} },
    extend: withOwnFields,
    dispose: () => translator.dispose(),
  };
  const layered = layeredPredictor(engine, { ...options, defaultTop: translator.defaultTop ?? DEFAULT_TOP });
  return { ...layered, defaultTop: translator.defaultTop, prefixes: translator.prefixes?.bind(translator) };
}

const inputOf = ({ text, prefix, complete }: Question): Input => ({
  text,
  ...(prefix !== undefined && { prefix }),
  ...(complete !== undefined && { complete }),
});

function answersOf(result: Result, unfinished = false): Answer[] {
  const { candidates, tokens, alignments, attention } = result;
  const targets = candidates[0]?.tokens?.length ?? 0;
  const attended = attention?.length === targets ? attention.map((row) => [...row.entries()]) : undefined;
  const links = alignments
    ? linksFromPairs(
        alignments.filter(([i]) => i in (tokens ?? [])),
        targets,
      )
    : attended;
  return candidates.map((candidate, rank) => ({
    candidate,
    tokens,
    links: rank === 0 ? links : undefined,
    result,
    unfinished,
  }));
}

async function inBatches(translator: Predictor, questions: readonly Question[], signal?: AbortSignal) {
  const answers = new Map<Question, Answer[]>();
  for (const top of new Set(questions.map((question) => question.top))) {
    const batch = questions.filter((question) => question.top === top);
    const results = await translator.predict(batch.map(inputOf), { top, signal });
    // One result too few would hand every later answer to the wrong sentence.
    if (results.length !== batch.length) throw new Error(`${results.length} results for ${batch.length} inputs`);
    for (const [i, question] of batch.entries()) answers.set(question, answersOf(results[i]!));
  }
  return questions.map((question) => answers.get(question)!);
}

/** A single question goes to the translator's own stream, which may answer with the next word first. */
function streamSession(translator: Predictor): Session {
  const stream = translator.stream();
  let running: { key: string; result: Promise<Result> } | undefined;
  return {
    async answer(questions, signal) {
      const [question, other] = questions as [Question, Question?];
      if (other) return inBatches(translator, questions, signal);
      const { top, upTo } = question;
      const key = JSON.stringify([inputOf(question), top]);
      const begun = running?.key === key && upTo !== 'word' ? running.result : undefined;
      running = undefined;
      if (upTo !== 'word') return [answersOf(await (begun ?? stream.update(inputOf(question), { top, signal })))];
      return new Promise((resolve, reject) => {
        const result = stream.update(inputOf(question), {
          top,
          signal,
          onPartial: (start) => resolve([answersOf(start, true)]),
        });
        running = { key, result };
        result.then(
          (whole) => resolve([answersOf(whole)]),
          (reason) => {
            if (running?.result === result) running = undefined;
            reject(reason);
          },
        );
      });
    },
    dispose: () => stream.dispose(),
  };
}

/** The translator's own fields describe one sentence as it saw it, so they stay only if that was the whole line. */
const withOwnFields: Engine['extend'] = ({ tokens, alignments, ...result }, parts) => {
  const best = parts[0]!;
  const [only, other] = best;
  const isWhole = !other && only?.result?.text === result.text && only.candidate.text === result.candidates[0]!.text;
  const warnings = [...best.flatMap((part) => part.result?.warnings ?? []), ...(result.warnings ?? [])];
  const hasTokens = best.some((part) => part.tokens);
  return {
    ...(isWhole && only.result),
    ...result,
    candidates: result.candidates.map(({ tokens, ...candidate }, i) => ({
      ...(parts[i]!.length === 1 && parts[i]![0]!.candidate),
      ...candidate,
      ...(parts[i]!.some((part) => part.candidate.tokens) && { tokens }),
    })),
    ...(hasTokens && { tokens }),
    ...(hasTokens && alignments && { alignments }),
    ...(warnings.length > 0 && { warnings }),
  };
};
