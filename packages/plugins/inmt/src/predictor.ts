// The plugin's predictor. A batch and a stream take the same steps; a stream only keeps its line between updates.

import {
  type Input,
  type LoadContext,
  type PredictOptions,
  type Predictor,
  type Result,
  type Stream,
  takingTurns,
} from '@foreword/core';
import { Workspace } from './decode/workspace.ts';
import { Line } from './line.ts';
import { readSpecification } from './settings.ts';
import { type ScoredText, toCandidate } from './text/scored-text.ts';
import {
  checkWay,
  MOST_CANDIDATES,
  openTranslator,
  type Translator,
  type TranslatorOptions,
  taggerOf,
} from './translator.ts';

interface Job {
  line: Line;
  prefix: string | undefined;
}

export async function loadPredictor(context: LoadContext<TranslatorOptions>): Promise<Predictor> {
  const { gpu, model, options } = context;
  if (options.tagging) checkWay(readSpecification(model), options.tagging);
  const tagger = options.tagging === 'tagger' ? await taggerOf(context, readSpecification(model)) : undefined;
  try {
    return translationPredictor(await openTranslator(gpu, model, options, tagger), () => tagger?.dispose());
  } catch (error) {
    tagger?.dispose();
    throw error;
  }
}

/** Takes over the translator's network. */
export function translationPredictor(translator: Translator, onDispose = () => {}): Predictor {
  const workspaces = new Set<Workspace>();
  function open() {
    const workspace = new Workspace(translator.transformer);
    workspaces.add(workspace);
    return { workspace, close: () => workspaces.delete(workspace) && workspace.dispose() };
  }

  async function predict(inputs: readonly Input[], options: PredictOptions = {}): Promise<Result[]> {
    const jobs = inputs.map(({ text, prefix }) => ({ line: new Line(translator, text), prefix }));
    const { workspace, close } = open();
    try {
      return await answer(workspace, jobs, options);
    } finally {
      close();
    }
  }

  function stream(): Stream {
    const { workspace, close } = open();
    let line: Line | undefined;
    const inTurn = takingTurns();

    async function update({ text, prefix }: Input, options: PredictOptions): Promise<Result> {
      const { signal, onPartial } = options;
      signal?.throwIfAborted();
      if (line?.text !== text) line = new Line(translator, text, { earlier: line });
      workspace.keepOnly(line.sentences.map(({ source }) => source));
      if (onPartial && text.trim() !== '') {
        await translateSentences(workspace, [line], signal);
        onPartial(toResult(text, await workspace.run([line.nextWord(prefix ?? '')], signal)));
      }
      return (await answer(workspace, [{ line, prefix }], options))[0]!;
    }

    return {
      update: (input, options = {}) => inTurn(() => update(input, options)),
      dispose: () => void close(),
    };
  }

  return {
    defaultTop: 1,
    predict,
    stream,
    dispose() {
      for (const workspace of workspaces) workspace.dispose();
      translator.transformer.dispose();
      onDispose();
    },
  };
}

/** Translates all sentences in batches, whichever lines they are in. Each keeps its translation. */
export async function translateSentences(
  workspace: Workspace,
  lines: readonly Line[],
  signal?: AbortSignal,
): Promise<void> {
  const sentences = [...new Set(lines.flatMap((line) => line.sentences))].filter(({ isTranslated }) => !isTranslated);
  await workspace.runInBatches(
    sentences.map((sentence) => ({ size: sentence.source.length, task: sentence.translate() })),
    signal,
  );
}

async function answer(
  workspace: Workspace,
  jobs: readonly Job[],
  { top = 1, signal }: PredictOptions,
): Promise<Result[]> {
  signal?.throwIfAborted();
  const count = Math.min(top, MOST_CANDIDATES);
  await translateSentences(
    workspace,
    jobs.map(({ line }) => line),
    signal,
  );

  const untyped = jobs.flatMap(({ line, prefix }) => (prefix === undefined ? line.sentences : []));
  const typed = jobs.flatMap(({ line, prefix }) =>
    prefix === undefined ? [] : { size: line.size, task: line.completions(prefix, count) },
  );
  const translations = await workspace.runInBatches(
    untyped.map((sentence) => ({ size: sentence.source.length, task: sentence.translations(count) })),
    signal,
  );
  const completions = await workspace.runInBatches(typed, signal);
  return jobs.map(({ line, prefix }) =>
    toResult(
      line.text,
      prefix === undefined ? line.combine(translations.splice(0, line.sentences.length), count) : completions.shift()!,
    ),
  );
}

function toResult(text: string, found: readonly ScoredText[]): Result {
  return { text, candidates: text.trim() === '' ? [] : found.map(toCandidate).sort((a, b) => b.score - a.score) };
}
