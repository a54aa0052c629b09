// One input line, and the stages that it passes on its way to the model:
// ICU message → markup → sentences → case and width → checks and repairs → stand-ins.

import { refuseLongInput } from '@foreword/core';
import { type Draft, edited, nextWordEnd, type Request, type Stage } from './draft.ts';
import type { Hints, Task } from './engine.ts';
import type { LayerOptions, Setting } from './setting.ts';
import { SLOT } from './slots.ts';
import { piecesOf, sentencesOf, sequenceOf } from './stages/layout.ts';
import { Markup } from './stages/markup.ts';
import { messageOf } from './stages/message.ts';
import { Sentence } from './stages/sentence.ts';
import { Style } from './stages/style.ts';

/** How many times a sentence may be cut in two. */
const MOST_CUTS = 3;

export class Line {
  readonly text: string;
  readonly #stage: Stage;
  readonly #sentences = new Map<string, Stage>();

  /** Sentences that an `earlier` line also has are taken over, with the work done on them. */
  constructor(text: string, options: LayerOptions & Hints, earlier?: Line) {
    refuseLongInput(text);
    const { languages, split = true, verbatim = true } = options;
    const known = earlier ? earlier.#sentences : undefined;

    const plainStage = (plain: string, samples?: ReadonlyMap<string, number>) => {
      const setting = { ...options, split, verbatim, samples, isUncased: !/\p{Lu}/u.test(plain) };
      return sequenceOf(plain, sentencesOf(plain, languages[0], split), languages, (sentence) => {
        const numbers = (sentence.match(SLOT) ?? []).map((slot) => samples?.get(slot));
        const key = `${setting.isUncased} ${numbers} ${sentence}`;
        const stage = this.#sentences.get(key) ?? known?.get(key) ?? sentenceStage(sentence, setting, 0);
        this.#sentences.set(key, stage);
        return stage;
      });
    };
    const markedStage = (line: string, samples?: ReadonlyMap<string, number>) =>
      Markup.of(line, languages[0], samples, plainStage);
    this.text = text;
    this.#stage = verbatim ? (messageOf(text, languages, markedStage) ?? markedStage(text)) : plainStage(text);
  }

  /** The first is the one to suggest. */
  *translate(request: Request): Task<Draft[]> {
    refuseLongInput(request.typed ?? '', 'prefix');
    return yield* this.#stage.translate(request);
  }

  /** The typed text and the next word of its best completion. */
  *nextWord(typed: string, complete?: boolean): Task<Draft> {
    const [best] = yield* this.translate({ typed, count: 1, upTo: 'word', complete });
    const { text } = best!;
    const draft = edited(best!, [
      { start: nextWordEnd(text, typed.length) ?? text.length, end: text.length, text: '' },
    ]);
    return { ...draft, faults: [], score: draft.words.reduce((sum, { score = 0 }) => sum + score, 0) };
  }
}

function sentenceStage(text: string, setting: Setting, cuts: number): Stage {
  const checked = (plain: string) =>
    new Sentence(plain, setting, () => {
      const ranges = cuts < MOST_CUTS ? piecesOf(plain, setting.languages[0]) : [];
      const stageFor = (piece: string) => sentenceStage(piece, { ...setting, isUncased: false }, cuts + 1);
      return ranges.length > 0 ? sequenceOf(plain, ranges, setting.languages, stageFor) : undefined;
    });
  return setting.verbatim ? new Style(text, setting, checked) : checked(text);
}
