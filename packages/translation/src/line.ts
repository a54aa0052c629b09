// One input line, and the stages that it passes on its way to the model:
// memory → ICU message → markup → sentences → case and width → terms → checks and repairs → stand-ins.

import { refuseLongInput } from '@foreword/core';
import { type Draft, edited, nextWordEnd, type Request, type Stage } from './draft.ts';
import type { Hints, Task } from './engine.ts';
import { examplesFor, plainText } from './examples.ts';
import { findPieces } from './markup/pieces.ts';
import { isKept } from './resources/glossary.ts';
import { recalled } from './resources/memory.ts';
import type { LayerOptions, Setting } from './setting.ts';
import { SLOT, type Slots } from './slots.ts';
import type { Hidden } from './stages/disguise.ts';
import { piecesOf, sentencesOf, sequenceOf } from './stages/layout.ts';
import { Markup } from './stages/markup.ts';
import { messageOf } from './stages/message.ts';
import { Recall } from './stages/recall.ts';
import { Sentence } from './stages/sentence.ts';
import { Steering } from './stages/steering.ts';
import { Style } from './stages/style.ts';
import { Terms } from './stages/terms.ts';

/** How many times a sentence may be cut in two. */
const MOST_CUTS = 3;

export class Line {
  readonly text: string;
  readonly #options: LayerOptions & Hints;
  readonly #stage: Stage;
  readonly #sentences = new Map<string, Stage>();
  /** Of the glossary and the memory, when the line was made. */
  readonly #versions: string;

  /** Sentences that an `earlier` line also has are taken over, with the work done on them. */
  constructor(text: string, options: LayerOptions & Hints, earlier?: Line) {
    refuseLongInput(text);
    const { languages, split = true, verbatim = true, memory } = options;
    const known = earlier?.isCurrent ? earlier.#sentences : undefined;

    const plainStage = (plain: string, slots: Slots = new Map()) => {
      const setting: Setting = { ...options, split, verbatim, slots, isUncased: !/\p{Lu}/u.test(plain) };
      return sequenceOf(plain, sentencesOf(plain, languages[0], split), languages, (sentence) => {
        const key = JSON.stringify([setting.isUncased, sentence, sentence.match(SLOT)?.map((slot) => slots.get(slot))]);
        const stage = this.#sentences.get(key) ?? known?.get(key) ?? rememberingStage(sentence, setting);
        this.#sentences.set(key, stage);
        return stage;
      });
    };
    const markedStage = (line: string, samples?: ReadonlyMap<string, number>) =>
      Markup.of(line, languages, samples, plainStage);
    const stage = verbatim ? (messageOf(text, languages, markedStage) ?? markedStage(text)) : plainStage(text);
    const remembered = memory && recalled(memory, text);
    this.text = text;
    this.#options = options;
    this.#versions = versionsOf(options);
    this.#stage = remembered ? new Recall(text, remembered, stage, false) : stage;
  }

  /** False once the glossary or the memory has changed. */
  get isCurrent(): boolean {
    return this.#versions === versionsOf(this.#options);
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
      { start: endOfNextWord(text, typed.length, this.#options.languages[1]), end: text.length, text: '' },
    ]);
    return { ...draft, faults: [], score: draft.words.reduce((sum, { score = 0 }) => sum + score, 0) };
  }
}

/** A placeholder is one word, and an opening tag goes with the word after it. */
function endOfNextWord(text: string, from: number, language: string): number {
  let end = nextWordEnd(text, from) ?? text.length;
  if (!/[^\p{L}\p{M}\s,'’]/u.test(text.slice(from, end + 1))) return end;
  for (const piece of findPieces(text, language)) {
    if (piece.start >= end || piece.end < end) continue;
    end = piece.role === 'open' ? (nextWordEnd(text, piece.end) ?? text.length) : piece.end;
  }
  return end;
}

const versionsOf = ({ glossary, memory }: LayerOptions) => `${glossary?.version} ${memory?.version}`;

/** A sentence that the memory has keeps that translation. Otherwise those most like it steer a model that can learn. */
function rememberingStage(sentence: string, setting: Setting): Stage {
  const { memory, slots, languages, learns } = setting;
  if (!memory) return sentenceStage(sentence, setting, 0);
  const own = sentence.match(SLOT) ?? [];
  const whole = sentence.replace(SLOT, (slot) => slots.get(slot)?.text ?? slot);
  const stageWith = (examples?: Setting['examples']) => sentenceStage(sentence, { ...setting, examples }, 0);
  const stage = learns ? new Steering(sentence, languages, () => examplesFor(whole, setting), stageWith) : stageWith();
  const pair = memory.exact(whole);
  if (!pair) return stage;
  const unused = new Set(own);
  const target = plainText(pair[1], languages[1], (piece) => {
    const slot = [...unused].find((candidate) => slots.get(candidate)?.text === piece);
    return slot && unused.delete(slot) ? slot : piece;
  });
  return unused.size === 0 ? new Recall(sentence, target, stage, true) : stage;
}

function sentenceStage(text: string, setting: Setting, cuts: number): Stage {
  const { languages, glossary, verbatim } = setting;
  function checked(plain: string): Stage {
    const found = glossary?.find(plain, languages[0]) ?? [];
    const kept = found.filter(isKept).map(({ text, start, end }) => ({ text, start, end }));
    const hiding = (hidden: Hidden[]) =>
      new Sentence(plain, [...kept, ...hidden], setting, () => {
        const ranges = cuts < MOST_CUTS && hidden.length === 0 ? piecesOf(plain, languages[0]) : [];
        const stageFor = (piece: string) => sentenceStage(piece, { ...setting, isUncased: false }, cuts + 1);
        return ranges.length > 0 ? sequenceOf(plain, ranges, languages, stageFor) : undefined;
      });
    const terms = cuts === 0 ? found.filter((term) => !isKept(term)) : [];
    return terms.length > 0 ? new Terms(terms, setting, hiding) : hiding([]);
  }
  return verbatim ? new Style(text, setting, checked) : checked(text);
}
