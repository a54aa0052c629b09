// Translates the segments of a document that still need it, each distinct text once.

import { type Input, InputError, type PredictOptions, type Progress, type Result } from '@foreword/core';
import { groupsOf, type Translation, tagFault } from '@foreword/text';
import type { Segment } from '../format.ts';
import { type Prompt, promptOf, type Warning } from './prompt.ts';

/** A loaded model is one. */
export interface Translator {
  predict(inputs: readonly Input[], options?: PredictOptions): Promise<Result[]>;
  plugin?: { stateful?: boolean };
  /** The memory's translation of a whole segment, if possible in the same context. */
  recall?(source: string, context?: string): string | undefined;
}

export type Answer = { text: string; warnings: Warning[] } | { error: string };

export interface SegmentOptions {
  /** Also replace translations that are there but not confirmed. */
  overwriteDrafts?: boolean | undefined;
  /** The translator's answers so far. Share one among documents to translate what they repeat once. */
  answers?: Map<string, Answer>;
  /** The most texts that the translator is given at once. */
  batch?: number;
  signal?: AbortSignal | undefined;
  progress?(progress: Omit<Progress, 'stage'>): void;
  /** Told of each translation as soon as it is made, in the document's order. */
  onTranslation?(index: number, translation: Translation): void;
}

export interface SegmentReport {
  /** By segment, for the document's `write`. */
  translations: (Translation | undefined)[];
  /** A segment that could not be translated has one of the kind `failed`. */
  warnings: (Warning & { segment: number; id: string })[];
  counts: { translated: number; finished: number; locked: number; drafts: number; failed: number };
}

/** Enough to sort into even batches, and few enough that progress shows. */
const BATCH_TEXTS = 128;

/** A copy of the source is how many tools write that there is no translation yet. */
function reasonToKeep({ source, target, confirmed, locked, needs }: Segment, overwriteDrafts?: boolean) {
  if (locked || confirmed) return locked ? 'locked' : 'finished';
  return overwriteDrafts || target.trim() === '' || target === source || needs === 'translation' ? undefined : 'drafts';
}

type Asked = Prompt | { texts: []; error: string } | { texts: []; recalled: string };

/** The memory has segments as they stand in files, so it is asked before one is cut up or has anything hidden. */
function recalledPrompt(translator: Translator, segments: readonly Segment[], index: number): Asked | undefined {
  const { id, source, tags, count, context } = segments[index]!;
  // Of a plural's forms that have one source, a memory holds the last.
  if (count !== undefined && segments[index + 1]?.id === id && segments[index + 1]!.source === source) return undefined;
  const recalled = translator.recall?.(source, context);
  return recalled && !tagFault(recalled, tags) ? { texts: [], recalled } : undefined;
}

function promptOrRefusal(segment: Segment): Asked {
  try {
    return promptOf(segment);
  } catch (error) {
    if (error instanceof InputError) return { texts: [], error: error.message };
    throw error;
  }
}

/** A batch with a text that is refused is halved until that text stands alone. */
async function ask(translator: Translator, texts: readonly string[], signal?: AbortSignal): Promise<Answer[]> {
  // With a prefix, even an empty one, a live model translates the whole text and applies no policy.
  const whole = translator.plugin?.stateful ? { prefix: '' } : {};
  try {
    const results = await translator.predict(
      texts.map((text) => ({ text, complete: true, ...whole })),
      { top: 1, signal },
    );
    if (results.length !== texts.length) throw new Error(`${results.length} results for ${texts.length} inputs`);
    return results.map(({ candidates: [best], warnings = [] }) =>
      best?.text.trim() ? { text: best.text, warnings } : { error: 'The model gave no translation.' },
    );
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (texts.length === 1) return [{ error: error.message }];
    const half = texts.length >> 1;
    return [
      ...(await ask(translator, texts.slice(0, half), signal)),
      ...(await ask(translator, texts.slice(half), signal)),
    ];
  }
}

export async function translateSegments(
  translator: Translator,
  segments: readonly Segment[],
  options: SegmentOptions = {},
): Promise<SegmentReport> {
  const { answers = new Map<string, Answer>(), batch = BATCH_TEXTS, signal } = options;
  const report: SegmentReport = {
    translations: segments.map(() => undefined),
    warnings: [],
    counts: { translated: 0, finished: 0, locked: 0, drafts: 0, failed: 0 },
  };
  const due = segments.flatMap((segment, index) => {
    const reason = reasonToKeep(segment, options.overwriteDrafts);
    if (reason) report.counts[reason]++;
    return reason ? [] : { segment, index };
  });

  async function learn(texts: Iterable<string>): Promise<void> {
    signal?.throwIfAborted();
    const unknown = [...texts].filter((text) => !answers.has(text)).sort((a, b) => a.length - b.length);
    for await (const group of groupsOf(unknown, batch)) {
      for (const [i, answer] of (await ask(translator, group, signal)).entries()) answers.set(group[i]!, answer);
    }
  }
  async function finish(segment: Segment, prompt: Asked): Promise<{ target?: string; warnings: Warning[] }> {
    if ('recalled' in prompt) return { target: prompt.recalled, warnings: [] };
    if ('error' in prompt) return { warnings: [{ kind: 'failed', message: prompt.error }] };
    const own = prompt.texts.map((text) => answers.get(text)!);
    const failure = own.find((answer) => 'error' in answer);
    if (failure) return { warnings: [{ kind: 'failed', message: failure.error }] };
    const sound = own.filter((answer) => 'text' in answer);
    const finished = prompt.finish(
      sound.map(({ text }) => text),
      sound.flatMap(({ warnings }) => warnings),
    );
    if (finished) return finished;
    // A translator that has no layer around it need not know ICU.
    const plain = promptOf({ ...segment, count: undefined });
    await learn(plain.texts);
    return finish(segment, plain);
  }

  const started = performance.now();
  const characters = due.reduce((sum, { segment }) => sum + segment.source.length, 0);
  let [done, doneCharacters] = [0, 0];
  if (due.length > 0) options.progress?.({ done, total: due.length });
  while (done < due.length) {
    const [prompts, texts]: [Asked[], Set<string>] = [[], new Set()];
    while (done + prompts.length < due.length && texts.size < batch) {
      const { segment, index } = due[done + prompts.length]!;
      prompts.push(recalledPrompt(translator, segments, index) ?? promptOrRefusal(segment));
      for (const text of prompts.at(-1)!.texts) if (!answers.has(text)) texts.add(text);
    }
    await learn(texts);
    for (const prompt of prompts) {
      const { segment, index } = due[done++]!;
      const { target, warnings } = await finish(segment, prompt);
      doneCharacters += segment.source.length;
      report.counts[target === undefined ? 'failed' : 'translated']++;
      for (const warning of warnings) report.warnings.push({ ...warning, segment: index, id: segment.id });
      if (target === undefined) continue;
      report.translations[index] = { target, confirmed: false, machine: !('recalled' in prompt) };
      options.onTranslation?.(index, report.translations[index]);
    }
    const secondsLeft = ((performance.now() - started) / 1000) * (characters / Math.max(1, doneCharacters) - 1);
    options.progress?.({ done, total: due.length, secondsLeft });
  }
  return report;
}
