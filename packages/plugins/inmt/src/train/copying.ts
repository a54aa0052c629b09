// Augments training pairs so that a model learns to copy names, numbers and stand-ins that it has never seen.

import type { Random } from '@foreword/core';
import { findVerbatim, type SentencePair } from '@foreword/text';
import type { Specification } from '../settings.ts';

/** Japanese and Chinese, whose letters have no case, set them without spaces. */
const NAME_OR_NUMBER = /(?<![\p{LC}\p{N}])(?:\p{Lu}\p{Ll}{2,}|\d+)(?![\p{LC}\p{N}])/gu;
const FINAL_STOP = /\s*[.!।。]$/u;
/** Of the swapped names and numbers, the share that becomes a stand-in. */
const STAND_IN_SHARE = 0.3;

/** The names and numbers that both sides spell alike. */
export function sharedWords([source, target]: SentencePair): string[] {
  const inTarget = new Set(target.match(NAME_OR_NUMBER));
  return [...new Set(source.match(NAME_OR_NUMBER))].filter((word) => inTarget.has(word));
}

/** Hides the URLs, tags and placeholders that both sides have, as translation will. */
export function withStandIns(pair: SentencePair, standIns: readonly string[]): SentencePair {
  const hidden = (side: string) => findVerbatim(side).filter(({ kind }) => kind !== 'number');
  const inSource = hidden(pair[0]);
  if (inSource.length === 0) return pair;
  const inTarget = hidden(pair[1]);
  const shared = [...new Set(inSource.map(({ text }) => text))].filter((text) =>
    inTarget.some((span) => span.text === text),
  );
  const hide = (side: string, spans: typeof inSource) =>
    spans.reduceRight((text, span) => {
      const index = shared.indexOf(span.text);
      return index < 0 ? text : text.slice(0, span.start) + standIns[index % standIns.length] + text.slice(span.end);
    }, side);
  return [hide(pair[0], inSource), hide(pair[1], inTarget)];
}

export class Augmentations {
  readonly #standIns: readonly string[];
  readonly #capitals: string[];
  readonly #syllables: string[];

  constructor({ target, standIns }: Specification) {
    const surfaces = Array.from({ length: target.size }, (_, id) => target.surface(id));
    this.#standIns = standIns;
    this.#capitals = surfaces
      .filter((surface) => /^ ?\p{Lu}\p{Ll}{0,2}$/u.test(surface))
      .map((surface) => surface.trim());
    this.#syllables = surfaces.filter((surface) => /^\p{Ll}{1,3}$/u.test(surface));
  }

  /** Replaces each shared name or number, on both sides alike. */
  swapShared(pair: SentencePair, random: Random): SentencePair {
    const standIns = random.shuffle([...this.#standIns]);
    const swaps = new Map(
      sharedWords(pair).map((word) => {
        const standIn = random.float() < STAND_IN_SHARE ? standIns.pop() : undefined;
        return [word, standIn ?? (/\d/.test(word) ? madeUpNumber(random) : this.#madeUpName(random))];
      }),
    );
    return both(pair, (side) => side.replace(NAME_OR_NUMBER, (word) => swaps.get(word) || word));
  }

  /** Adds what corpora of clean sentences lack: a missing final stop, or stand-ins between or around words. */
  addNoise(pair: SentencePair, random: Random): SentencePair {
    if (random.float() < 0.5) return both(pair, (side) => side.replace(FINAL_STOP, '') || side);
    const [first = '', second = ''] = random.shuffle([...this.#standIns]);
    const [place, wraps] = [random.float(), random.float() < 0.5];
    return both(pair, (side) => {
      const words = [...side.matchAll(/[\p{L}\p{M}\p{N}'’-]+/gu)];
      const word = words[Math.floor(place * words.length)];
      if (!word) return side;
      const marked = wraps ? first + word[0] + second : `${word[0]} ${first}`;
      return side.slice(0, word.index) + marked + side.slice(word.index + word[0].length);
    });
  }

  #madeUpName(random: Random): string {
    const pick = (parts: string[]) => parts[random.integer(parts.length)] ?? '';
    return pick(this.#capitals) + Array.from({ length: 1 + random.integer(3) }, () => pick(this.#syllables)).join('');
  }
}

function madeUpNumber(random: Random): string {
  return String(2 + random.integer(10 ** (2 + random.integer(4))));
}

function both([source, target]: SentencePair, change: (side: string) => string): SentencePair {
  return [change(source), change(target)];
}
