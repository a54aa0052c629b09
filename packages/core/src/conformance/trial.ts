// One loaded predictor under test, with the inputs and assertions that the checks share.

import type { Predictor } from '../plugin/contract.ts';
import type { Input, Result } from '../plugin/result.ts';
import type { Gpu } from '../runtime/gpu.ts';
import { differencesBetween } from './compare.ts';

export interface Subject {
  /** The device that `load` uses. Nothing else may use it while a check runs. */
  gpu: Pick<Gpu, 'liveBytes'>;
  /** Loads the model anew. */
  load(): Promise<Predictor>;
  /** At least two short, different sentences in the model's language, which get candidates. */
  inputs: readonly Input[];
  /** The plugin's own `stateful`. */
  stateful?: boolean;
  /** What `predict(inputs)` gave elsewhere: in Node, if this is a browser. */
  reference?: readonly Result[];
}

export function demand(holds: boolean, fault: string): void {
  if (!holds) throw new Error(fault);
}

export function demandIdentical(actual: readonly Result[], expected: readonly Result[], what: string): void {
  demand(actual.length === expected.length, `${what} gave ${actual.length} results, not ${expected.length}.`);
  expected.forEach((result, i) => {
    const differences = differencesBetween(actual[i]!, result);
    demand(differences.length === 0, `${what} differs for ${JSON.stringify(result.text)}: ${differences.join('; ')}.`);
  });
}

export class Trial {
  readonly subject: Subject;
  readonly predictor: Predictor;

  constructor(subject: Subject, predictor: Predictor) {
    this.subject = subject;
    this.predictor = predictor;
  }

  /** The input as it is heard: by the predictor's own prefixes, or else word by word. */
  heard(input: Input): Input[] {
    const wordEnds = [...input.text.matchAll(/\S\s+(?=\S)/gu)].map((gap) => gap.index + gap[0].trimEnd().length);
    const texts = this.predictor.prefixes?.(input.text) ?? wordEnds.map((end) => input.text.slice(0, end));
    return [...texts.filter((text) => text !== input.text).map((text) => ({ text })), input];
  }

  /** The input typed letter by letter, repeated, half deleted, revised at its start, cleared and replaced. */
  edited(input: Input, other: Input): Input[] {
    const letters = [...input.text];
    const firstLetters = (count: number) => letters.slice(0, count).join('');
    const revised = [[...other.text][0], ...letters.slice(1)].join('');
    const typed = letters.map((_, i) => firstLetters(i + 1));
    const texts = [...typed, input.text, firstLetters(letters.length / 2), input.text, revised, ''];
    return [...texts.map((text) => ({ text })), input, other];
  }

  /** Sequences of updates, each for a stream of its own. */
  scripts(): Input[][] {
    const { inputs, stateful } = this.subject;
    const heard = inputs.map((input) => this.heard(input));
    return stateful ? heard : [...heard, this.edited(inputs[0]!, inputs[1]!)];
  }
}
