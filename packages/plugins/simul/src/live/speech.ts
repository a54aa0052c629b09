// Recordings, or audio on a pipe, as a recogniser's results.

import { type CommandContext, ForewordError, type Predictor, type Utterance } from '@foreword/core';

/** Live results are meant to come within this many seconds. */
const NOTABLY_BEHIND = 2;

export async function loadRecogniser({ readModel, loadModel }: CommandContext, source: string): Promise<Predictor> {
  const model = await readModel(source);
  if (model.info.input === 'audio') return loadModel(model);
  throw new ForewordError(`${source} takes text. For --speech, name a model such as openai/whisper-base.`);
}

/** Several recordings follow each other. A pipe is heard live, and may carry raw audio. */
export async function* recognise(
  { corpora, signal, progress }: CommandContext,
  recogniser: Predictor,
  { language, rate }: { language: string; rate?: number },
): AsyncGenerator<Utterance> {
  const { RAW_RATE, readAudio } = await import('@foreword/audio');
  async function* audio() {
    for (const { name, bytes, isPipe } of corpora) {
      if (!bytes) throw new ForewordError(`${name} is lines of text, not audio.`);
      yield* readAudio(bytes(), { name, rawRate: rate ?? (isPipe ? RAW_RATE : undefined) });
    }
  }
  const live = corpora.some(({ isPipe }) => isPipe);
  for await (const utterance of recogniser.listen!(audio(), { language, live, signal })) {
    const { behind = 0 } = utterance;
    if (behind >= NOTABLY_BEHIND) progress({ stage: 'Behind the audio', done: Math.round(behind), unit: 's' });
    yield utterance;
  }
}
