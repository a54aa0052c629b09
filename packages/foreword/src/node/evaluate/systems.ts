// The translations of a test set by any system, be it a plugin's model or a file, and their scores.

import { type Corpus, InputError, type Metrics, type Predictor, Random } from '@foreword/core';
import { type LanguagePair, readHypotheses, scoreSystems, type TestLine, translationMetrics } from '@foreword/text';
import { type HostOptions, loadPredictor, openSession, type openWithPlugin } from '../../host.ts';
import { nodePlatform } from '../platform.ts';

export type OpenModel = Awaited<ReturnType<typeof openWithPlugin>>;

/** `stage` names the work in reports of progress. */
type Translate = (lines: readonly TestLine[], stage: string) => Promise<string[]>;

const LINES_AT_ONCE = 128;

export const isFile = (system: unknown): system is Corpus =>
  typeof system === 'object' && system !== null && Symbol.asyncIterator in system;

export function pairOf({ model }: OpenModel): LanguagePair | undefined {
  const [source, target, third] = model.info.languages;
  return source && target && !third ? [source, target] : undefined;
}

/** A file is read and checked now, against the whole test set's `count` of lines. A model is loaded when it is needed. */
export async function translationsBy(system: OpenModel | Corpus, count: number, host: HostOptions): Promise<Translate> {
  if (isFile(system)) {
    const all = await readHypotheses(system, count);
    return async (lines) => lines.map(({ number }) => all[number - 1]!);
  }
  return async (lines, stage) => {
    const { model, plugin } = system;
    const { context, close } = await openSession(nodePlatform, host, plugin.options?.load, model);
    let predictor: Predictor | undefined;
    try {
      predictor = await loadPredictor(plugin, { ...context, model });
      // Lines of like length batch best, and one that is too long is met first.
      const sorted = lines.toSorted((a, b) => b.source.length - a.source.length);
      const texts = new Map<TestLine, string>();
      while (texts.size < sorted.length) {
        context.progress({ stage, done: texts.size, total: sorted.length });
        const batch = sorted.slice(texts.size, texts.size + LINES_AT_ONCE);
        for (const [at, text] of (await translated(predictor, batch, context.signal)).entries())
          texts.set(batch[at]!, text);
      }
      return lines.map((line) => texts.get(line)!);
    } finally {
      predictor?.dispose();
      close();
    }
  };
}

/** A line past a limit is found by trying each alone. */
async function translated(predictor: Predictor, lines: readonly TestLine[], signal: AbortSignal): Promise<string[]> {
  try {
    const inputs = lines.map(({ source }) => ({ text: source, complete: true }));
    const results = await predictor.predict(inputs, { top: 1, signal });
    if (results.length !== lines.length) throw new Error(`${results.length} results for ${lines.length} inputs`);
    return results.map(({ candidates: [best] }) => best?.text.normalize('NFC') ?? '');
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (lines.length === 1) throw new InputError(`Line ${lines[0]!.number} of the test set: ${error.message}`);
    for (const line of lines) await translated(predictor, [line], signal);
    throw error;
  }
}

export function scoreTranslations(
  lines: readonly TestLine[],
  language: string,
  system: string[],
  baseline?: string[],
): Metrics {
  const references = lines.map((line) => line.references);
  const systems = { references, system, baseline, newRandom: () => new Random(1) };
  const figures = scoreSystems(translationMetrics(references, language), systems);
  return { ...figures, sentences: lines.length };
}
