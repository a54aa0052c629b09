// The entry `@foreword/inmt/evaluate`: the steps of `eval`, for studies that need the outcome of each sentence.

export { baselineTrial, evaluateOptions, overlongLine, planTrial, runTrial, type Trial } from './evaluate.ts';
export { type Bin, binName, compare, LENGTHS, type Outcome, ofLength, summarise } from './metrics.ts';
