// Chooses the remembered pairs that steer a sentence. One that is nearly the same can overrule the very word in which
// they differ, and turn `unsafe` into `sans danger`. Such a pair is left out.

import type { SentencePair } from '@foreword/text';
import { diffArrays } from 'diff';
import { type Draft, type Request, type Stage, WORD } from '../draft.ts';
import type { Task } from '../engine.ts';
import { isLeader, type Languages } from '../languages/index.ts';

/** Between texts that differ in more places, the places run together too often to be counted. */
const MOST_PLACES = 2;

export class Steering implements Stage {
  readonly #sentence: string;
  readonly #languages: Languages;
  readonly #examples: () => readonly SentencePair[];
  readonly #stageWith: (examples: readonly SentencePair[]) => Stage;
  #chosen: Stage | undefined;

  constructor(
    sentence: string,
    languages: Languages,
    examples: () => readonly SentencePair[],
    stageWith: (examples: readonly SentencePair[]) => Stage,
  ) {
    this.#sentence = sentence;
    this.#languages = languages;
    this.#examples = examples;
    this.#stageWith = stageWith;
  }

  *translate(request: Request): Task<Draft[]> {
    this.#chosen ??= yield* this.#choose(this.#examples(), request.complete);
    return yield* this.#chosen.translate(request);
  }

  *#choose(examples: readonly SentencePair[], complete: boolean | undefined): Task<Stage> {
    const stage = this.#stageWith(examples);
    const [from, into] = this.#languages;
    const near = examples.flatMap((example) => {
      const { places, isNear } = changes(example[0], this.#sentence, from);
      return isNear && places > 0 && places <= MOST_PLACES ? { example, places } : [];
    });
    if (near.length === 0) return stage;
    const [draft] = yield* stage.translate({ count: 1, complete });
    const overruling = near.flatMap(({ example, places }) => {
      const own = changes(example[1], draft!.text, into);
      return own.isNear && own.places < places ? [example] : [];
    });
    if (overruling.length === 0) return stage;
    const others = examples.filter((example) => !overruling.includes(example));
    return yield* this.#choose(others, complete);
  }
}

/** In how many places the words differ, articles aside, and whether at least half are shared. Numbers have their own check. */
function changes(before: string, after: string, language: string): { places: number; isNear: boolean } {
  const [old, words] = [before, after].map((text) =>
    (text.toLowerCase().match(WORD) ?? []).filter((word) => /^[\p{L}\p{M}]+$/u.test(word)),
  ) as [string[], string[]];
  let [places, shared, isCounted] = [0, 0, false];
  for (const { added, removed, value } of diffArrays(old, words)) {
    if (!added && !removed) [shared, isCounted] = [shared + value.length, false];
    else if (!isCounted && !value.every((word) => isLeader(word, language))) [places, isCounted] = [places + 1, true];
  }
  return { places, isNear: 2 * shared >= Math.max(old.length, words.length) };
}
