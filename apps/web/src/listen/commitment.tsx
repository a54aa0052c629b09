// Whether the model has committed to a verb in the sentence being heard, and when.

import type { Result } from '@foreword/core';
import { inLanguage } from '../languages.ts';

const TOKENS_QUOTED = 6;

export const sentenceStart = ({ tokens }: Result) => tokens?.[0]?.start ?? 0;

/** The first step of the last sentence to commit. It stands, whatever the model thinks later. */
export function commitmentIn(steps: Result[]): Result | undefined {
  return steps.find((step) => step.commits && sentenceStart(step) >= sentenceStart(steps.at(-1)!));
}

export function Commitment({ step, language }: { step: Result | undefined; language: string }) {
  const from = step?.tokens?.slice(-TOKENS_QUOTED)[0]?.start ?? 0;
  return (
    <p class="notice commitment" role="status">
      {step ? (
        <>
          Committed to <strong {...inLanguage(language)}>{step.candidates[0]?.text}</strong> after{' '}
          <q {...inLanguage(language)}>
            {from > sentenceStart(step) && '…'}
            {step.text.slice(from).trimEnd()}
          </q>
        </>
      ) : (
        'Not sure enough to commit yet'
      )}
    </p>
  );
}
